"""`gate record`: fixtures from real tool calls."""
