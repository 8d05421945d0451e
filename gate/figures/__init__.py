"""Reads money, percentages and plain numbers from text."""
