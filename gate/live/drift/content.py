"""What a span says was said, in either convention, as steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gate.checks.exposure import values
from gate.core.json_values import Json, as_object, as_objects, as_text, dump, load
from gate.core.trace import Step, StepKind
from gate.live.drift.span import RecordedSpan
from gate.telemetry import names

_PROMPT_ROLES = ("system", "developer")
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_CALL_PARTS = ("tool_call", "server_tool_call", "tool_use")
_RESULT_PARTS = ("tool_call_response", "server_tool_call_response")
_MEDIA_PARTS = ("blob", "file", "uri", "image", "audio")


@dataclass
class Content:
    steps: list[Step] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    is_whole: bool = True  # False when any of it was left out, hidden or cut short.


def heard(span: RecordedSpan) -> Content:
    """The history that a model was given."""
    events = [body | {"role": role} for name, body in span.events if (role := names.MESSAGE_EVENTS.get(name))]
    content = _content(_messages(span, names.INPUT, names.FLAT_INPUT) or events, "user")
    system = span.attributes.get(names.SYSTEM)
    parts = as_objects(structured(system))
    content.prompts[:0] = filter(None, [as_text(part.get("content")) for part in parts] or [as_text(system)])
    return content


def said(span: RecordedSpan) -> Content:
    """Its reply. Of several choices, the first."""
    choices = [as_object(structured(body.get("message"))) for name, body in span.events if name == names.CHOICE_EVENT]
    messages = _messages(span, names.OUTPUT, names.FLAT_OUTPUT) or choices[:1]
    are_choices = len(messages) > 1 and all(each.get("finish_reason") in ("stop", "length") for each in messages)
    return _content(messages[:1] if are_choices else messages, "assistant")


def tool_texts(span: RecordedSpan) -> Iterator[str]:
    yield from values(structured(span.attributes.get(names.TOOL_DEFINITIONS)))
    for tool in flat_list(span.attributes, names.FLAT_TOOLS):
        yield from values(structured(tool.get("tool.json_schema")))


def structured(value: Any) -> Any:
    """On a span, a structure may be a JSON string."""
    return load(value) if isinstance(value, str) else value


def text_of(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else dump(value)


def flat_list(attributes: Json, prefix: str) -> list[Json]:
    """The items under `PREFIX.N.`, in order of number: as text, 10 would come before 2."""
    items: dict[int, Json] = {}
    for key, value in attributes.items():
        if key.startswith(f"{prefix}."):
            index, _, rest = key[len(prefix) + 1 :].partition(".")
            if index.isdecimal() and len(index) < 10:
                items.setdefault(int(index), {})[rest] = value
    return [items[index] for index in sorted(items)]


def call_step(id: object, tool: object, arguments: object) -> Step:
    text = text_of(arguments)
    args = load(text) if text.strip() else {}
    parsed = args if isinstance(args, dict) else None
    return Step(kind=StepKind.CALL, tool=text_of(tool), call_id=text_of(id) or None, text=text, args=parsed)


def _messages(span: RecordedSpan, key: str, flat_keys: tuple[str, ...]) -> list[Json]:
    if whole := as_objects(structured(span.attributes.get(key))):
        return whole
    flat = next(filter(None, (flat_list(span.attributes, prefix) for prefix in flat_keys)), [])
    return [_unflattened(_without(message, "message.")) for message in flat]


def _without(item: Json, prefix: str) -> Json:
    return {key.removeprefix(prefix): value for key, value in item.items()}


def _unflattened(message: Json) -> Json:
    contents = [_without(each, "message_content.") for each in flat_list(message, "contents")]
    calls = [*flat_list(message, "tool_calls"), *(each for each in contents if each.get("type") == "tool_use")]
    if "function_call_name" in message:
        calls.append({"name": message["function_call_name"], "arguments": message.get("function_call_arguments_json")})
    plain = [_without(_without(call, "tool_call."), "function.") for call in calls]
    # A call, or the text, may be there twice: in the contents and beside them.
    by_id = {text_of(call.get("id")) or index: call for index, call in enumerate(plain)}
    parts = [{"type": "text"} | each for each in contents if each.get("type") != "tool_use"]
    return message | {
        "content": message.get("content") or parts or message.get("content"),
        "tool_calls": [*by_id.values()],
    }


def _content(messages: list[Json], usual_role: str) -> Content:
    content = Content(is_whole=bool(messages))
    for message in messages:
        role = as_text(message.get("role")).lower() or usual_role
        parts = _parts(message, role)
        texts = [part.get("content", part.get("text")) for part in parts if part.get("type") in _TEXT_PARTS]
        text = "\n".join(map(text_of, texts))
        if role in _PROMPT_ROLES:
            content.prompts.append(text)
            continue
        steps = [step for part in parts if (step := _step(part))]
        if text.strip() or (role == "user" and any(part.get("type") in _MEDIA_PARTS for part in parts)):
            is_user = role in ("user", "human")
            steps.insert(len(steps) if is_user else 0, Step(kind=StepKind.USER if is_user else StepKind.SAY, text=text))
        content.steps += steps
        # Some instrumentation keeps each message's shape, and leaves out what it says.
        is_hollow = None in texts or any(part.get("type") in _RESULT_PARTS and _result(part) is None for part in parts)
        content.is_whole &= not is_hollow and (bool(parts) or role == "assistant")
    content.is_whole &= all(step.text != names.HIDDEN for step in content.steps)
    return content


def _parts(message: Json, role: str) -> list[Json]:
    """A message with no `parts` is in the shape of OpenAI's."""
    if "parts" in message:
        return as_objects(message["parts"])
    content = message.get("content")
    if role in ("tool", "function"):
        texts = [text_of(part.get("text")) for part in as_objects(content) if part.get("type") in _TEXT_PARTS]
        own = {"id": message.get("tool_call_id") or message.get("id"), "name": message.get("name")}
        result = {} if content is None else {"response": "\n".join(texts) if texts else content}
        return [{"type": "tool_call_response", **own, **result}]
    parts = as_objects(content) or ([] if content is None else [{"type": "text", "content": content}])
    calls = as_objects(message.get("tool_calls"))
    return [*parts, *(call | as_object(call.get("function")) | {"type": "tool_call"} for call in calls)]


def _step(part: Json) -> Step | None:
    if part.get("type") in _CALL_PARTS:
        arguments = next((part[key] for key in ("arguments", "input", "server_tool_call") if key in part), None)
        return call_step(part.get("id"), part.get("name"), arguments)
    if part.get("type") in _RESULT_PARTS:
        call_id, tool = text_of(part.get("id")) or None, as_text(part.get("name")) or None
        return Step(kind=StepKind.RESULT, call_id=call_id, tool=tool, text=_result(part) or "")
    return None


def _result(part: Json) -> str | None:
    """None when it was left out. Pydantic AI writes `result` where the schema has `response`."""
    keys = ("response", "result", "server_tool_call_response")
    return next((text_of(part[key]) for key in keys if key in part), None)
