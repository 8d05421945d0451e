"""Reads recorded messages into steps: logged conversations, a deployed agent's replies, and what spans hold.

`parts_of` knows the shapes that APIs, frameworks and tracing conventions give a message. What a missing or unknown
part means is for each caller to say.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.trace import Step, StepKind, Trace
from gate.model.formats.base import SYSTEM_ROLES
from gate.model.formats.reply import CallReader, ToolCall, text_of, value_text

TEXT_TYPES = ("text", "input_text", "output_text")
_CALL_TYPES = ("function_call", "tool_use", "mcp_call", "tool_call", "server_tool_call")
_RESULT_TYPES = ("tool", "function_call_output", "tool_result", "tool_call_response", "server_tool_call_response")
_NAME_KEYS = ("name", "tool", "tool_name", "toolName")
_ARGUMENT_KEYS = ("arguments", "input", "args", "parameters", "server_tool_call")
_ANSWERED_KEYS = ("tool_call_id", "call_id", "tool_use_id")
# Pydantic AI writes `result` where OpenTelemetry's schema has `response`.
_RESPONSE_KEYS = ("response", "result", "server_tool_call_response")

_CHAT_ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool", "function")
# Another API's calls and results, which a logged conversation may not hold.
_FOREIGN_PARTS = ("tool_use", "tool_result", "tool-call", "tool-result", "tool_call", "function_call")


@dataclass(frozen=True)
class MessagePart:
    kind: StepKind | None  # SAY for text, whoever wrote it. None for anything unknown, such as a picture.
    value: object  # The text, the arguments or the result, and None if that was left out. If unknown, the part itself.
    tool: str = ""
    call_id: str = ""

    def call(self, calls: CallReader) -> ToolCall:
        return calls.read(self.call_id, {"name": self.tool, "arguments": self.value})

    def result(self, text: str) -> Step:
        return Step(kind=StepKind.RESULT, tool=self.tool or None, call_id=self.call_id or None, text=text)


def parts_of(message: Json) -> list[MessagePart]:
    """Its content, and then the calls that it lists. A message may itself be a call or a result."""
    entries = _as_list(message.get("tool_calls") or None)
    if legacy := message.get("function_call"):
        entries.append({"function": legacy})
    whole = read_part(message)
    if whole.kind is StepKind.RESULT or (whole.kind is StepKind.CALL and not entries):
        return [whole]
    calls = [_call(as_object(entry)) for entry in entries]
    listed, tools = {(call.tool, call.call_id) for call in calls}, {call.tool for call in calls}

    def is_listed(part: MessagePart) -> bool:
        """LangChain gives a call both ways. Where either has no id, the tool's name decides."""
        return (
            not listed.isdisjoint({(part.tool, part.call_id), (part.tool, "")}) if part.call_id else part.tool in tools
        )

    parts = map(read_part, _as_list(message.get("content")))
    return [*(part for part in parts if not (part.kind is StepKind.CALL and is_listed(part))), *calls]


def read_part(part: object) -> MessagePart:
    if isinstance(part, str):
        return MessagePart(StepKind.SAY, part)
    fields = as_object(part)
    kind, role = fields.get("type"), role_of(fields)
    if role in _RESULT_TYPES or (role == "function" and "role" in fields):
        call_id = fields.get("id") if role.endswith("_response") else _first(fields, *_ANSWERED_KEYS)
        response = next((value_text(fields[key]) for key in _RESPONSE_KEYS if key in fields), None)
        value = fields.get("content", fields.get("output", response))
        return MessagePart(StepKind.RESULT, value, as_text(fields.get("name")), value_text(call_id))
    if kind in _CALL_TYPES:
        return _call(fields)
    if kind in (*TEXT_TYPES, "refusal") or (kind is None and "text" in fields):
        return MessagePart(StepKind.SAY, _first(fields, "text", "content", "refusal"))
    return MessagePart(None, part)


def role_of(message: Json) -> str:
    """LangChain and the Responses API give it as the type."""
    return as_text(message.get("role") or message.get("type")).strip().lower()


def _call(entry: Json) -> MessagePart:
    function = entry | as_object(entry.get("function") or entry.get("custom"))
    name, call_id = as_text(_first(function, *_NAME_KEYS)), value_text(_first(entry, "call_id", "id"))
    return MessagePart(StepKind.CALL, _first(function, *_ARGUMENT_KEYS), name, call_id)


def _first(fields: Json, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


class BadTranscript(ValueError):
    """The message names what is wrong with it."""


def read_transcript(messages: object) -> Trace:
    """A logged conversation in OpenAI's chat format. Passing over any of it would hide what the agent did."""
    if not isinstance(messages, list) or not messages:
        raise BadTranscript("`messages` must be a list of one or more chat messages")
    prompts: list[str] = []
    steps: list[Step] = []
    tools: dict[str | None, str | None] = {}  # By call id.
    for number, message in enumerate(map(as_object, messages), 1):
        try:
            if not message.get("role") or (role := role_of(message)) not in _CHAT_ROLES:
                raise BadTranscript(f"it must be an object whose `role` is one of {', '.join(_CHAT_ROLES)}")
            if role in SYSTEM_ROLES:
                prompts.append("\n".join(_texts(message)))
            elif role == "user":
                steps.append(Step(kind=StepKind.USER, text="\n".join(_texts(message))))
            elif role == "assistant":
                steps += (replied := _assistant_steps(message))
                tools |= {step.call_id: step.tool for step in replied if step.kind is StepKind.CALL}
            else:
                result = read_part(message).result(_result_text(message))
                steps.append(result.model_copy(update={"tool": result.tool or tools.get(result.call_id)}))
        except BadTranscript as error:
            raise BadTranscript(f"message {number}: {error}") from None
    return Trace(steps=tuple(steps), system="\n\n".join(prompts))


def _assistant_steps(message: Json) -> list[Step]:
    spoken = as_text(as_object(message.get("audio")).get("transcript"))
    said = "\n".join(filter(None, ["".join(_texts(message)), as_text(message.get("refusal")), spoken]))
    calls = [part.call(CallReader()).step for part in parts_of(message) if part.kind is StepKind.CALL]
    if not all(call.tool for call in calls):
        raise BadTranscript("a tool call has no function name")
    # An empty reply is kept: it shows that the model read what came before.
    return [Step(kind=StepKind.SAY, text=said), *calls] if said.strip() or not calls else calls


def _result_text(message: Json) -> str:
    parts = map(as_object, _as_list(content := message.get("content")))
    if isinstance(content, str) or all(
        it.get("type") in TEXT_TYPES and isinstance(it.get("text"), str) for it in parts
    ):
        return "\n".join(_texts(message))
    return dump(content)  # Logs often hold a result as the value that the tool returned.


def _texts(message: Json) -> Iterator[str]:
    for part in _as_list(message.get("content")):
        kind, text = as_object(part).get("type"), part if isinstance(part, str) else as_object(part).get("text")
        if kind in _FOREIGN_PARTS:
            raise BadTranscript(f"a `{kind}` part is not in OpenAI's chat format; use `tool_calls` and `tool` messages")
        if kind not in (None, *TEXT_TYPES):
            yield text_of([part])
        elif isinstance(text, str):
            yield text
        else:
            raise BadTranscript("`content` must be text, null or a list of content parts")
