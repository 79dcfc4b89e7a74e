"""Log unexpected errors, tell the user of them, and show a report to copy. Nothing is sent."""
