"""Exact tests, permutation tests and intervals."""
