"""From a lesson to scenes. The window and every command take this one path."""
