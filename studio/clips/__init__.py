"""The artist's workspace for driving clips."""
