"""Forward."""

# ruff: noqa
from gate.live.drift.spans import (
    RecordedSpan as RecordedSpan,
    Role as Role,
    _ROLES as _ROLES,
    _event as _event,
    _span as _span,
    _time as _time,
    span_trees as span_trees,
)
