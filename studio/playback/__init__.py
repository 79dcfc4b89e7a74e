"""Showing and hearing an animation in time."""
