"""Forward."""
# ruff: noqa
from gate.changes.edits import locate as locate
