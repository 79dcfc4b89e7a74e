"""Evaluates the built-in voices."""
