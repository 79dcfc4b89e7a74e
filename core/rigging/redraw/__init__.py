"""Draw a picture afresh: our own vector head, in the proportions and colours of an artist."""
