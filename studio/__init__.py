"""The window and the command line, both thin over the engine."""
