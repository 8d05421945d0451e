"""Forward."""
# ruff: noqa
from gate.core.errors import Problem as Problem
from gate.core.errors import nearest as nearest
from gate.core.errors import quoted as quoted
from gate.core.errors import suggest as suggest
