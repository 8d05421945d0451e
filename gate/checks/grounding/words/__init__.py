"""Reads what a text says about a figure, in a tool's result and in an answer alike."""
