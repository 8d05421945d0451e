"""Forward."""
# ruff: noqa
