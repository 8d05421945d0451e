"""Faults that show in a project's files, before any model is called."""
