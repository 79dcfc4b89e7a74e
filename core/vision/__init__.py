"""Find, track and cut out the articulators in pictures and clips."""
