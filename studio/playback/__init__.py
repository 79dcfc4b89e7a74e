"""Playback of animations with sound, and recording from the microphone."""
