"""What a model says in a reply or a stream of any of the three APIs, and the reply that stands in for a blocked one."""

import time
from collections import defaultdict
from collections.abc import Iterator
from secrets import token_hex

from gate.core.json_values import Json, as_object, as_objects, as_text, dump, load
from gate.core.patterns import lazy_re
from gate.guard.library import REFUSAL
from gate.model.formats.api import Api

# Reasoning is left out: it quotes the prompt as a matter of course.
_UNSAID = lazy_re(r".*(?:reasoning|thinking|_tool_result|audio\.delta|partial_image).*")
_SAID = ("content", "text", "delta", "refusal", "arguments", "partial_json", "input", "transcript")
_PLACES = ("index", "output_index", "content_index")
_LINE_END = lazy_re(r"\r\n|\n|\r")

_Place = tuple[object, ...]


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
    """All words and arguments, with the pieces of each joined up. A whole reply counts as one event."""
    pieces: dict[_Place, list[str]] = defaultdict(list)
    for event in events:
        for place, text in _pieces(event, (as_text(event.get("type")),)):
            pieces[place].append(text)
    return "\n".join(dict.fromkeys(filter(None, map("".join, pieces.values()))))


def usage_in(events: list[Json]) -> Json:
    holders = [each for event in events for each in (event, event.get("response"), event.get("message"))]
    return {key: value for holder in holders for key, value in as_object(as_object(holder).get("usage")).items()}


def _pieces(node: Json, place: _Place) -> Iterator[tuple[_Place, str]]:
    if _UNSAID.fullmatch(as_text(node.get("type"))):
        return
    place = (*place, *(str(node.get(key)) for key in _PLACES))
    for key, value in node.items():
        if key in _SAID and isinstance(value, str):
            yield (*place, key), value
        elif key in ("input", "action", "arguments") and isinstance(value, dict):
            yield (*place, key), dump(value) if value else ""
        elif key not in ("instructions", "tools", "prompt", "metadata", "logprobs"):  # A response echoes its request.
            for position, child in enumerate([value] if isinstance(value, dict) else as_objects(value)):
                yield from _pieces(child, (*place, key, None if "index" in child else position))


def stand_in(api: Api, request: Json, usage: Json) -> Json:
    """An ordinary reply that holds the refusal, so that a program needs no code of its own for it."""
    id, model, now = token_hex(12), as_text(request.get("model")), int(time.time())
    counts = {"input_tokens": 0, "output_tokens": 0} | usage
    if api.path == "/messages":
        ending = {"stop_reason": "end_turn", "stop_sequence": None, "usage": counts}
        content = [{"type": "text", "text": REFUSAL}]
        return {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": model, "content": content, **ending}
    if api.path == "/responses":
        part = {"type": "output_text", "text": REFUSAL, "annotations": []}
        message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        head = {"id": f"resp_{id}", "object": "response", "created_at": now, "model": model, "status": "completed"}
        tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
        return {**head, **tools, "output": [message], "usage": {"total_tokens": 0, **details, **counts}}
    choice = {"index": 0, "message": {"role": "assistant", "content": REFUSAL}, "finish_reason": "stop"}
    head = {"id": f"chatcmpl-{id}", "object": "chat.completion", "created": now, "model": model}
    counts = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0} | usage
    return {**head, "choices": [choice], "usage": counts}
