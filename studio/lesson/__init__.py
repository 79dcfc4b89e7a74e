"""The teacher's workspace: items, preview, timeline and settings."""
