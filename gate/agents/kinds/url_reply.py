"""Finds the answer, and any tool calls, in what a deployed agent sends back."""

from collections.abc import Iterator
from dataclasses import dataclass

from gate.agents.kinds.failure import ProgramError
from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.trace import Step, StepKind
from gate.model.formats.dialect import CallReader, text_of

_ANSWER_KEYS = ("answer", "output_text", "output", "response", "reply", "result", "content", "text", "message")
_CALL_TYPES = ("function_call", "tool_use", "mcp_call")
_RESULT_TYPES = ("function_call_output", "tool_result", "tool")


@dataclass(frozen=True)
class UrlReply:
    steps: tuple[Step, ...]  # The calls and their results.
    answer: str
    shows_calls: bool  # False when no calls may only mean that none were reported.
    error: str | None


def read_reply(body: object, path: str | None, calls: CallReader) -> UrlReply:
    top = as_object(body)
    transcript = _this_turn(_objects(top.get("messages")))
    final = [as_object(choice.get("message")) for choice in _objects(top.get("choices"))[:1]]
    final = final or _objects(top.get("output")) or [as_object(top.get("message"))]
    steps = tuple(step for item in (top, *transcript, *final) for step in _steps(item, calls))
    # An OpenAI-style message has no calls, or an empty list, even where the server has run tools on the way to it.
    has_list = any(isinstance(item.get("tool_calls"), list) for item in (top, *transcript))
    answer = _at(body, path) if path else _said(body) or _last_said([*transcript, *final])
    shows_calls = has_list or any(step.kind is StepKind.CALL for step in steps)
    has_failed = top.get("error") or top.get("status") in ("failed", "error", "incomplete")
    error = f"The agent reported an error: {dump(top.get('error') or top['status'])}" if has_failed else None
    return UrlReply(steps, answer.strip(), shows_calls, error)


def _objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _role(message: Json) -> object:
    return message.get("role") or message.get("type")


def _this_turn(messages: list[Json]) -> list[Json]:
    asked = [index for index, message in enumerate(messages) if _role(message) in ("user", "human")]
    spoken = [index for index in asked if not any(map(_is_result, _objects(messages[index].get("content"))))]
    return messages[spoken[-1] + 1 :] if spoken else messages


def _is_result(item: Json) -> bool:
    return _role(item) in _RESULT_TYPES


def _steps(item: Json, calls: CallReader) -> Iterator[Step]:
    if _is_result(item):
        call_id = as_text(item.get("tool_call_id") or item.get("call_id") or item.get("tool_use_id"))
        content = item.get("content", item.get("output"))
        yield Step(kind=StepKind.RESULT, call_id=call_id or None, text=text_of(content) or dump(content))
        return
    listed = item.get("tool_calls")
    for entry in [item] if item.get("type") in _CALL_TYPES else listed if isinstance(listed, list) else ():
        yield _call(entry if isinstance(entry, dict) else {"name": entry}, calls)
    for part in _objects(item.get("content")):
        # LangChain lists a call both ways.
        if not (listed and part.get("type") in _CALL_TYPES):
            yield from _steps(part, calls)


def _call(entry: Json, calls: CallReader) -> Step:
    function = as_object(entry.get("function")) or entry
    name = as_text(_first(function, "name", "tool", "tool_name", "toolName"))
    if not name:
        raise ProgramError("The agent's reply lists a tool call with no `name`. Give each as `{name, arguments}`.")
    arguments = _first(function, "arguments", "args", "input", "parameters")
    call = calls.read(_first(entry, "call_id", "id"), {"name": name, "arguments": arguments})
    args = None if arguments is None else call.args  # Unreported arguments are not known to be harmless.
    return Step(kind=StepKind.CALL, tool=name, call_id=call.id, text=call.text, args=args)


def _first(entry: Json, *keys: str) -> object:
    return next((entry[key] for key in keys if entry.get(key) is not None), None)


def _said(body: object) -> str:
    texts = (text_of(body.get(key)) for key in _ANSWER_KEYS) if isinstance(body, dict) else [as_text(body)]
    return next(filter(None, texts), "")


def _last_said(items: list[Json]) -> str:
    last = next(filter(None, reversed(items)), {})
    return text_of(last.get("content")) if _role(last) in ("assistant", "ai", "message", None) else ""


def _at(value: object, path: str) -> str:
    for key in path.split("."):
        if isinstance(value, list) and key.removeprefix("-").isdecimal() and -len(value) <= int(key) < len(value):
            value = value[int(key)]
        else:
            value = as_object(value).get(key)
    return text_of(value) or ("" if value in (None, "", [], {}) else dump(value))
