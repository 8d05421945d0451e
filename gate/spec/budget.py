"""Forward."""

# ruff: noqa
from gate.model.settings import Budget as Budget
