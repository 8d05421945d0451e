"""Forward."""
# ruff: noqa
from gate.live.drift.spans import RecordedSpan as RecordedSpan
