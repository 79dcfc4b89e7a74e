"""Word lists: from a file to rows, from rows to entries, from entries to items."""
