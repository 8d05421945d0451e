"""Forward."""
# ruff: noqa
from gate.cli.live import pulse as pulse
