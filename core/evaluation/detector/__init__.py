"""Evaluates the keypoint detector, on MRI and on drawings."""
