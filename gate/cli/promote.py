"""Forward."""
# ruff: noqa
from gate.cli.live import promote as promote
