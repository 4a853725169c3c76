"""Private. The `tot` command."""
