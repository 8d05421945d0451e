"""Reads a prompt from where it lives, and fills it in as the user's own code would."""
