"""Forward."""
# ruff: noqa
from gate.cli.live import canary as canary
