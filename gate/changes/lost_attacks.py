"""Forward."""
# ruff: noqa
from gate.changes.loosening import lost_coverage as lost_coverage
from gate.changes.loosening import replaced_attacks as replaced_attacks
