"""The lesson document, its file and its exports."""
