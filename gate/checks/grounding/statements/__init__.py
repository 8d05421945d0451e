"""Reads the figures out of an answer: what each one states, and what the answer calls it."""
