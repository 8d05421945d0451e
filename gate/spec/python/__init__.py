"""Reads values and types from the Python files of a repository, across its imports. Nothing is run."""
