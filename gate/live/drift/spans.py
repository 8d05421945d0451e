"""OTLP exports to trees of spans, in either the GenAI or the OpenInference convention.

Any later line may add to any conversation, so spans wait on disk until the input ends. Their attributes are decoded
only for the conversations that are kept.
"""

import base64
import hashlib
import marshal
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from gate.core.json_values import Json, as_object, as_objects, as_text, well_formed
from gate.core.patterns import lazy_re
from gate.live.drift.conversation import Keep
from gate.telemetry import names

# The second names are OTLP's early ones, which Tempo and Grafana still write.
_SIGNALS = (
    (("resourceSpans", "batches"), ("scopeSpans", "instrumentationLibrarySpans"), "spans"),
    (("resourceLogs",), ("scopeLogs", "instrumentationLibraryLogs"), "logRecords"),
)
_HEX_ID = lazy_re("(?:[0-9a-fA-F]{16}){1,2}")
_GEN_AI = ("gen_ai.", "llm.", "openinference.")
_FROM_RESOURCE = {*names.VARIANT, names.LANG}

_TABLES = """
CREATE TABLE entries (trace TEXT, key TEXT, place TEXT, body BLOB, UNIQUE (trace, key));
CREATE TABLE traces (trace TEXT PRIMARY KEY, conversation TEXT, is_gen_ai INTEGER) WITHOUT ROWID;
"""
_NOTE_TRACE = """
INSERT INTO traces VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET is_gen_ai = max(is_gen_ai, excluded.is_gen_ai),
conversation = coalesce(min(conversation, excluded.conversation), conversation, excluded.conversation)
"""


class Entry(NamedTuple):
    """A span or a log record."""

    trace: str
    span: str
    is_log: bool
    raw: Json
    inherited: list[Json]  # Attributes of its resource.
    is_gen_ai: bool
    conversation: str | None


def is_otlp(value: Json) -> bool:
    keys = ("resourceSpans", "resourceLogs", "resourceMetrics", "batches")
    return "messages" not in value and any(_field(_unwrapped(value), key) is not None for key in keys)


def _unwrapped(request: Json) -> Json:
    """Tempo's second API has the spans under `trace`."""
    return as_object(request.get("trace")) or request


def scratch_database(tables: str) -> sqlite3.Connection:
    """SQLite keeps a few megabytes of it in memory, and the rest in a private file that no crash leaves behind."""
    database = sqlite3.connect("")
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE; {tables}")
    return database


class SpanStore:
    def __init__(self) -> None:
        self._database = scratch_database(_TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, request: Json, place: str) -> None:
        """An entry that comes again, as in exports that overlap, is held once. Raises `ValueError`."""
        for entry in _entries(request):
            if entry.is_log and not entry.is_gen_ai:
                continue
            body = marshal.dumps(tuple(entry))
            key = hashlib.sha256(ascii(entry.raw).encode()).hexdigest() if entry.is_log else entry.span
            self._database.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", (entry.trace, key, place, body))
            if entry.is_gen_ai or entry.conversation:
                self._database.execute(_NOTE_TRACE, (entry.trace, entry.conversation, entry.is_gen_ai))

    def conversations(self, keep: Keep) -> Iterator[tuple[str, str, list[Entry]]]:
        """Each one's id, first place and entries. A trace that names no conversation is one of its own."""
        traces = self._database.execute(
            "SELECT coalesce(conversation, trace), trace FROM traces WHERE is_gen_ai ORDER BY 1"
        )
        query = "SELECT place, body FROM entries WHERE trace = ? ORDER BY rowid"
        for id, group in groupby(traces, key=lambda row: row[0]):
            if keep(id):
                rows = [row for _, trace in group for row in self._database.execute(query, (trace,))]
                yield id, rows[0][0], [Entry(*marshal.loads(body)) for _, body in rows]


def _entries(request: Json) -> Iterator[Entry]:
    """Raises `ValueError`, after yielding the rest, when a part of it has the wrong shape."""
    if request.get("status") in ("PARTIAL", 1):
        raise ValueError("Tempo gave only a part of this trace. Raise its `max_bytes_per_trace`")
    malformed: list[str] = []

    def listed(parent: Json, key: str) -> list[Json]:
        value = _field(parent, key) or []
        if (found := as_objects(value)) != value:
            malformed.append(f"`{key}` must be a list of objects")
        return found

    for resources, scopes, records in _SIGNALS:
        for resource in (each for key in resources for each in listed(_unwrapped(request), key)):
            own = as_objects(as_object(resource.get("resource")).get("attributes"))
            inherited = [each for each in own if as_text(each.get("key")) in _FROM_RESOURCE]
            for raw in (raw for key in scopes for scope in listed(resource, key) for raw in listed(scope, records)):
                entry = _entry(raw, listed(raw, "attributes"), inherited, is_log=records == "logRecords")
                if entry.trace and (entry.span or entry.is_log):
                    yield entry
                elif entry.is_gen_ai or not entry.is_log:
                    malformed.append("a span or a GenAI event has no `traceId` and `spanId`")
    if malformed:
        raise ValueError(malformed[0])


def _entry(raw: Json, pairs: list[Json], inherited: list[Json], *, is_log: bool) -> Entry:
    values = {as_text(pair.get("key")): pair.get("value") for pair in pairs}
    is_gen_ai = any(key.startswith(_GEN_AI) for key in (*values, as_text(_field(raw, "eventName"))))
    is_gen_ai = is_gen_ai or str(_decoded(values.get(names.EVENT_NAME))).startswith(_GEN_AI)
    conversation = next(filter(None, (_decoded(values[key]) for key in names.CONVERSATION if key in values)), None)
    ids = _hex_id(_field(raw, "traceId")), _hex_id(_field(raw, "spanId"))
    return Entry(*ids, is_log, raw, inherited, is_gen_ai, str(conversation) if conversation else None)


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


def span_trees(entries: Sequence[Entry]) -> list[RecordedSpan]:
    """The spans whose parents are not there, in order of time. Raises `ValueError` if parents go round in a circle."""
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
    return _reattached(roots)


def _reattached(roots: list[RecordedSpan]) -> list[RecordedSpan]:
    """A span whose parent was not exported goes under the agent, with nothing under it, that ran all the while."""
    empty = [span for root in roots for span in root.walk() if span.role is Role.AGENT and not span.children]
    kept = []
    for root in roots:
        around = [it for it in empty if it.trace == root.trace and it.start <= root.start and root.end <= it.end]
        if root.parent and around and not any(span is it for span in root.walk() for it in around):
            min(around, key=lambda span: span.end - span.start).children.append(root)
        else:
            kept.append(root)
    return kept


def _span(entry: Entry) -> RecordedSpan:
    raw, status = entry.raw, as_object(entry.raw.get("status"))
    values = _attributes(entry.inherited) | _attributes(raw.get("attributes"))
    has_failed = status.get("code") in (2, "2", "STATUS_CODE_ERROR") or values.get(names.ERROR)
    error = str(_decoded(status.get("message")) or values.get(names.ERROR) or "an error") if has_failed else None
    start, parent = _unsigned(raw, "startTimeUnixNano"), _hex_id(_field(raw, "parentSpanId"))
    end = max(start, _unsigned(raw, "endTimeUnixNano"))
    has_lost_attributes = _unsigned(raw, "droppedAttributesCount") > 0
    span = RecordedSpan(entry.trace, start or end, end, values, parent, error, has_lost_attributes)
    for event in as_objects(raw.get("events")):
        span.take_event(*_event(event))
    return span


def _event(raw: Json) -> tuple[str, Json]:
    values = _attributes(raw.get("attributes")) | as_object(_decoded(raw.get("body")))
    return as_text(_field(raw, "eventName") or values.get(names.EVENT_NAME) or raw.get("name")), values


def _time(raw: Json) -> int:
    return _unsigned(raw, "timeUnixNano") or _unsigned(raw, "observedTimeUnixNano")


def _field(record: Json, name: str) -> Any:
    """OTLP spells keys in camel case, and a protobuf that is dumped as JSON may keep the proto's own names."""
    return record[name] if name in record else record.get(_snake_case(name))


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def _hex_id(value: object) -> str:
    """OTLP writes ids in hex, and protobuf's own JSON in base64. An id of zeros means none."""
    text = well_formed(as_text(value))
    if not _HEX_ID.fullmatch(text) and text.endswith("="):
        with suppress(ValueError):
            text = base64.b64decode(text, validate=True).hex()
    return text.lower() if text.strip("0") else ""


def _unsigned(record: Json, name: str) -> int:
    try:
        value = int(_field(record, name) or 0)
    except (ValueError, TypeError, OverflowError):
        return 0
    return value if 0 <= value < 2**64 else 0  # OTLP's times and counts have at most 64 bits.


def _attributes(pairs: object) -> Json:
    return {well_formed(as_text(pair.get("key"))): _decoded(pair.get("value")) for pair in as_objects(pairs)}


def _decoded(value: object) -> Any:
    if not isinstance(value, dict):
        return well_formed(value) if isinstance(value, str) else value
    for kind, item in value.items():
        if kind.startswith("array"):
            return [_decoded(each) for each in as_objects(as_object(item).get("values"))]
        if kind.startswith("kvlist"):
            return _attributes(as_object(item).get("values"))
        if kind.startswith("int") and isinstance(item, str) and re.fullmatch(r"-?[0-9]{1,19}", item):
            return int(item)  # Written as text, since JSON's numbers may not hold 64 bits.
        return well_formed(item) if isinstance(item, str) else item
    return None
