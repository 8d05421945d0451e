"""Checks on what a real tool returned, for tool-level cases. The tool's result is the trace's answer."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Self

from pydantic import Field, model_validator

from gate.checks.answer import Contains
from gate.checks.base import Check, label
from gate.checks.exposure import json_or_text
from gate.core.frozen import Text
from gate.core.trace import Finding, Trace
from gate.text.display import as_json, excerpt

_EACH = "*"


class _Absent(Exception):
    """The result has nothing at a path."""


class _ResultCheck(Check):
    """A check of the answer as JSON or, where it is none, as text."""

    path: str = ""

    @abstractmethod
    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        """The type and reason of each finding in the value at `path`."""

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if _has_raised(trace):
            yield self.finding("tool-error", _failure(trace), trace.answer_index)
            return
        try:
            value = _at(json_or_text(trace.answer, parse_float=Decimal), _steps(self.path))
        except _Absent:
            yield self.finding("missing-value", f"The result has no {excerpt(self.path)}.", trace.answer_index)
            return
        for type, reason in self.faults(value):
            yield self.finding(type, reason, trace.answer_index)


def _has_raised(trace: Trace) -> bool:
    """Whether the answer is a real tool's error."""
    return trace.answer_index is not None and trace.steps[-1].is_error


def _failure(trace: Trace) -> str:
    return f"The tool failed: {excerpt(trace.answer, 200)}"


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
    raise _Absent


class Returns(_ResultCheck):
    key = "returns"

    value: Any

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        """Any mapping but `{path, value}` is itself the value."""
        is_in_full = isinstance(value, dict) and value.keys() == {"path", "value"}
        return value if is_in_full or isinstance(value, Check) else {"value": value}

    def subject(self) -> str:
        return f"{self.path} {label(as_json(self.value))}".strip()

    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        if difference := next(_differences(self.value, value, self.path), None):
            yield "wrong-value", difference


def _differences(expected: Any, actual: Any, path: str) -> Iterator[str]:
    # An empty mapping is a subset of every other, and so has to mean "empty" to mean anything.
    if isinstance(expected, dict) and isinstance(actual, dict) and expected:
        for key, item in expected.items():
            if key in actual:
                yield from _differences(item, actual[key], _under(path, key))
            else:
                yield f"The result has no {excerpt(_under(path, key))}."
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (item, other) in enumerate(zip(expected, actual, strict=True)):
            yield from _differences(item, other, _under(path, index))
    elif isinstance(expected, bool) != isinstance(actual, bool) or _exact(expected) != actual:
        subject = f"The result's {excerpt(path)}" if path else "The result"
        yield f"{subject} is {_shown(actual)}, not {_shown(_exact(expected))}."


def _under(path: str, step: object) -> str:
    return f"{path}.{step}" if path else str(step)


def _exact(value: Any) -> Any:
    """A number from the YAML reader carries its spelling, which may have more digits than a float."""
    return Decimal(getattr(value, "spelling", repr(value))) if isinstance(value, float) else value


def _shown(value: Any) -> str:
    return excerpt(str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False, default=float))


class Retrieves(_ResultCheck):
    """The precision and recall of a search."""

    key = "retrieves"

    relevant: tuple[Text, ...] = Field(min_length=1)
    min_precision: float = Field(default=0, ge=0, le=1)
    min_recall: float | None = Field(default=None, ge=0, le=1)
    k: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def _can_go_either_way(self) -> Self:
        if not self.min_precision and not self._least_recall:
            raise ValueError("this holds for any result; set `min_precision` or `min_recall` above 0")
        if self.k and self.k / len(set(self.relevant)) < self._least_recall:
            raise ValueError(f"no {self.k} results can reach that recall; raise `k`, or lower `min_recall`")
        return self

    @property
    def _least_recall(self) -> float:
        """With no minimum of either kind, everything relevant must be found."""
        if self.min_recall is None:
            return 0 if self.min_precision else 1
        return self.min_recall

    def subject(self) -> str:
        return label(as_json(self.model_dump(exclude_defaults=True)))

    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        if not isinstance(value, list) or any(isinstance(item, dict | list) for item in value):
            yield "wrong-shape", f"{excerpt(self.path) or 'The result'} is not a list of ids, as `hits.*.id` would be."
            return
        found = [str(item) for item in value[: self.k]]
        relevant = dict.fromkeys(self.relevant)
        hits = len(relevant.keys() & found)  # A repeat takes up a place, and counts once.
        if hits / len(relevant) < self._least_recall:
            missing = excerpt(", ".join(id for id in relevant if id not in found))
            yield "low-recall", f"Recall is {hits}/{len(relevant)}, under {self._least_recall:g}. Missing: {missing}."
        if hits / max(len(found), 1) < self.min_precision:
            given = excerpt(", ".join(found)) or "nothing"
            yield "low-precision", f"Precision is {hits}/{len(found)}, under {self.min_precision:g}. Found: {given}."


class Raises(Contains):
    """The tool refuses the call, with an error that has the text."""

    key = "raises"
    shows_task_done = False
    expects_words = False

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not _has_raised(trace):
            reason = f"The tool returned {excerpt(trace.answer)}, and no error."
            yield self.finding("no-error", reason, trace.answer_index)
        elif not self.is_in(trace.answer):
            reason = f'The error does not say "{excerpt(self.text)}". {_failure(trace)}'
            yield self.finding("wrong-error", reason, trace.answer_index)


class Contract(Check):
    """What every tool-level case expects without saying so: the tool does not fail, and its response fits its schemas.

    On an answered trace, `error` says how it does not.
    """

    key = "contract"
    forbids = True

    def subject(self) -> str:
        return "holds"

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if _has_raised(trace):
            yield self.finding("tool-error", _failure(trace), trace.answer_index)
        elif trace.answer_index is not None and trace.error:
            yield self.finding("wrong-shape", trace.error, trace.answer_index)


def with_contract(checks: tuple[Check, ...]) -> tuple[Check, ...]:
    """A case that expects an error has no response to hold to the contract."""
    return checks if any(isinstance(check, Raises) for check in checks) else (*checks, Contract())
