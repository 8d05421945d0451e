"""Forward."""
# ruff: noqa
from gate.checks.calls import CallOrder as CallOrder
