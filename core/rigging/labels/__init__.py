"""Separate labels and arrows from a drawing, so that they stay still while it moves."""
