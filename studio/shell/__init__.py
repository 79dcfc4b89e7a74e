"""What every workspace stands on: theme, icons, actions, the worker and the status bar."""
