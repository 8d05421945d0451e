"""Reads a case's `history`: the chat messages that come before its input."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from gate.core.errors import Problem, quoted, suggest
from gate.core.frozen import OneOrMany, Section, Text, Word
from gate.core.json_values import as_object, dump, load, well_formed
from gate.core.trace import Step, StepKind
from gate.model.formats.base import SYSTEM_ROLES
from gate.model.formats.images import TEXT_TYPES
from gate.model.formats.reply import CallReader, tool_name, value_text
from gate.spec.readers.node import Node
from gate.spec.suite_format import with_all_digits

# What a message pasted from a log may also have. None of it is sent to the model.
_LOGGED_KEYS = ("id", "annotations", "refusal", "reasoning", "reasoning_content", "provider_specific_fields")


def _arguments_text(value: object) -> str:
    text = value_text(with_all_digits(value)).strip() or "{}"
    if not isinstance(load(text), dict):
        remedy = 'Write a mapping such as `{id: B20}`, or JSON in quotes: `\'{"id": "B20"}\'`.'
        raise Problem(f"the arguments {quoted(text)} are not a JSON object", remedy)
    return text


def _text_of_parts(content: object) -> object:
    if not isinstance(content, list):
        return content
    texts = [part if isinstance(part, str) else part["text"] for part in content if _is_text_part(part)]
    if len(texts) < len(content):
        raise Problem("a part of this message is not text", "Write each part as `{type: text, text: ...}`.")
    return "\n".join(texts)


def _is_text_part(part: object) -> bool:
    fields = as_object(part)
    return isinstance(part, str) or (fields.get("type") in TEXT_TYPES and isinstance(fields.get("text"), str))


class CalledFunction(Section):
    name: Word
    arguments: Annotated[str, BeforeValidator(_arguments_text)] = "{}"

    @field_validator("name")
    @classmethod
    def _can_be_sent(cls, name: str) -> str:
        if tool_name(name) != name:
            raise Problem(f"{quoted(name)} cannot be a tool's name", "Use at most 64 letters, digits, `_` and `-`.")
        return name


class HistoryCall(Section):
    id: Word
    type: Literal["function"] = "function"
    function: CalledFunction
    index: int | None = None


class HistoryMessage(Section):
    role: Literal["user", "assistant", "tool"]
    content: Annotated[Text, BeforeValidator(_text_of_parts)] = ""
    name: Text | None = None
    tool_calls: OneOrMany[HistoryCall] = ()
    tool_call_id: Word | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_logged(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise Problem("an item of `history` is not a message", "Write it like `{role: user, content: Hello}`.")
        if value.get("role") in SYSTEM_ROLES:
            raise Problem(
                f"`history` cannot hold a `{value['role']}` message", "Remove it. The agent's prompt is used."
            )
        message = {key: item for key, item in value.items() if item is not None and key not in _LOGGED_KEYS}
        content = message.get("content")
        is_parts = (
            isinstance(content, list) and content and all(isinstance(it, dict) and _is_text_part(it) for it in content)
        )
        if message.get("role") == "tool" and isinstance(content, dict | list) and not is_parts:
            message["content"] = dump(with_all_digits(content))
        return message

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        if self.tool_calls and self.role != "assistant":
            raise Problem("only an `assistant` message has `tool_calls`", "Move them to a message of their own.")
        if self.role == "tool" and not self.tool_call_id:
            raise Problem("a `tool` message has no `tool_call_id`", "Give it the `id` of the call that it answers.")
        if self.role != "tool" and self.tool_call_id:
            raise Problem("only a `tool` message has `tool_call_id`", "Change its `role`, or remove the key.")
        if self.role != "tool" and not (self.content.strip() or self.tool_calls):
            raise Problem(f"this `{self.role}` message is empty", "Give it `content`, or remove it.")
        return self


def read_history(node: Node) -> tuple[Step, ...]:
    """Each call has its result, and an id of its own: logs use ids again, which some servers refuse."""
    items = node.each()
    messages = [message for item in items if (message := item.parse(HistoryMessage))]
    if len(messages) < len(items):
        return ()
    steps: list[Step] = []
    calls = CallReader()
    waiting: dict[str, tuple[Step, Node]] = {}  # By the id as written.
    for message, at in zip(messages, items, strict=True):
        text = well_formed(message.content)
        if message.tool_call_id in waiting:
            call, _ = waiting.pop(message.tool_call_id)
            steps.append(Step(kind=StepKind.RESULT, tool=call.tool, call_id=call.call_id, text=text))
        elif message.tool_call_id:
            remedy = suggest(message.tool_call_id, waiting, "Put it right after the message with that call.")
            at["tool_call_id"].report(f"no call {quoted(message.tool_call_id)} is waiting for this result", remedy)
        else:
            _report_unanswered(waiting)
            if text.strip():
                steps.append(Step(kind=StepKind.USER if message.role == "user" else StepKind.SAY, text=text))
        for entry, place in zip(message.tool_calls, at["tool_calls"].each(), strict=True):
            if entry.id in waiting:
                place["id"].report(f"two calls of one message have the id {quoted(entry.id)}", "Give each its own.")
            steps.append(calls.read(entry.id, entry.function.model_dump()).step)
            waiting[entry.id] = steps[-1], place
    _report_unanswered(waiting)
    return tuple(steps)


def _report_unanswered(waiting: dict[str, tuple[Step, Node]]) -> None:
    for written, (_, place) in waiting.items():
        remedy = "Follow its message with one that has `role: tool`, this `tool_call_id` and the result as `content`."
        place.report(f"the call {quoted(written)} has no result", remedy)
    waiting.clear()
