"""Forward."""
# ruff: noqa
from gate.spec.readers.node import M as M
from gate.spec.readers.node import Node as Node
