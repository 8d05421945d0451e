"""Finds agents in Python, and a way to run each or to read it where it is. None of the code is run."""
