"""Forward."""
# ruff: noqa
from gate.text.folding import Plain as Plain, Unformatted as Unformatted, fold as fold
