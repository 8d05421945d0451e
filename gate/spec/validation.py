"""Forward."""
# ruff: noqa
from gate.spec.readers.node import explain as explain
