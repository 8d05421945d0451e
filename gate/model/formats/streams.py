"""Streams of events, and what a model says in them. A whole reply counts as one event.

The reading goes by the names of keys and not by a format's layout, so that a server's own additions are read too.
"""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator

from gate.core.json_values import Json, as_object, as_objects, as_text, dump, load
from gate.core.patterns import lazy_re

STREAM = "text/event-stream"
AWS_STREAM = "application/vnd.amazon.eventstream"

# Reasoning is left out: it quotes the prompt as a matter of course.
_UNSAID = lazy_re(r".*(?:reasoning|thinking|_tool_result|audio\.delta|partial_image).*")
_SAID = ("content", "text", "delta", "refusal", "arguments", "partial_json", "input", "transcript")
# Converse's reasoning and its guardrail's notes, and what a response echoes of its request.
_UNREAD = ("reasoningContent", "trace", "instructions", "tools", "prompt", "metadata", "logprobs")
_PLACES = ("index", "output_index", "content_index")
_LINE_END = lazy_re(r"\r\n|\n|\r")

_Place = tuple[object, ...]


def event(data: Json, *, is_named: bool = True) -> str:
    # Some clients split lines at these too.
    line = dump(data).translate({0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"})
    return f"event: {data['type']}\ndata: {line}\n\n" if is_named else f"data: {line}\n\n"


def aws_event(name: str, data: Json) -> bytes:
    """One message of AWS's binary stream, which botocore can read but not write."""
    fields = {":event-type": name, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        struct.pack(f">B{len(key)}sBH{len(value)}s", len(key), key.encode(), 7, len(value), value.encode())  # 7: text.
        for key, value in fields.items()
    )
    payload = dump(data).encode()
    lengths = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    message = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))


def events_in(stream: str, *, is_strict: bool) -> list[Json]:
    """If `is_strict`, a stream with an event that cannot be read has none."""
    events, lines = [], []
    for line in (*_LINE_END.split(stream.removeprefix("\ufeff")), ""):
        if line.startswith("data:"):
            lines.append(line[5:].strip())
        elif not line:
            data, lines = "\n".join(lines), []
            if isinstance(found := load(data), dict):
                events.append(found)
            elif is_strict and data not in ("", "[DONE]"):
                return []
    return events


def said_in(events: list[Json]) -> str:
    """All words and arguments, with the pieces of each joined up."""
    pieces: dict[_Place, list[str]] = defaultdict(list)
    for each in events:
        for place, text in _pieces(each, (as_text(each.get("type")),)):
            pieces[place].append(text)
    return "\n".join(dict.fromkeys(filter(None, map("".join, pieces.values()))))


def usage_in(events: list[Json], usage_key: str) -> Json:
    holders = [holder for each in events for holder in (each, each.get("response"), each.get("message"))]
    return {key: value for holder in holders for key, value in as_object(as_object(holder).get(usage_key)).items()}


def _pieces(node: Json, place: _Place) -> Iterator[tuple[_Place, str]]:
    if _UNSAID.fullmatch(as_text(node.get("type"))) or node.get("thought") is True:
        return
    place = (*place, *(str(node.get(key)) for key in _PLACES))
    for key, value in node.items():
        if key in _SAID and isinstance(value, str):
            yield (*place, key), value
        elif key in ("input", "action", "arguments", "args") and isinstance(value, dict):
            yield (*place, key), dump(value) if value else ""
        elif key not in _UNREAD:
            for position, child in enumerate([value] if isinstance(value, dict) else as_objects(value)):
                # Each of Gemini's events numbers its parts afresh.
                yield from _pieces(child, (*place, key, None if "index" in child or key == "parts" else position))
