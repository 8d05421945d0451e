"""Forward."""

# ruff: noqa
from gate.cases.sources import load as load
