"""Forward."""
# ruff: noqa
from gate.changes.loosened_settings import loosened_monitoring as loosened_watch
