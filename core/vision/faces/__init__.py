"""Faces from the front: where they are, and the outline of their lips."""
