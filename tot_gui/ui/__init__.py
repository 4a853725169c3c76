"""Private. The window."""
