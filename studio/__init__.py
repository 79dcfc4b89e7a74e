"""The window and the command line. Both are thin layers over `core`."""
