"""Tests of significance, and intervals."""
