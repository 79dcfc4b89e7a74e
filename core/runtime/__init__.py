"""Errors, progress and cancel, files, downloads and the choice of device."""
