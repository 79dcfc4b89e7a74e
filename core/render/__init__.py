"""Rigs, renderers, cues, captions and the layout of a frame."""
