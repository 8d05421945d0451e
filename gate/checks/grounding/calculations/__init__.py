"""Finds the arithmetic on facts that gives a figure which no source has."""
