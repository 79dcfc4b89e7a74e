"""Torch modules, and their weights on disk.

An attribute that holds parameters or buffers is a tensor key in users' weights files, so it cannot
be renamed.
"""
