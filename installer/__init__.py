"""Build the app that needs no Python. `build.py` is the script to run."""
