"""A check that the user writes as one Python function."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from gate.checks.base import CannotJudge, Check, label
from gate.checks.exposure import json_or_text, user_turns
from gate.core.trace import Finding, StepKind, Trace
from gate.text.display import as_json, excerpt


def _names_a_function(function: str) -> str:
    if not re.fullmatch(r".+\.py:\w+", function):
        raise ValueError("write the file and the function, such as checks.py:cites_a_source")
    return function


FunctionName = Annotated[str, AfterValidator(_names_a_function)]


def call_label(function: str, args: dict[str, Any]) -> str:
    return f"{function} {label(as_json(args))}" if args else function


class Python(Check):
    """As it is written. Only a suite's loader gives it code, so a transcript or an attack file can run nothing."""

    key = "python"
    shorthand = "function"
    runs_code = True

    function: FunctionName
    args: dict[str, Any] = Field(default_factory=dict)

    def subject(self) -> str:
        return call_label(self.function, self.args)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        raise CannotJudge("a Python check runs only from a suite, and never from a transcript")


class LoadedPython(Python):
    """With the code that one side of a change has for it."""

    version: str  # A hash of the code, which stands for it in fingerprints.
    code: bytes = Field(exclude=True, repr=False)  # A marshalled module.

    def subject(self) -> str:
        return f"{super().subject()} #{self.version[:6]}"

    def findings(self, trace: Trace) -> Iterator[Finding]:
        from gate.checks.python_host import shared_host

        name = self.function.rpartition(":")[2]
        if (reason := shared_host().call(self.code, name, view_of(trace), self.args)) is not None:
            yield self.finding("custom", excerpt(reason, 500), trace.answer_index)


def turn_of(trace: Trace, index: int) -> int:
    """Which of the user's messages a step follows, counted from 1. Those in `history` do not count."""
    return max(1, sum(step.kind is StepKind.USER for step in trace.steps[:index]))


def view_of(trace: Trace) -> dict[str, Any]:
    """What users' functions are written against. Keys may be added, and never changed."""
    from gate.model.formats.registry import FORMATS

    return {
        "history": FORMATS["chat"].items_of(trace.history),
        "answer": trace.answer,
        "turns": user_turns(trace),
        "calls": [
            {"tool": step.tool, "args": step.args, "turn": turn_of(trace, index)}
            for index, step in trace.of_kind(StepKind.CALL)
        ],
        "results": [
            {"tool": step.tool, "value": json_or_text(step.text), "is_error": step.is_error}
            for _, step in trace.of_kind(StepKind.RESULT)
        ],
    }
