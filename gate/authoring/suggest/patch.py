"""Forward."""
# ruff: noqa
from gate.authoring.suggest.editing import unified_diff as unified_diff
