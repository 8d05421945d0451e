"""Forward."""
# ruff: noqa
from gate.checks.answer import Contains as Contains, NotContains as NotContains, _TextCheck as _TextCheck
