"""Forward."""
# ruff: noqa
from gate.checks.grounding.facts.index import FactSource as FactSource
