"""Trace the articulators in a still picture and cut them out."""
