"""The IPA as values that belong to no language: sounds, syllables, words and prosody."""
