"""Forward."""
# ruff: noqa
from gate.workers.failure import ProgramError as ProgramError
