"""Forward."""
# ruff: noqa
from gate.checks.answer import JsonSchema as JsonSchema
