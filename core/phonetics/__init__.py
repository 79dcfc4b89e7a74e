"""Text to words, syllables and phones, and their durations."""
