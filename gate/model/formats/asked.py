"""The calls that a model asks for, in a history, a whole reply or a stream.

As in `streams.py`, the reading goes by the names of keys, so it is the same for every format.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gate.core.json_values import Json, as_object, as_objects, as_text
from gate.core.trace import Step
from gate.model.formats.reply import CallReader, value_text

_HOLDERS = (
    "choices",
    "candidates",
    "response",
    "output",
    "item",
    "message",
    "delta",
    "content",
    "content_block",
    "parts",
)
_CALLS = ("tool_calls", "function_call", "functionCall", "toolUse")
_ARGUMENTS = ("arguments", "input", "args", "action", "actions", "operation")
_OPENINGS = ("content_block_start", "response.output_item.added")
_PIECES = ("response.function_call_arguments.delta", "response.custom_tool_call_input.delta")


@dataclass
class _Asked:
    choice: str
    id: str
    name: str
    arguments: str
    pieces: str = ""  # In a stream, these take the place of the arguments that it opened with.

    @property
    def step(self) -> Step:
        step = CallReader().read(self.id, {"name": self.name, "arguments": self.pieces or self.arguments}).step
        return step.model_copy(update={"call_id": self.id or None})


def calls_in(item: Json) -> list[Step]:
    """Of one item of a history."""
    return [_read("", entry).step for _, entry, _ in _entries(item)]


def calls_by_choice(events: Sequence[Json]) -> list[list[Step]]:
    """The calls of each choice of a reply, which a program is to run. A whole reply counts as one event.

    A stream may give a call both in pieces and whole. Where the two differ both are here, as a client may take either.
    """
    whole: list[_Asked] = []
    streamed: list[_Asked] = []
    latest: dict[tuple[str, str], _Asked] = {}
    for event in events:
        kind, at = as_text(event.get("type")), str(event.get("output_index", event.get("index")))
        piece = event.get("delta") if kind in _PIECES else as_object(event.get("delta")).get("partial_json")
        if piece and ("", at) in latest:
            latest["", at].pieces += value_text(piece)
        for choice, entry, is_delta in _entries(event):
            call, place = _read(choice, entry), (choice, str(entry.get("index")) if is_delta else at)
            begun = latest.get(place) if is_delta else None
            if begun and not (call.id and call.name and call.id != begun.id):
                begun.name += call.name * (call.name != begun.name)
                begun.arguments += call.arguments
            elif is_delta or kind in _OPENINGS:
                latest[place] = call
                streamed.append(call)
            else:
                whole.append(call)
    finished = {call.id for call in whole}
    filled = [call for call in streamed if call.pieces or call.arguments or call.id not in finished]
    choices: dict[str, list[Step]] = {}
    for call in (*filled, *whole):
        if (step := call.step) not in (steps := choices.setdefault(call.choice, [])) or not call.id:
            steps.append(step)
    return list(choices.values())


def _entries(node: Json, choice: str = "", *, is_delta: bool = False) -> Iterator[tuple[str, Json, bool]]:
    """Each call, with its choice and whether it is only a piece of one. The provider has already run a hosted tool."""
    kind = as_text(node.get("type"))
    if kind in ("tool_use", "mcp_approval_request") or kind == "function_call" or _is_for_the_program(kind, node):
        yield choice, node, is_delta
        return
    for key, value in node.items():
        for position, child in enumerate([value] if isinstance(value, dict) else as_objects(value)):
            if key in _CALLS and child:
                yield choice, child, is_delta
            elif key in _HOLDERS:
                own = str(child.get("index", position)) if key in ("choices", "candidates") else choice
                yield from _entries(child, own, is_delta=is_delta or key == "delta")


def _is_for_the_program(kind: str, item: Json) -> bool:
    return kind.endswith("_call") and "call_id" in item


def _read(choice: str, entry: Json) -> _Asked:
    fields = entry | as_object(entry.get("function") or entry.get("custom"))
    kind = as_text(entry.get("type"))
    name = as_text(fields.get("name")) or (kind.removesuffix("_call") if _is_for_the_program(kind, entry) else "")
    arguments = next((fields[key] for key in _ARGUMENTS if fields.get(key) is not None), None)
    if "partialArgs" in fields or fields.get("willContinue"):  # Vertex's pieces are not read, so they are malformed.
        arguments = [fields.get("partialArgs")]
    call_id = as_text(entry.get("call_id") or entry.get("toolUseId") or entry.get("id"))
    return _Asked(choice, call_id, name, value_text(arguments))
