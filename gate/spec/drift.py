"""Forward."""
# ruff: noqa
from gate.spec.monitoring import Drift as Drift
from gate.spec.monitoring import minutes_in as minutes_in
