"""Trains the motion transfer networks of the learned renderer."""
