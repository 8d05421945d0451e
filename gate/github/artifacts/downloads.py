"""Forward."""
# ruff: noqa
from gate.github.artifacts.transfer import Downloads as Downloads, _MOST_UNPACKED_BYTES as _MOST_UNPACKED_BYTES
