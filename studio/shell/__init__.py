"""Building blocks for every workspace: theme, widgets, actions, job queue and status bar."""
