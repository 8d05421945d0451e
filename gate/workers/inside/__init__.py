"""Scripts that run in the user's Python, which may be old and has only the standard library for certain."""
