"""A zoomable picture with draggable handles, shared by the Style and Clips workspaces."""
