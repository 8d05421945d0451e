"""Forward."""
# ruff: noqa
from gate.cases.attacks.generate import within_budget as within_budget
