"""Reads plain text: folding, quotations, refusals, leaks and the verbs of tools."""
