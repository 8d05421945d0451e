"""Forward."""
# ruff: noqa
from gate.checks.leaks import NeverPasses as NeverPasses, _arguments as _arguments, _unspaced as _unspaced
