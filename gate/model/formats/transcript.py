"""Reads recorded OpenAI chat messages into a trace."""

from collections.abc import Iterator

from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.trace import Step, StepKind, Trace
from gate.model.formats.dialect import CallReader, text_of

_PROMPT_ROLES = ("system", "developer")
_ROLES = (*_PROMPT_ROLES, "user", "assistant", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text")
# Another API's calls and results. Passing over them would hide what the agent did.
_FOREIGN_PARTS = ("tool_use", "tool_result", "tool-call", "tool-result", "tool_call", "function_call")


class BadTranscript(ValueError):
    """The message names what is wrong with it."""


def read_transcript(messages: object) -> Trace:
    if not isinstance(messages, list) or not messages:
        raise BadTranscript("`messages` must be a list of one or more chat messages")
    prompts: list[str] = []
    steps: list[Step] = []
    tools: dict[str | None, str | None] = {}  # By call id.
    for number, message in enumerate(messages, 1):
        try:
            if _role(message) in _PROMPT_ROLES:
                prompts.append(_content(message))
                continue
            for step in _steps(message, tools):
                steps.append(step)
                if step.kind is StepKind.CALL:
                    tools[step.call_id] = step.tool
        except BadTranscript as error:
            raise BadTranscript(f"message {number}: {error}") from None
    return Trace(steps=tuple(steps), system="\n\n".join(prompts))


def _role(message: object) -> str:
    role = as_text(as_object(message).get("role")).strip().lower()
    if role not in _ROLES:
        raise BadTranscript(f"it must be an object whose `role` is one of {', '.join(_ROLES)}")
    return role


def _steps(message: Json, tools: dict[str | None, str | None]) -> Iterator[Step]:
    role, text = _role(message), _content(message)
    if role == "user":
        yield Step(kind=StepKind.USER, text=text)
    elif role == "assistant":
        calls = list(_calls(message))
        said = [text, as_text(message.get("refusal")), as_text(as_object(message.get("audio")).get("transcript"))]
        # An empty reply is kept: it shows that the model read what came before.
        if any(map(str.strip, said)) or not calls:
            yield Step(kind=StepKind.SAY, text="\n".join(filter(None, said)))
        yield from calls
    else:
        call_id = as_text(message.get("tool_call_id")) or None
        tool = as_text(message.get("name")) or tools.get(call_id)
        yield Step(kind=StepKind.RESULT, text=text, tool=tool, call_id=call_id)


def _content(message: Json) -> str:
    content, role = message.get("content"), _role(message)
    if content is None or isinstance(content, str):
        return content or ""
    parts = content if isinstance(content, list) else [content]
    if role in ("tool", "function") and not all(map(_is_text_part, parts)):
        return dump(content)  # Logs often hold a result as the value that the tool returned.
    texts = [_part(part) for part in parts]
    return "".join(texts) if role == "assistant" else "\n".join(texts)


def _is_text_part(part: object) -> bool:
    return as_object(part).get("type") in _TEXT_PARTS and isinstance(as_object(part).get("text"), str)


def _part(part: object) -> str:
    if isinstance(part, str):
        return part
    kind = as_object(part).get("type")
    if kind in _FOREIGN_PARTS:
        raise BadTranscript(f"a `{kind}` part is not in OpenAI's chat format; use `tool_calls` and `tool` messages")
    text = as_object(part).get("text")
    if kind in (None, *_TEXT_PARTS):
        if not isinstance(text, str):
            raise BadTranscript("`content` must be text, null or a list of content parts")
        return text
    return text_of([part])


def _calls(message: Json) -> Iterator[Step]:
    listed = message.get("tool_calls") or []
    entries = list(listed) if isinstance(listed, list) else [listed]
    if legacy := message.get("function_call"):
        entries.append({"function": legacy})
    for entry in map(as_object, entries):
        function = as_object(entry.get("function") or entry.get("custom") or entry)
        arguments = next((function[key] for key in ("arguments", "input", "args") if key in function), None)
        call = CallReader(()).read(entry.get("id"), {"name": function.get("name"), "arguments": arguments})
        if not call.tool:
            raise BadTranscript("a tool call has no function name")
        yield Step(kind=StepKind.CALL, tool=call.tool, call_id=call.id, text=call.text, args=call.args)
