"""Forward."""
# ruff: noqa
from gate.text.display import as_json as as_json, excerpt as excerpt
