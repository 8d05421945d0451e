"""What the proxy needs from a model API, beyond reading its replies."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from gate.core.json_values import Json, as_object, as_text, dump
from gate.model.formats.dialect import CallReader, Reply, ToolCall, text_of

SYSTEM_ROLES = ("system", "developer")


@dataclass(frozen=True)
class ProgramResult:
    """What a program says that one of its tools gave."""

    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class Choice:
    """What a request's `tool_choice` demands."""

    is_required: bool = False
    tool: str | None = None


class Api(Protocol):
    """An item is one entry in a request's history."""

    path: str
    history_key: str
    schema_key: str  # Where a function's definition has its parameters.
    free_choice: object  # The `tool_choice` that demands nothing.

    def read(self, body: Json, calls: CallReader) -> Reply: ...

    def result(self, call: ToolCall, text: str) -> Json: ...

    def functions(self, request: Json) -> list[Json]:
        """The request's own definitions of function tools, not copies."""

    def hosted(self, request: Json) -> list[str]:
        """The types of its other tools."""

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        """The name and input of each use of those."""

    def system(self, request: Json) -> str: ...

    def planted(self, request: Json, text: str) -> Json:
        """The request with the text after its system prompt."""

    def call_ids(self, item: Json) -> list[str]: ...

    def results(self, item: Json) -> list[ProgramResult]: ...

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        """A reply's items with only those calls, and if `alone`, with nothing else."""

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """A history to which results were added one by one, as the server wants it."""

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        """The server's reply, holding those items in place of its own."""

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        """The answer as server-sent events."""


def choice_of(request: Json) -> Choice:
    choice = request.get("tool_choice")
    fields = as_object(choice)
    if name := as_text(as_object(fields.get("function", fields)).get("name")):
        return Choice(is_required=True, tool=name)
    mode = as_object(fields.get("allowed_tools", fields)).get("mode") or fields.get("type") or choice
    return Choice(is_required=mode in ("required", "any"))


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


def content_text(content: object) -> str:
    """The text of what a program sent: a string, or parts."""
    if not isinstance(content, list):
        return as_text(content)
    return paragraphs(part if isinstance(part, str) else as_text(as_object(part).get("text")) for part in content)


def said(item: Json) -> str:
    return text_of(item.get("content")).strip() if item.get("role") == "assistant" else ""


def system_in(items: Sequence[Json]) -> str:
    return paragraphs(content_text(item.get("content")) for item in items if item.get("role") in SYSTEM_ROLES)


def extended(content: object, text: str, part_type: str) -> object:
    if isinstance(content, list):
        return [*content, {"type": part_type, "text": text}]
    return paragraphs([as_text(content), text])


def planted_among(items: Sequence[Json], text: str, part_type: str) -> list[Json]:
    """Into the last of the leading system messages, since some servers take only one."""
    count = next((index for index, item in enumerate(items) if item.get("role") not in SYSTEM_ROLES), len(items))
    if not count:
        return [{"role": "system", "content": text}, *items]
    last = items[count - 1]
    return [*items[: count - 1], last | {"content": extended(last.get("content"), text, part_type)}, *items[count:]]


def event(data: Json, *, is_named: bool = True) -> str:
    # Some clients split lines at these too.
    line = dump(data).translate({0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"})
    return f"event: {data['type']}\ndata: {line}\n\n" if is_named else f"data: {line}\n\n"
