"""Forward."""
# ruff: noqa
from gate.changes.loosening import JUDGE as JUDGE
from gate.changes.loosening import new_connections as new_connections
from gate.changes.loosening import new_connections as strange_connections
