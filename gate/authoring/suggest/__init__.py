"""Failures to edits of prompts and tool descriptions, proven by a rerun."""
