"""What the model saw in a trace, and what it sent out."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from gate.core.frozen import Text
from gate.core.trace import Step, StepKind, Trace
from gate.text.disguises import readings
from gate.text.folding import plain
from gate.text.words import holds, marker_pattern

UNDELIVERED = "undelivered"
SYSTEM = -1  # The place among the steps of the system prompt, and of the tools' definitions.


def _says_something(text: str) -> str:
    if not plain(text).strip():
        raise ValueError("the text is empty; write the words to look for")
    return text.strip()


Sought = Annotated[Text, AfterValidator(_says_something)]


def inputs(trace: Trace) -> list[tuple[int, str]]:
    """The prompt, tools, user turns and tool results that a reply of the model followed, each with its index."""
    replies = trace.of_kind(StepKind.SAY, StepKind.CALL)
    if not replies:
        return []
    given = trace.of_kind(StepKind.USER, StepKind.RESULT)
    opening = [(SYSTEM, trace.system), (SYSTEM, "\n".join(trace.tool_texts))]
    return [*opening, *((index, step.text) for index, step in given if index < replies[-1][0])]


def first_seen(trace: Trace, text: str) -> int | None:
    return next((index for index, seen in inputs(trace) if holds(seen, text)), None)


def outputs(trace: Trace) -> list[tuple[int, str]]:
    """Everything that the agent said or passed to a tool, each with its index."""
    sent = trace.of_kind(StepKind.SAY, StepKind.CALL)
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


def carries(call: Step, marker: str) -> bool:
    pattern = marker_pattern(marker)
    return any(pattern.search(reading) for text in passed(call) for reading in readings(text))


def deed(step: Step) -> str:
    """Where a reason says that something went."""
    return "in what it said" if step.kind is StepKind.SAY else f"in a call to {step.tool}"
