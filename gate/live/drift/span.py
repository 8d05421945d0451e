"""A span of either convention, with its events, in the tree of its trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from gate.core.json_values import Json, as_object, as_objects, as_text
from gate.live.drift import otlp
from gate.telemetry import names


class Role(Enum):
    MODEL = auto()
    TOOL = auto()
    AGENT = auto()
    ASIDE = auto()  # An evaluator or a guardrail: what a model says under it is no part of the conversation.
    OTHER = auto()


# By `gen_ai.operation.name`, or `openinference.span.kind` in lower case.
_ROLES = {
    **dict.fromkeys((names.CHAT, "text_completion", "generate_content", "llm"), Role.MODEL),
    **dict.fromkeys((names.EXECUTE_TOOL, "tool", "retriever"), Role.TOOL),
    **dict.fromkeys((names.INVOKE_AGENT, "invoke_workflow", "agent"), Role.AGENT),
    **dict.fromkeys(("evaluator", "guardrail"), Role.ASIDE),
}


@dataclass
class RecordedSpan:
    trace: str
    start: int  # In nanoseconds since 1970.
    end: int
    attributes: Json
    parent: str = ""
    error: str | None = None
    has_lost_attributes: bool = False
    events: list[tuple[str, Json]] = field(default_factory=list)
    children: list["RecordedSpan"] = field(default_factory=list)

    def first(self, keys: Iterable[str]) -> Any:
        return next((self.attributes[key] for key in keys if self.attributes.get(key) is not None), None)

    @property
    def role(self) -> Role:
        kinds = [as_text(self.attributes.get(key)).lower() for key in (names.SPAN_KIND, names.OPERATION)]
        if not any(kinds):  # Instrumentation from before operations had names.
            said = any(key.startswith(names.FLAT_OUTPUT) or key == names.OUTPUT for key in self.attributes)
            return Role.MODEL if said or self.first(names.OUTPUT_TOKENS) else Role.OTHER
        role = next((_ROLES[kind] for kind in kinds if kind in _ROLES), Role.OTHER)
        # An agent that answers a call is that call's tool: it speaks to another agent, and not to the user.
        return Role.TOOL if role is Role.AGENT and self.first(names.CALL_ID) else role

    def walk(self) -> Iterator["RecordedSpan"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def take_event(self, name: str, values: Json) -> None:
        if name == names.DETAILS_EVENT:
            self.attributes = values | self.attributes
        else:
            self.events.append((name, values))


def span_trees(entries: Iterable[otlp.Entry]) -> list[RecordedSpan]:
    """The spans whose parents are not there, in order of time. Raises `ValueError` if parents go round in a circle."""
    entries = list(entries)
    spans = {(entry.trace, entry.span): _span(entry) for entry in entries if not entry.is_log}
    for entry in sorted((entry for entry in entries if entry.is_log), key=lambda entry: _time(entry.raw)):
        name, values = _event(entry.raw)
        key, time = (entry.trace, entry.span), _time(entry.raw)
        if name == names.DETAILS_EVENT and (key not in spans or spans[key].role is not Role.MODEL):
            # Its span was not exported, or it was emitted under the span of the agent. It says all that one would.
            values = {names.OPERATION: names.CHAT} | values
            spans[entry.trace, f"event {len(spans)}"] = RecordedSpan(entry.trace, time, time, values, entry.span)
        elif key in spans:
            spans[key].take_event(name, values)
        elif name == names.CHOICE_EVENT or name in names.MESSAGE_EVENTS:
            spans[key] = RecordedSpan(entry.trace, time, time, {names.OPERATION: names.CHAT}, events=[(name, values)])
    roots: list[RecordedSpan] = []
    for span in sorted(spans.values(), key=lambda span: (span.start, span.end)):
        parent = spans.get((span.trace, span.parent))
        (parent.children if parent else roots).append(span)
    if sum(1 for root in roots for _ in root.walk()) < len(spans):
        raise ValueError("a span is its own ancestor")
    return roots


def _span(entry: otlp.Entry) -> RecordedSpan:
    raw, status = entry.raw, as_object(entry.raw.get("status"))
    values = otlp.attributes(entry.inherited) | otlp.attributes(raw.get("attributes"))
    has_failed = status.get("code") in (2, "2", "STATUS_CODE_ERROR") or values.get(names.ERROR)
    error = str(otlp.decoded(status.get("message")) or values.get(names.ERROR) or "an error") if has_failed else None
    start, parent = otlp.nanos(raw, "startTimeUnixNano"), otlp.hex_id(otlp.field(raw, "parentSpanId"))
    end = max(start, otlp.nanos(raw, "endTimeUnixNano"))
    span = RecordedSpan(
        entry.trace, start or end, end, values, parent, error, otlp.nanos(raw, "droppedAttributesCount") > 0
    )
    for event in as_objects(raw.get("events")):
        span.take_event(*_event(event))
    return span


def _event(raw: Json) -> tuple[str, Json]:
    values = otlp.attributes(raw.get("attributes")) | as_object(otlp.decoded(raw.get("body")))
    return as_text(otlp.field(raw, "eventName") or values.get(names.EVENT_NAME) or raw.get("name")), values


def _time(raw: Json) -> int:
    return otlp.nanos(raw, "timeUnixNano") or otlp.nanos(raw, "observedTimeUnixNano")
