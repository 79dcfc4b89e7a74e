"""Languages: everything that the engine must be told in order to say a text.

Each language is a folder here, whose `language.py` defines a `Language` called `LANGUAGE`. The
registry finds it, and the rest of the program reaches it only through that value.
"""
