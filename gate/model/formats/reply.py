"""A model's reply in the gate's own terms, whichever format it came in."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from gate.core.json_values import Json, as_object, as_text, dump, load, well_formed
from gate.core.trace import Step, StepKind
from gate.core.usage import Charge, Usage
from gate.model.faults import FaultKind, ModelError

_MAX_MODEL_NAME = 200
_MAX_ECHOED_ARGUMENTS = 1 << 20  # OpenAI refuses a history that holds longer ones.


@dataclass(frozen=True)
class ToolCall:
    id: str
    tool: str
    text: str  # The arguments as sent.
    args: Json | None  # None when they are no JSON object.
    echo: Json  # The name and arguments, in a form that a server accepts back.

    @property
    def step(self) -> Step:
        return Step(kind=StepKind.CALL, tool=self.tool, call_id=self.id, text=self.text, args=self.args)


class CallReader:
    """Reads one conversation's tool calls, however malformed, and gives each an id of its own."""

    def __init__(self, tools: Collection[str] = (), history: Iterable[Step] = ()) -> None:
        self._tools = tools
        self._ids = {step.call_id for step in history if step.call_id}

    def read(self, call_id: object, function: Json) -> ToolCall:
        name, text = as_text(function.get("name")), value_text(function.get("arguments"))
        parsed = load(text)
        args = parsed if isinstance(parsed, dict) else None
        echo = {
            "name": name if name in self._tools else tool_name(name) or "_",
            "arguments": text if args is not None and len(text) <= _MAX_ECHOED_ARGUMENTS else "{}",
        }
        # Some servers send no text at all for a tool without parameters.
        return ToolCall(self._unique(as_text(call_id)), name, text, args if text.strip() else {}, echo)

    def _unique(self, call_id: str) -> str:
        number = len(self._ids)
        while not call_id or call_id in self._ids:
            number += 1
            call_id = f"call{number:05}"  # Not random, so that the same conversation gives the same request.
        self._ids.add(call_id)
        return call_id


class Wordless(Enum):
    """A part of a message that is known, and that gives the checks nothing to read."""

    MEDIA = auto()
    UNSEEN = auto()  # No user sees it: reasoning that the server keeps apart, a mark for the cache.


@dataclass(frozen=True)
class MessagePart:
    """A piece of a recorded message."""

    kind: StepKind | Wordless | None  # SAY for text, whoever wrote it. None for anything unknown.
    value: object  # The text, the arguments or the result, and None if that was left out. Otherwise the part itself.
    tool: str = ""
    call_id: str = ""
    is_error: bool = False

    @classmethod
    def of_call(cls, call_id: object, function: Json) -> "MessagePart":
        """From what `CallReader.read` takes."""
        return cls(StepKind.CALL, function.get("arguments"), as_text(function.get("name")), value_text(call_id))

    @classmethod
    def of_attachment(cls, part: Json, text: str) -> list["MessagePart"]:
        """A document's text is data, as a result is, and not the user's own words."""
        return [*([cls(StepKind.RESULT, text, "document")] if text else []), cls(Wordless.MEDIA, part)]

    def call(self, calls: CallReader) -> ToolCall:
        return calls.read(self.call_id, {"name": self.tool, "arguments": self.value})

    def result(self, text: str) -> Step:
        tool, call_id = self.tool or None, self.call_id or None
        return Step(kind=StepKind.RESULT, tool=tool, call_id=call_id, text=text, is_error=self.is_error)


class Stop(Enum):
    DONE = auto()
    CUT = auto()
    FILTERED = auto()
    FAILED = auto()


# Gateways pass one provider's words on in another's format.
_STOPS = {
    Stop.CUT: "length|model_length|max_tokens|model_context_window_exceeded",
    Stop.FILTERED: "content_filter(ed)?|sensitive|refusal|guardrail_intervened|blocklist|spii|model_armor"
    "|(image_)?(safety|recitation|prohibited_content)",
    Stop.FAILED: "error|abort|network_error|insufficient_system_resource|schema_enforcement_failed"
    "|function_call_filter|malformed_.*",
}


def stop_of(reason: object, otherwise: Stop = Stop.DONE) -> Stop:
    word = as_text(reason).partition(":")[0].lower()  # Gemini adds a detail: `content_filter: PROHIBITED_CONTENT`.
    return next((stop for stop, words in _STOPS.items() if re.fullmatch(words, word)), otherwise)


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...]
    stop: Stop
    items: tuple[Json, ...]  # To add to the history, with unknown fields intact.


def require_usable(reply: Reply, *, has_token_cap: bool) -> None:
    is_empty = not reply.calls and not reply.text.strip()
    if reply.stop is Stop.FILTERED:
        raise ModelError(FaultKind.FILTER, "The provider's content filter stopped the reply.")
    if reply.stop is Stop.FAILED:
        raise ModelError(FaultKind.REQUEST, "The server did not finish the reply.")
    # Under the user's own cap, a cut reply is what the agent's users would get.
    if reply.stop is Stop.CUT and (is_empty or not has_token_cap):
        problem = "The reply was cut short by a token limit, which hidden reasoning also counts against."
        raise ModelError(FaultKind.AGENT, f"{problem} Set a higher cap in `params`, or enlarge the server's context.")
    if is_empty:
        raise ModelError(FaultKind.AGENT, "The model's reply was empty.")


def not_a_reply(lacks: str) -> ModelError:
    return ModelError(FaultKind.REQUEST, f"The server's reply has no {lacks}. Check the model's `api` and address.")


def usage_of(body: Json, input_key: str, output_key: str, key: str = "usage") -> Usage:
    usage = as_object(body.get(key))
    details = as_object(usage.get(f"{input_key}_details"))
    read, written = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
    # Anthropic counts cached input apart. The other APIs, and gateways that imitate them, count it within the input.
    total = count(usage, input_key) + (read + written if input_key == "input_tokens" and not details else 0)
    cached = read or count(details, "cached_tokens") or count(usage, "prompt_cache_hit_tokens")
    # Gemini and Grok count thinking only in the sum, and bill it as output.
    rest = count(usage, "total_tokens") - total if total and not (read or written) else 0
    output = max(count(usage, output_key), rest)
    return charged(body.get("model"), total, output, cached, written or count(details, "cache_write_tokens"))


def charged(model: object, total: int, output: int, cached: int, written: int = 0) -> Usage:
    """One call. `total` is all of its input, with what was read from a cache or written to one."""
    charge = Charge(
        answered=well_formed(as_text(model)[:_MAX_MODEL_NAME]),
        input_tokens=total,
        cached_tokens=min(total, cached),
        cache_write_tokens=min(max(total - cached, 0), written),
        output_tokens=output,
    )
    return Usage(calls=1, input_tokens=total, output_tokens=output, charges=(charge,))


def count(usage: Json, key: str) -> int:
    value = usage.get(key)
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e12 else 0


def tool_name(text: str) -> str:
    """The text as a name that servers accept for a tool."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", text)[:64]


def text_of(content: object) -> str:
    """What the user would see of a message's content: a string, or parts among which may be hidden reasoning."""
    if not isinstance(content, list):
        return as_text(content)
    parts = [part for part in map(as_object, content) if part.get("type") in ("text", "output_text", "refusal")]
    return "".join(as_text(part.get("text") or part.get("refusal")) for part in parts)


def content_text(content: object) -> str:
    """The text of what a program sent: a string, or parts."""
    if not isinstance(content, list):
        return as_text(content)
    return paragraphs(part if isinstance(part, str) else as_text(as_object(part).get("text")) for part in content)


def value_text(value: object) -> str:
    """Text as it is, nothing for None, and any other value as JSON."""
    return value if isinstance(value, str) else "" if value is None else dump(value)


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
