"""What a span says was said, in either convention, as steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gate.checks.exposure import values
from gate.core.json_values import Json, as_object, as_objects, as_text, load
from gate.core.trace import Step, StepKind
from gate.live.drift.spans import RecordedSpan
from gate.model.formats.base import SYSTEM_ROLES
from gate.model.formats.images import TEXT_TYPES
from gate.model.formats.langchain import as_chat
from gate.model.formats.reply import CallReader, MessagePart, Wordless, value_text
from gate.model.formats.transcript import parts_of, read_part, unread_key
from gate.telemetry import names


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
    step = CallReader().read(None, {"name": value_text(tool), "arguments": arguments}).step
    return step.model_copy(update={"call_id": value_text(id) or None})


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
    by_id = {value_text(call.get("id")) or index: call for index, call in enumerate(plain)}
    parts = [{"type": "text"} | each for each in contents if each.get("type") != "tool_use"]
    return message | {
        "content": message.get("content") or parts or message.get("content"),
        "tool_calls": [*by_id.values()],
    }


def _content(messages: list[Json], usual_role: str) -> Content:
    content = Content(is_whole=bool(messages))
    for message in map(as_chat, messages):
        role = as_text(message.get("role")).lower() or usual_role
        parts = _parts(message)
        text = "\n".join(value_text(part.value) for part in parts if part.kind is StepKind.SAY)
        if role in SYSTEM_ROLES:
            content.prompts.append(text)
            continue
        steps = [_step(part) for part in parts if part.kind in (StepKind.CALL, StepKind.RESULT)]
        has_media = any(part.kind is Wordless.MEDIA for part in parts)
        if text.strip() or (role == "user" and has_media):
            if role == "user":
                steps.append(Step(kind=StepKind.USER, text=text, has_media=has_media))
            else:
                steps.insert(0, Step(kind=StepKind.SAY, text=text))
        content.steps += steps
        # Some instrumentation keeps each message's shape, and leaves out what it says.
        is_hollow = any(part.value is None and part.kind in (StepKind.SAY, StepKind.RESULT) for part in parts)
        content.is_whole &= not is_hollow and (bool(parts) or role == "assistant")
        content.is_whole &= all(part.kind for part in parts) and not unread_key(message, parts)
    content.is_whole &= all(step.text != names.HIDDEN for step in content.steps)
    return content


def _parts(message: Json) -> list[MessagePart]:
    """OpenTelemetry's messages have `parts`. Any other is in the shape of an API's."""
    if "parts" in message:
        return [each for part in as_objects(message["parts"]) for each in read_part(part)]
    content = message.get("content")
    if content is not None and not as_objects(content):
        message = message | {"content": value_text(content)}
    call_id = message.get("tool_call_id") or message.get("id")
    return parts_of(message | {"tool_call_id": call_id, "tool_calls": as_objects(message.get("tool_calls"))})


def _step(part: MessagePart) -> Step:
    if part.kind is StepKind.CALL:
        return call_step(part.call_id, part.tool, part.value)
    texts = [value_text(each.get("text")) for each in as_objects(part.value) if each.get("type") in TEXT_TYPES]
    return part.result("\n".join(texts) if texts else value_text(part.value))
