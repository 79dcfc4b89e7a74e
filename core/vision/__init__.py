"""Detect and track the articulators in pictures and clips, and the faces in videos."""
