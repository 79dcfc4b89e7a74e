"""Evaluates lip sync for the photographic front view."""
