"""Fit the built-in clips and their timing to real speakers."""
