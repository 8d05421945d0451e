"""A logged conversation as a trace. Passing over any of it would hide what the agent did, so that is an error."""

from collections.abc import Iterator
from itertools import count, groupby

from gate.core.errors import quoted
from gate.core.json_values import Json, as_object, as_objects, as_text, walk
from gate.core.trace import Step, StepKind, Trace
from gate.model.faults import ModelError
from gate.model.formats.base import SYSTEM_ROLES
from gate.model.formats.langchain import as_chat
from gate.model.formats.markup import settled
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader, MessagePart, Wordless
from gate.model.formats.transcript import BadTranscript, parts_of, result_text, role_of, unread_key

_ROLES = (*SYSTEM_ROLES, "user", "assistant", "model", "tool", "function")
_PROMPT_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_TOOL_KEYS = ("tools", "toolConfig", "functions")


def messages_in(record: Json) -> list[object]:
    """Under the key that any API has for them, and then the reply, where a log keeps that beside the request."""
    messages = next((record[api.history_key] for api in FORMATS.values() if record.get(api.history_key)), None)
    output = record.get("output") if "messages" not in record else None
    if isinstance(messages, str) and as_objects(output):
        messages = [FORMATS["responses"].user_item(messages)]
    if not isinstance(messages, list) or not messages:
        raise BadTranscript("`messages` must be a list of one or more chat messages")
    if isinstance(output, list):
        return [*messages, *output]
    is_answered = role_of(as_chat(as_object(messages[-1]))) in ("assistant", "model")
    return messages if is_answered else [*messages, *_reply_items(as_object(record.get("response")))]


def _reply_items(body: Json) -> tuple[Json, ...]:
    for api in FORMATS.values() if body else ():
        try:
            if items := api.read(body, CallReader()).items:
                return items
        except ModelError:
            continue
    return ()


def read_log(record: Json) -> Trace:
    """One line of a log, with its prompt and its tools. Raises `BadTranscript`."""
    log = _Log()
    for key in (key for key in _PROMPT_KEYS if record.get(key)):
        parts = parts_of({"content": as_object(record[key]).get("parts", record[key])})
        log.prompts += [as_text(part.value) for part in parts if part.kind is StepKind.SAY]
    for number, message in enumerate(messages_in(record), 1):
        try:
            log.add(as_chat(as_object(message)))
        except BadTranscript as error:
            raise BadTranscript(f"message {number}: {error}") from None
    leaves = (value for _, value in walk([record.get(key) for key in _TOOL_KEYS]))
    tools = tuple(str(value) for value in leaves if not isinstance(value, dict | list | None))
    trace = Trace(steps=tuple(log.steps), system="\n\n".join(log.prompts), tool_texts=tools)
    return settled(trace, lists_tools=bool(tools))


class _Log:
    def __init__(self) -> None:
        self.prompts: list[str] = []
        self.steps: list[Step] = []
        self._tools: dict[str | None, str | None] = {}  # By call id.
        self._waiting: list[Step] = []  # The last reply's calls that have no result yet.
        self._numbers = count(1)

    def add(self, message: Json) -> None:
        parts = parts_of(message)
        role = role_of(message) if message.get("role") else "user" if "parts" in message else ""
        is_item = not role and bool(parts) and all(it.kind not in (None, StepKind.SAY, Wordless.MEDIA) for it in parts)
        if role not in _ROLES and not is_item:
            raise BadTranscript(f"it must be an object whose `role` is one of {', '.join(_ROLES)}")
        _require_whole(message, parts)
        if role in SYSTEM_ROLES:
            self.prompts.append("\n".join(as_text(part.value) for part in parts if part.kind is StepKind.SAY))
            self.steps += self._acts(parts)
        elif role in ("assistant", "model"):
            self._add_reply(message, parts)
        else:
            self.steps += (acts := list(self._acts(parts)))
            texts = [as_text(part.value) for part in parts if part.kind is StepKind.SAY]
            has_media = any(part.kind is Wordless.MEDIA for part in parts)
            if role == "user" and (texts or has_media or not acts):
                self.steps.append(Step(kind=StepKind.USER, text="\n".join(texts), has_media=has_media))
            elif texts:
                self.steps.append(self._result(MessagePart(StepKind.RESULT, "\n".join(texts))))

    def _add_reply(self, message: Json, parts: list[MessagePart]) -> None:
        spoken = as_text(message.get("refusal")), as_text(as_object(message.get("audio")).get("transcript"))
        parts = [*(MessagePart(StepKind.SAY, text) for text in spoken if text), *parts]
        before = len(self.steps)
        # A hosted tool's call and result come between what is said before and after them.
        for is_said, group in groupby((it for it in parts if isinstance(it.kind, StepKind)), _is_said):
            if not is_said:
                self.steps += self._acts(list(group))
            elif (text := "".join(as_text(part.value) for part in group)).strip():
                self.steps.append(Step(kind=StepKind.SAY, text=text))
        if len(self.steps) == before:  # An empty reply is kept: it shows that the model read what came before.
            self.steps.append(Step(kind=StepKind.SAY))
        elif self._waiting and self.steps[-1].kind is StepKind.SAY and self.steps[-2] is self._waiting[-1]:
            self.steps.insert(before, self.steps.pop())  # Words beside a call that is still to run are no answer.

    def _acts(self, parts: list[MessagePart]) -> Iterator[Step]:
        for part in parts:
            if part.kind is StepKind.RESULT:
                yield self._result(part)
            elif part.kind is StepKind.CALL:
                if not part.tool:
                    raise BadTranscript("a tool call has no function name")
                id = part.call_id or f"call{next(self._numbers):05}"
                call = CallReader().read(id, {"name": part.tool, "arguments": part.value}).step
                self._tools[id] = call.tool
                self._waiting.append(call)
                yield call

    def _result(self, part: MessagePart) -> Step:
        """One with no id, as Gemini's may be, answers the first call to its tool that is still waiting."""
        fitting = (
            it
            for it in self._waiting
            if it.call_id == part.call_id or (not part.call_id and part.tool in ("", it.tool))
        )
        if call := next(fitting, None):
            self._waiting.remove(call)
        id = call.call_id if call else part.call_id or None
        result = part.result(result_text(part.value))
        return result.model_copy(update={"call_id": id, "tool": result.tool or self._tools.get(id)})


def _is_said(part: MessagePart) -> bool:
    return part.kind is StepKind.SAY


def _require_whole(message: Json, parts: list[MessagePart]) -> None:
    for part in parts:
        fields = as_object(part.value)
        if part.kind is None and (name := as_text(fields.get("type")) or next(iter(fields), "")):
            raise BadTranscript(f"a {quoted(name)} part is in no format that the gate reads")
        if part.kind is None or (part.kind is StepKind.SAY and not isinstance(part.value, str)):
            raise BadTranscript("`content` must be text, null or a list of content parts")
    if key := unread_key(message, parts):
        raise BadTranscript(f"{quoted(key)} is in no format that the gate reads; use `content` and `tool_calls`")
