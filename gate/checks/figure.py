"""Forward."""
# ruff: noqa
from gate.checks.exact import GivesFigure as GivesFigure
