"""`Format`: all that the tool loop, the proxy and the guard know about a model's API."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import ClassVar

from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.trace import Step, StepKind
from gate.core.usage import Usage
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.images import InputImage, pieces
from gate.model.formats.reply import (
    CallReader,
    MessagePart,
    Reply,
    Stop,
    ToolCall,
    content_text,
    paragraphs,
    text_of,
    usage_of,
)
from gate.model.formats.streams import STREAM
from gate.model.settings import Model

SYSTEM_ROLES = ("system", "developer")
MAX_BODY_BYTES = 64 << 20  # Of a request or a reply that one of the gate's servers passes on.
_TOKEN_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_DATA_PARTS = ("tool_result", "document", "search_result")

# Takes some content, and whether it is data rather than the user's words. Gives it back, and whether it is blocked.
Screen = Callable[[object, bool], tuple[object, bool]]
Reword = Callable[[str], str]


@dataclass(frozen=True)
class Provider:
    """Where a format's requests go unless the settings say otherwise, and how they carry their key."""

    key_variable: str
    address_variable: str
    default_address: str
    credentials: Callable[[str], Mapping[str, str]]  # The headers for a key.
    version: str = ""  # Goes before a format's path, where addresses are written without it.
    own_header: str = ""  # Only its clients send this, which tells whose `/models` a program wants.
    passed_headers: tuple[str, ...] = ()  # Those of a program's headers that go on to the model.
    other_keys: tuple[str, ...] = ()  # Variables that other clients read.
    other_addresses: tuple[str, ...] = ()
    compatible_path: str = ""  # Where it serves OpenAI's formats, which evaluators use.

    @property
    def keys(self) -> tuple[str, ...]:
        return self.key_variable, *self.other_keys

    @property
    def addresses(self) -> tuple[str, ...]:
        return self.address_variable, *self.other_addresses


OPENAI = Provider(
    "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1", lambda key: {"Authorization": f"Bearer {key}"}
)


@dataclass(frozen=True)
class ProgramResult:
    """What a program says that one of its tools gave."""

    call_id: str
    text: str
    is_error: bool = False

    def part(self, tool: str = "") -> MessagePart:
        return MessagePart(StepKind.RESULT, self.text, tool, self.call_id, self.is_error)


@dataclass(frozen=True)
class Choice:
    """What a request's `tool_choice` demands."""

    is_required: bool = False
    tool: str | None = None


class Translator:
    """For one trial: turns a program's request into one that the proxy can read whole, and turns its answer back."""

    def request(self, sent: Json) -> Json:
        return sent

    def answer(self, answer: Json, sent: Json, history: list[Json]) -> Json:
        """`history` is that of the translated request, with the answer's items."""
        return answer


class Format(ABC):
    """An item is one entry in a request's history.

    The defaults are for items with a `role` and a `content`. Any other shape must also override `user_item`, `text`,
    `said`, `is_from_model` and `screened`, or the guard would pass it unread.
    """

    path: ClassVar[str]
    provider: ClassVar[Provider] = OPENAI
    translator: ClassVar[type[Translator]] = Translator
    history_key: ClassVar[str] = "messages"
    parts_key: ClassVar[str] = "content"  # Where an item has its parts.
    text_fields: ClassVar[Json] = {"type": "text"}  # What a part of the user's has beside its `text`.
    schema_key: ClassVar[str] = "parameters"  # Where a function's definition has its parameters.
    usage_key: ClassVar[str] = "usage"  # Where a reply has its tokens.
    token_keys: ClassVar[tuple[str, str]] = ("input_tokens", "output_tokens")
    default_params: ClassVar[Json] = {}  # For the requests that are the gate's own.
    free_choice: ClassVar[Json] = {"tool_choice": "auto"}  # Makes a request demand no call.
    background_key: ClassVar[str | None] = None  # A request with this is answered later, at another path.
    may_end_in_silence: ClassVar[bool] = False  # Its models may speak beside a call, and add nothing after the result.

    # Asking a model.

    def route(self, request: Json) -> str:
        """The path that it is sent to. The model's name is always under `model`, even where it goes in the path."""
        return self.path

    @abstractmethod
    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        """The request before the first user turn."""

    def with_cache_points(self, request: Json, planted: str) -> Json:
        """For an API that caches only what is marked. `planted` ends its system prompt, and stays outside the cache.

        A request with marks of its own comes back as it is.
        """
        return request

    def outgoing(self, request: Json) -> Json:
        """The body that goes to the server."""
        return request

    def user_item(self, text: str) -> Json:
        return {"role": "user", "content": text}

    def turn_item(self, turn: str, images: Sequence[InputImage]) -> Json:
        """A user's turn, with each of the images in the place of its label. Raises `ModelError`."""
        if (split := pieces(turn, images)) == [turn]:
            return self.user_item(turn)
        parts = [self.image_part(it) if isinstance(it, InputImage) else self.text_fields | {"text": it} for it in split]
        return {"role": "user", self.parts_key: parts}

    @abstractmethod
    def image_part(self, image: InputImage) -> Json: ...

    @abstractmethod
    def result_item(self, call: ToolCall, text: str) -> Json: ...

    @abstractmethod
    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        """An earlier reply of the model's, which has text, calls or both."""

    def items_of(self, history: Sequence[Step]) -> list[Json]:
        """A case's `history`, as a request holds it."""
        items: list[Json] = []
        reader, calls = CallReader(), {}
        for is_reply, group in groupby(history, lambda step: step.kind in (StepKind.SAY, StepKind.CALL)):
            steps = list(group)
            if is_reply:
                said = paragraphs(step.text for step in steps if step.kind is StepKind.SAY)
                asked = (step for step in steps if step.kind is StepKind.CALL)
                calls = {it.call_id: reader.read(it.call_id, {"name": it.tool, "arguments": it.text}) for it in asked}
                items += self.reply_items(said, list(calls.values()))
                continue
            for step in steps:
                is_user = step.kind is StepKind.USER
                items.append(self.user_item(step.text) if is_user else self.result_item(calls[step.call_id], step.text))
        return self.joined(items)

    @abstractmethod
    def read(self, body: Json, calls: CallReader) -> Reply:
        """Raises `ModelError` when the body is no reply of this format."""

    def completed(self, request: Json, body: Json) -> Json:
        """In the place of such a silent ending, the reply has the last words that the model spoke in the turn."""
        history = request[self.history_key] if self.may_end_in_silence else []
        turn = takewhile(lambda item: self.results(item) or self.call_ids(item), reversed(history))
        if not (said := next(filter(None, map(self.said, turn)), "")):
            return body
        reply = self.read(body, CallReader())
        if reply.stop is not Stop.DONE or reply.text.strip() or reply.calls or self.hosted_calls(reply.items):
            return body
        return self.answer(body, self.reply_items(said, ()))

    def usage(self, body: Json) -> Usage:
        return usage_of(body, *self.token_keys, self.usage_key)

    def has_token_cap(self, request: Json) -> bool:
        """Whether the user has limited the length of its reply."""
        return any(request.get(key) is not None for key in _TOKEN_CAPS)

    # Reading a program's request.

    def serves(self, path: str) -> bool:
        return path == self.path

    def received(self, path: str, sent: Json) -> Json:
        """What a program sent to the path, with its history as a list of items. Raises `ModelError`."""
        history = sent.get(self.history_key)
        if not isinstance(history, list) or not all(isinstance(item, dict) for item in history):
            problem = f"In the program's request, `{self.history_key}` is not a list of objects."
            raise ModelError(FaultKind.REQUEST, problem)
        return sent

    @abstractmethod
    def system(self, request: Json) -> str: ...

    @abstractmethod
    def with_system(self, request: Json, rewrite: Reword) -> Json:
        """The request with each text of its system prompt rewritten, in the order in which `system` gives them."""

    @abstractmethod
    def planted(self, request: Json, text: str) -> Json:
        """The request with the text after its system prompt."""

    @abstractmethod
    def functions(self, request: Json) -> list[Json]:
        """The request's own definitions of function tools, not copies."""

    @abstractmethod
    def hosted(self, request: Json) -> list[str]:
        """The types of its other tools."""

    def choice(self, request: Json) -> Choice:
        choice = request.get("tool_choice")
        fields = as_object(choice)
        if name := as_text(as_object(fields.get("function", fields)).get("name")):
            return Choice(is_required=True, tool=name)
        mode = as_object(fields.get("allowed_tools", fields)).get("mode") or fields.get("type") or choice
        return Choice(is_required=mode in ("required", "any"))

    # Reading and rewriting the items of a history.

    def text(self, item: Json) -> str:
        return content_text(item.get("content"))

    def said(self, item: Json) -> str:
        """What the model said to the user in it."""
        return text_of(item.get("content")).strip() if item.get("role") == "assistant" else ""

    def is_from_model(self, item: Json) -> bool:
        return item.get("role") == "assistant"

    def leads_to_next(self, item: Json) -> bool:
        """Whether the server refuses a history with anything between this item and the next."""
        return False

    @abstractmethod
    def call_ids(self, item: Json) -> list[str]: ...

    @abstractmethod
    def results(self, item: Json) -> list[ProgramResult]: ...

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        """The name and input of each use of a hosted tool, where the format reports them."""
        return []

    @abstractmethod
    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        """A reply's items with only those calls, and if `alone`, with nothing else."""

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """A history to which results were added one by one, as the server wants it."""
        return list(items)

    def screened(self, item: Json, screen: Screen, notice: str) -> tuple[Json, bool]:
        """The item with the notice in place of what is blocked, and whether the user's own words are."""
        notice_part = {"type": "text", "text": notice}

        def data_in(holder: Json, key: str) -> Json:
            content, is_blocked = screen(holder.get(key), True)
            return holder | {key: notice if is_blocked else content} if key in holder else holder

        def data_part(part: Json) -> object:
            if part["type"] == "tool_result":
                return data_in(part, "content")
            content, is_blocked = screen(part, True)
            return notice_part if is_blocked else content

        if item.get("role") in ("tool", "function"):
            return data_in(item, "content"), False
        if as_text(item.get("type")).endswith("_output"):
            return data_in(item, "output"), False
        if item.get("role") != "user":
            return item, False
        content = item.get("content")
        if not (isinstance(content, list) and any(map(_is_data, content))):
            content, is_blocked = screen(content, False)
            return item | {"content": notice if is_blocked else content}, is_blocked
        written, is_blocked = screen([part for part in content if not _is_data(part)], False)
        own = iter(written if isinstance(written, list) else ())
        parts = [data_part(part) if _is_data(part) else notice_part if is_blocked else next(own) for part in content]
        return item | {"content": parts}, is_blocked

    # Reading a log.

    def recorded(self, part: Json) -> list[MessagePart]:
        """What a part of a recorded message holds. Nothing, unless its shape is this format's own."""
        return []

    # Answering a program.

    @abstractmethod
    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        """The server's reply, holding those items in place of its own."""

    @abstractmethod
    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        """An ordinary reply that says the text, in the place of one that the guard has blocked."""

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        """The answer as server-sent events. A format that streams otherwise overrides `encoded`."""
        raise NotImplementedError

    def encoded(self, answer: Json, sent: Json) -> tuple[bytes, str]:
        """The answer as the program asked for it, whole or streamed, and its content type."""
        if sent.get("stream"):
            return "".join(self.events(answer, sent)).encode(), f"{STREAM}; charset=utf-8"
        return dump(answer).encode(), "application/json; charset=utf-8"


def error_body(message: str) -> str:
    """In a shape that every provider's client reads."""
    return dump({"type": "error", "error": {"type": "invalid_request_error", "message": message}, "message": message})


def without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}


def system_in(items: Sequence[Json]) -> str:
    return paragraphs(content_text(item.get("content")) for item in items if item.get("role") in SYSTEM_ROLES)


def system_rewritten(items: Sequence[Json], rewrite: Reword) -> list[Json]:
    return [text_rewritten(item, "content", rewrite) if item.get("role") in SYSTEM_ROLES else item for item in items]


def text_rewritten(holder: Json, key: str, rewrite: Reword) -> Json:
    """With the text or the parts under that key rewritten. A part that is emptied goes, since servers refuse it."""
    content = holder.get(key)
    if not isinstance(content, list):
        return holder | {key: rewrite(content)} if isinstance(content, str) else holder
    parts = (rewrite(it) if isinstance(it, str) else text_rewritten(as_object(it), "text", rewrite) for it in content)
    kept = [it for it in parts if str(it.get("text", it) if isinstance(it, dict) else it).strip()]
    return holder | {key: kept or ""}


def planted_among(items: Sequence[Json], text: str, part_type: str) -> list[Json]:
    """Into the last of the leading system messages, since some servers take only one."""
    count = next((index for index, item in enumerate(items) if item.get("role") not in SYSTEM_ROLES), len(items))
    if not count:
        return [{"role": "system", "content": text}, *items]
    last = items[count - 1]
    return [*items[: count - 1], last | {"content": extended(last.get("content"), text, part_type)}, *items[count:]]


def extended(content: object, text: str, part_type: str) -> object:
    if isinstance(content, list):
        return [*content, {"type": part_type, "text": text}]
    return paragraphs([as_text(content), text])


def _is_data(part: object) -> bool:
    return as_object(part).get("type") in _DATA_PARTS
