"""A photograph or video of a face, made to speak."""
