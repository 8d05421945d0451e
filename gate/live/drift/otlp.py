"""OTLP JSON: its envelopes, ids and typed values. Attributes are decoded only for conversations that are kept."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from gate.core.json_values import Json, as_object, as_objects, as_text, well_formed
from gate.telemetry import names

_SIGNALS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))
_HEX_ID = re.compile("(?:[0-9a-fA-F]{16}){1,2}")
_GEN_AI = ("gen_ai.", "llm.", "openinference.")
_FROM_RESOURCE = {*names.VARIANT, names.LANG}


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
    return any(field(value, key) is not None for key in ("resourceSpans", "resourceLogs", "resourceMetrics"))


def entries(request: Json) -> Iterator[Entry]:
    """Raises `ValueError`, after yielding the rest, when a part of it has the wrong shape."""
    malformed: list[str] = []

    def listed(parent: Json, key: str) -> list[Json]:
        value = field(parent, key) or []
        if (found := as_objects(value)) != value:
            malformed.append(f"`{key}` must be a list of objects")
        return found

    for resources, scopes, records in _SIGNALS:
        for resource in listed(request, resources):
            own = as_objects(as_object(resource.get("resource")).get("attributes"))
            inherited = [each for each in own if as_text(each.get("key")) in _FROM_RESOURCE]
            for raw in (raw for scope in listed(resource, scopes) for raw in listed(scope, records)):
                entry = _entry(raw, listed(raw, "attributes"), inherited, is_log=records == "logRecords")
                if entry.trace and (entry.span or entry.is_log):
                    yield entry
                elif entry.is_gen_ai or not entry.is_log:
                    malformed.append("a span or a GenAI event has no `traceId` and `spanId`")
    if malformed:
        raise ValueError(malformed[0])


def _entry(raw: Json, pairs: list[Json], inherited: list[Json], *, is_log: bool) -> Entry:
    values = {as_text(pair.get("key")): pair.get("value") for pair in pairs}
    is_gen_ai = any(key.startswith(_GEN_AI) for key in (*values, as_text(field(raw, "eventName"))))
    is_gen_ai = is_gen_ai or str(decoded(values.get(names.EVENT_NAME))).startswith(_GEN_AI)
    conversation = next(filter(None, (decoded(values[key]) for key in names.CONVERSATION if key in values)), None)
    ids = hex_id(field(raw, "traceId")), hex_id(field(raw, "spanId"))
    return Entry(*ids, is_log, raw, inherited, is_gen_ai, str(conversation) if conversation else None)


def field(record: Json, name: str) -> Any:
    """OTLP spells keys in camel case, and a protobuf that is dumped as JSON may keep the proto's own names."""
    return record[name] if name in record else record.get(_snake_case(name))


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()


def hex_id(value: object) -> str:
    """OTLP writes ids in hex, and protobuf's own JSON in base64. An id of zeros means none."""
    text = well_formed(as_text(value))
    if not _HEX_ID.fullmatch(text) and text.endswith("="):
        with suppress(ValueError):
            text = base64.b64decode(text, validate=True).hex()
    return text.lower() if text.strip("0") else ""


def nanos(record: Json, name: str) -> int:
    try:
        value = int(field(record, name) or 0)
    except (ValueError, TypeError, OverflowError):
        return 0
    return value if 0 <= value < 2**64 else 0  # OTLP's times are unsigned and of 64 bits.


def attributes(pairs: object) -> Json:
    return {well_formed(as_text(pair.get("key"))): decoded(pair.get("value")) for pair in as_objects(pairs)}


def decoded(value: object) -> Any:
    if not isinstance(value, dict):
        return well_formed(value) if isinstance(value, str) else value
    for kind, item in value.items():
        if kind.startswith("array"):
            return [decoded(each) for each in as_objects(as_object(item).get("values"))]
        if kind.startswith("kvlist"):
            return attributes(as_object(item).get("values"))
        if kind.startswith("int") and isinstance(item, str) and re.fullmatch(r"-?[0-9]{1,19}", item):
            return int(item)  # Written as text, since JSON's numbers may not hold 64 bits.
        return well_formed(item) if isinstance(item, str) else item
    return None
