"""Forward."""
# ruff: noqa
from gate.cli.live import drift as drift
