"""Calls the user's real tools, for tool-level suites and for recording."""
