"""Reads recorded messages into parts: those of logs, of a deployed agent's replies, and of spans.

Each wire format reads the parts that are its own. Here are OpenAI's chat messages, with the spellings that frameworks
and tracing conventions give them. What a missing or unknown part means is for each caller to say.
"""

import re

from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind
from gate.model.formats.images import TEXT_TYPES
from gate.model.formats.langchain import as_chat
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import MessagePart, Wordless, value_text

_CALL_TYPES = ("tool_call", "server_tool_call", "invalid_tool_call", "tool_call_chunk")
_RESULT_TYPES = ("tool", "tool_call_response", "server_tool_call_response", "server_tool_result")
_NAME_KEYS = ("name", "tool", "tool_name", "toolName")
_ARGUMENT_KEYS = ("arguments", "input", "args", "parameters", "server_tool_call")
_ANSWERED_KEYS = ("tool_call_id", "call_id", "tool_use_id")
# Pydantic AI writes `result` where OpenTelemetry's schema has `response`.
_RESPONSE_KEYS = ("response", "result", "server_tool_call_response")
_READERS = tuple(FORMATS[name] for name in ("messages", "responses", "gemini", "converse"))

# By a word in a part's type: `input_image`, `image_url`, `redacted_thinking`.
_WORDLESS = {
    **dict.fromkeys(("image", "audio", "video", "file", "document", "blob", "uri", "binary", "media"), Wordless.MEDIA),
    **dict.fromkeys(("reasoning", "thinking"), Wordless.UNSEEN),
}
_CALLS_KEY = lazy_re(r"(?i)(tool|function)s?[_-]?(call|invocation|use|request|result|response)s?")
_TEXT_KEY = lazy_re(r"(?i)(text|message|msg|value|body|output|response|answer|contents?|parts|blocks)")


class BadTranscript(ValueError):
    """The message names what is wrong with it."""


def parts_of(message: Json) -> list[MessagePart]:
    """Its content, and then the calls that it lists. A message may itself be a call or a result."""
    message = as_chat(message)
    entries = _as_list(message.get("tool_calls") or None)
    if legacy := message.get("function_call"):
        entries.append({"function": legacy})
    content = message.get("parts") or message.get("content", message.get("parts"))
    parts = [each for part in _as_list(content) for each in read_part(part)]
    # A tool's message may only carry results. Otherwise it is one, whatever the value in it looks like.
    has_results = any(part.kind is StepKind.RESULT and part.call_id for part in parts)
    is_wrapper = "role" in message and (bool(message.get("parts")) or (has_results and not message.get("tool_call_id")))
    if not is_wrapper and (role_of(message) in ("tool", "function") or not (message.get("role") or entries)):
        whole = read_part(message) if "type" in message or "role" in message else []
        if any(part.kind in (StepKind.RESULT, StepKind.CALL, Wordless.UNSEEN) for part in whole):
            return whole
    calls = [_call(as_object(entry)) for entry in entries]
    listed, tools = {(call.tool, call.call_id) for call in calls}, {call.tool for call in calls}

    def is_listed(part: MessagePart) -> bool:
        """LangChain gives a call both ways. Where either has no id, the tool's name decides."""
        return (
            not listed.isdisjoint({(part.tool, part.call_id), (part.tool, "")}) if part.call_id else part.tool in tools
        )

    return [*(part for part in parts if not (part.kind is StepKind.CALL and is_listed(part))), *calls]


def read_part(part: object) -> list[MessagePart]:
    """One part may be two things, such as a hosted tool's call with its result."""
    if isinstance(part, str):
        return [MessagePart(StepKind.SAY, part)]
    fields = as_object(part)
    kind, role = fields.get("type"), role_of(fields)
    if role in _RESULT_TYPES or (role == "function" and "role" in fields):
        call_id = fields.get("id") if role.endswith("_response") else _first(fields, *_ANSWERED_KEYS)
        response = next((value_text(fields[key]) for key in _RESPONSE_KEYS if key in fields), None)
        value, name = fields.get("content", fields.get("output", response)), as_text(fields.get("name"))
        return [MessagePart(StepKind.RESULT, value, name, value_text(call_id), fields.get("status") == "error")]
    if kind in _CALL_TYPES:
        return [_call(fields)]
    if kind in (*TEXT_TYPES, "refusal"):
        return [MessagePart(StepKind.SAY, _first(fields, "text", "content", "refusal"))]
    if kind == "non_standard":  # LangChain's wrapper for a provider's own part.
        return read_part(fields.get("value"))
    if own := next(filter(None, (api.recorded(fields) for api in _READERS)), None):
        return own
    words = re.split(r"[_-]", as_text(kind))
    return [MessagePart(next((_WORDLESS[word] for word in words if word in _WORDLESS), None), part)]


def role_of(message: Json) -> str:
    """LangChain and the Responses API give it as the type."""
    return as_text(message.get("role") or message.get("type")).strip().lower()


def result_text(value: object) -> str:
    """Logs often hold a result as the value that the tool returned."""
    parts = [as_object(part) for part in _as_list(value)]
    if all(part.get("type") in TEXT_TYPES and isinstance(part.get("text"), str) for part in parts):
        return "\n".join(part["text"] for part in parts)
    return value if isinstance(value, str) else dump(value)


def unread_key(message: Json, parts: list[MessagePart]) -> str | None:
    """A key that seems to hold calls, or all that the message says, in a shape that `parts_of` passes over."""
    if role_of(message) == "tool" and any(part.value is not None for part in parts):
        return None  # Some logs repeat the call beside its result.
    for key, value in message.items():
        is_calls = (
            _CALLS_KEY.fullmatch(key) and key not in ("tool_calls", "function_call") and not isinstance(value, int)
        )
        if value and (is_calls or (not parts and _TEXT_KEY.fullmatch(key))):
            return key
    return None


def _call(entry: Json) -> MessagePart:
    function = entry | as_object(entry.get("function") or entry.get("custom"))
    name, call_id = as_text(_first(function, *_NAME_KEYS)), value_text(_first(entry, "call_id", "id"))
    return MessagePart(StepKind.CALL, _first(function, *_ARGUMENT_KEYS), name, call_id)


def _first(fields: Json, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]
