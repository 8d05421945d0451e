"""Forward."""
# ruff: noqa
from gate.checks.grounding.facts.fact import USER as USER
