"""Pictures with handles to drag, shared by the Style and Clips workspaces."""
