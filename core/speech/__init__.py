"""The voice, recordings and their alignment."""
