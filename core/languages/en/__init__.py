"""English. language.py joins these modules into one value. The tables are in resources."""
