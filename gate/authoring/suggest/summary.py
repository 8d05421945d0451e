"""Forward."""
# ruff: noqa
from gate.authoring.suggest.search import group_lines as group_lines, proof_lines as proof_lines
