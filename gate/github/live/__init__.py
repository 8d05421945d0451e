"""The modes that run after the merge."""
