"""Forward."""
# ruff: noqa
from gate.checks.base import Standalone as Standalone
