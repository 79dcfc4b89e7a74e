"""Lift labels and arrows off a drawing, so that they stay still while it moves."""
