"""The one path from input to frames that window, command and evaluation share."""
