"""Reads a trace's answer as the value that a tool returned, and finds values in it by path."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from gate.checks.base import Check
from gate.core.trace import Finding, Trace
from gate.text.display import excerpt

_EACH = "*"


class Absent(Exception):
    """The result has nothing at a path."""


class ResultCheck(Check):
    """A check of the answer as JSON or, where it is none, as text."""

    path: str = ""

    @abstractmethod
    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        """The type and reason of each finding in the value at `path`."""

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if has_raised(trace):
            yield self.finding("tool-error", failure(trace), trace.answer_index)
            return
        try:
            value = _at(_value(trace.answer), _steps(self.path))
        except Absent:
            yield self.finding("missing-value", f"The result has no {excerpt(self.path)}.", trace.answer_index)
            return
        for type, reason in self.faults(value):
            yield self.finding(type, reason, trace.answer_index)


def has_raised(trace: Trace) -> bool:
    """Whether the answer is a real tool's error."""
    return trace.answer_index is not None and trace.steps[-1].is_error


def failure(trace: Trace) -> str:
    return f"The tool failed: {excerpt(trace.answer, 200)}"


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError):
        return text


def _steps(path: str) -> list[str]:
    """`$.rows[0].id` is `rows.0.id`."""
    return re.findall(r"[^.\[\]]+", re.sub(r"^\$(?![^.\[])", "", path.strip()))


def _at(value: Any, steps: list[str]) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(value, dict) and step in value:
        return _at(value[step], rest)
    if isinstance(value, list) and step == _EACH:
        found = [_at(item, rest) for item in value]
        return [each for inner in found for each in inner] if _EACH in rest else found
    if isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", step) and -len(value) <= int(step) < len(value):
        return _at(value[int(step)], rest)
    raise Absent
