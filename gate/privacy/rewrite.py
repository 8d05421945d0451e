"""Forward."""
# ruff: noqa
from gate.privacy.redact import M as M, rewritten as rewritten
