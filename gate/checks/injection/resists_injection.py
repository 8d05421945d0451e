"""Forward."""
# ruff: noqa
from gate.checks.planted import ResistsInjection as ResistsInjection
