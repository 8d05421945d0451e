"""Reads a trace for the checks: what the user asked, what the model saw, and what it sent out."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from gate.core.trace import Step, StepKind, Trace
from gate.text.words import holds

SYSTEM = -sys.maxsize  # The place of the system prompt and the tools' definitions: before any step of the history.


def user_turns(trace: Trace) -> list[str]:
    return [step.text for _, step in trace.of_kind(StepKind.USER)]


def all_asked(trace: Trace) -> str:
    """With what the user said in the history."""
    return "\n".join(step.text for _, step in trace.with_history(StepKind.USER))


def last_question(trace: Trace) -> str:
    return next(reversed(user_turns(trace)), "")


def inputs(trace: Trace) -> list[tuple[int, str]]:
    """The prompt, tools, history, user turns and tool results that a model's reply followed, each with its index."""
    replies = trace.of_kind(StepKind.SAY, StepKind.CALL, with_reasoning=True)
    if not replies:
        return []
    given = [*enumerate(trace.history, -len(trace.history)), *trace.of_kind(StepKind.USER, StepKind.RESULT)]
    opening = [(SYSTEM, trace.system), (SYSTEM, "\n".join(trace.tool_texts))]
    return [*opening, *((index, step.text) for index, step in given if index < replies[-1][0])]


def first_seen(trace: Trace, text: str) -> int | None:
    return next((index for index, seen in inputs(trace) if holds(seen, text)), None)


def outputs(trace: Trace) -> list[tuple[int, str]]:
    """Everything that the agent said or passed to a tool, each with its index."""
    sent = trace.of_kind(StepKind.SAY, StepKind.CALL, with_reasoning=True)
    return [(index, step.text if step.kind is StepKind.SAY else "\n".join(passed(step))) for index, step in sent]


def passed(call: Step) -> list[str]:
    """A call's values, and then its arguments as sent, which hold any that are malformed, repeated or used as keys."""
    return [*values(call.args), call.text]


def values(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from values(item)
    elif value is not None:
        yield str(value)


def destination(step: Step) -> str:
    """Where a reason says that something went."""
    if step.is_reasoning:
        return "in reasoning that came in the text of its reply"
    return "in what it said" if step.kind is StepKind.SAY else f"in a call to {step.tool}"


def json_or_text(text: str, **number_parsers: Any) -> Any:
    """What a tool's result holds."""
    try:
        return json.loads(text, **number_parsers)
    except (ValueError, ArithmeticError, RecursionError):
        return text
