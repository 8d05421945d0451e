"""Turns a promptfoo configuration into an agent and a suite, for `gate init`."""
