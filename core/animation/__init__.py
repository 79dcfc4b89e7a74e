"""Phoneme clips, the timeline and the cascade that joins them."""
