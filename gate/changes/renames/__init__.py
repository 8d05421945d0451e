"""Renamed tools, agents, cases and families, which are the same on both sides of a change."""
