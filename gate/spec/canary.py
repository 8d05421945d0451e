"""Forward."""
# ruff: noqa
from gate.spec.monitoring import Canary as Canary
