"""Forward."""
# ruff: noqa
from gate.checks.grounding.calculations.arithmetic import Calculation as Calculation
