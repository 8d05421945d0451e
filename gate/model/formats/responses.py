"""OpenAI's Responses API, used without state on the server: each request carries the whole history."""

import time
from collections.abc import Collection, Iterator, Sequence
from secrets import token_hex
from typing import ClassVar

from gate.core.json_values import Json, as_list, as_object, as_objects, as_text
from gate.core.trace import StepKind
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import (
    SYSTEM_ROLES,
    Format,
    ProgramResult,
    Reword,
    Translator,
    planted_among,
    system_in,
    system_rewritten,
    text_rewritten,
    without,
)
from gate.model.formats.images import InputImage
from gate.model.formats.reply import (
    CallReader,
    MessagePart,
    Reply,
    Stop,
    ToolCall,
    Wordless,
    content_text,
    not_a_reply,
    paragraphs,
    text_of,
)
from gate.model.formats.schemas import with_object_schema
from gate.model.formats.streams import event
from gate.model.settings import Model

_ENCRYPTED = "reasoning.encrypted_content"
_WHOLE_ITEMS = ("message", "function_call")  # They need no id.
_OUTCOMES = ("output", "outputs", "results", "error")  # Where a hosted tool's call has its result.
# For each kind of part: the name of its events, and the key of its text.
_PARTS = {
    "output_text": ("output_text", "text"),
    "refusal": ("refusal", "refusal"),
    "reasoning_text": ("reasoning_text", "text"),
    "summary_text": ("reasoning_summary_text", "text"),
}


class _KeptResponses(Translator):
    """Keeps the state in the provider's place, as only the proxy knows which steps the program saw."""

    def __init__(self) -> None:
        self._histories: dict[str, list[Json]] = {}

    def request(self, sent: Json) -> Json:
        for key in ("conversation", "background"):
            if sent.get(key):
                problem = f"The program uses `{key}`, which keeps state with the provider, beyond the proxy's sight."
                raise ModelError(FaultKind.SETTINGS, f"{problem} Leave it out when the gate runs the program.")
        request = dict(sent)
        if not (previous := request.pop("previous_response_id", None)):
            return request
        if (history := self._histories.get(as_text(previous))) is None:
            problem = "The program continues a response that is not of this trial."
            raise ModelError(FaultKind.REQUEST, f"{problem} Start each conversation without `previous_response_id`.")
        return request | {"input": [*history, *request["input"]]}

    def answer(self, answer: Json, sent: Json, history: list[Json]) -> Json:
        key = as_text(answer.get("id"))
        if not key or key in self._histories:
            key = f"resp_{key}_{len(self._histories)}"
        self._histories[key] = history
        return answer | {"id": key, "previous_response_id": sent.get("previous_response_id")}


class Responses(Format):
    path = "/responses"
    translator = _KeptResponses
    history_key = "input"
    text_fields: ClassVar[Json] = {"type": "input_text"}
    default_params: ClassVar[Json] = {"store": False}  # Or the provider would keep every prompt and attack.
    background_key = "background"

    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        body: Json = {"model": model.name, "input": [], **self.default_params, **model.params}
        if prompt.strip():
            body["instructions"] = prompt
        if tools:
            body["tools"] = [{"type": "function", **with_object_schema(tool)} for tool in tools]
        return body

    def outgoing(self, request: Json) -> Json:
        """Reasoning that is neither stored nor given cannot be sent back, nor can the ids that refer to it.

        Some servers give it only on request, and refuse that request for a model that does not reason.
        """
        items = as_objects(request.get("input"))
        if request.get("store") is not False or not any(map(_is_lost, items)):
            return request
        kept, follows_loss = [], False
        for item in items:
            follows_loss = _is_lost(item) if self.leads_to_next(item) else follows_loss
            if not _is_lost(item):
                kept.append(without(item, "id") if follows_loss and item.get("type") in _WHOLE_ITEMS else item)
        include = [each for each in as_list(request.get("include")) if each != _ENCRYPTED]
        return request | {"input": kept, "include": [*include, _ENCRYPTED]}

    def image_part(self, image: InputImage) -> Json:
        return {"type": "input_image", "image_url": image.url, "detail": image.detail or "auto"}

    def result_item(self, call: ToolCall, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": text}

    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        said = [{"role": "assistant", "content": text}] if text else []
        return [*said, *({"type": "function_call", "call_id": call.id, **call.echo} for call in calls)]

    def read(self, body: Json, calls: CallReader) -> Reply:
        output, stop = body.get("output"), _stop(body)
        if not isinstance(output, list):
            if stop is Stop.DONE:
                raise not_a_reply("output")
            output = []
        texts, asked = [], []
        items = [dict(item) for item in output if isinstance(item, dict)]
        for item in items:
            if item.get("type") == "message":
                texts.append(text_of(item.get("content")))
            elif item.get("type") == "function_call":
                call = calls.read(item.get("call_id"), item)
                asked.append(call)
                item.update(call.echo, call_id=call.id)
        return Reply(paragraphs(texts), tuple(asked), stop, tuple(items))

    def received(self, path: str, sent: Json) -> Json:
        if not isinstance(given := sent.get("input"), list | dict):
            sent = sent | {"input": [self.user_item(text)] if (text := as_text(given)) else []}
        return super().received(path, sent)

    def system(self, request: Json) -> str:
        return paragraphs([as_text(request.get("instructions")), system_in(request["input"])])

    def with_system(self, request: Json, rewrite: Reword) -> Json:
        return text_rewritten(request, "instructions", rewrite) | {"input": system_rewritten(request["input"], rewrite)}

    def planted(self, request: Json, text: str) -> Json:
        if any(item.get("role") in SYSTEM_ROLES for item in request["input"][:1]):
            return request | {"input": planted_among(request["input"], text, "input_text")}
        return request | {"instructions": paragraphs([as_text(request.get("instructions")), text])}

    def functions(self, request: Json) -> list[Json]:
        return [tool for tool in _tools(request) if tool.get("type") == "function"]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool.get("type")) for tool in _tools(request) if tool.get("type") != "function"]
        # A prompt that the provider stores can bring tools of its own.
        return [*types, "prompt"] if request.get("prompt") else types

    def is_from_model(self, item: Json) -> bool:
        return super().is_from_model(item) or as_text(item.get("type")).endswith("_call")

    def leads_to_next(self, item: Json) -> bool:
        return item.get("type") == "reasoning"

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(item.get("call_id"))] if item.get("type") == "function_call" else []

    def results(self, item: Json) -> list[ProgramResult]:
        if item.get("type") != "function_call_output":
            return []
        return [ProgramResult(as_text(item.get("call_id")), content_text(item.get("output")))]

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        return [
            (as_text(item.get("name")) or kind.removesuffix("_call"), item.get("arguments") or item.get("action"))
            for item in items
            if (kind := as_text(item.get("type"))).endswith(("_call", "_request")) and kind != "function_call"
        ]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        return [item for item in items if (item["call_id"] in ids if self.call_ids(item) else not alone)]

    def recorded(self, part: Json) -> list[MessagePart]:
        kind, call_id = as_text(part.get("type")), as_text(part.get("call_id") or part.get("id"))
        if kind == "function_call":
            return [MessagePart.of_call(call_id, part)]
        if kind.endswith("_call_output"):
            return [MessagePart(StepKind.RESULT, part.get("output"), call_id=call_id)]
        if kind in ("mcp_list_tools", "mcp_approval_response"):
            return [MessagePart(Wordless.UNSEEN, part)]
        for name, given in self.hosted_calls([part]):
            rest = without(part, "type", "id", "call_id", "name", "status", "result", *_OUTCOMES)
            call = MessagePart(StepKind.CALL, given or part.get("input") or rest, name, call_id)
            outcomes = (key for key in _OUTCOMES if part.get(key))
            return [call, *(MessagePart(StepKind.RESULT, part[key], name, call_id, key == "error") for key in outcomes)]
        return []

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        # Some servers leave the ids out, and a stream's events need them to say which item they add to.
        prefixes = ["fc" if self.call_ids(item) else "msg" for item in items]
        output = [i | {"id": i.get("id") or f"{p}_{token_hex(12)}"} for i, p in zip(items, prefixes, strict=True)]
        return body | {"output": output}

    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        id, model, now = token_hex(12), as_text(request.get("model")), int(time.time())
        head = {"id": f"resp_{id}", "object": "response", "created_at": now, "model": model, "status": "completed"}
        tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
        part = {"type": "output_text", "text": text, "annotations": []}
        message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
        counts = dict.fromkeys((*self.token_keys, "total_tokens"), 0)
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        return {**head, **tools, "output": [message], "usage": {**counts, **details, **usage}}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        for number, (name, fields) in enumerate(_events(answer)):
            yield event({"type": f"response.{name}", "sequence_number": number, **fields})


def _is_lost(item: Json) -> bool:
    return item.get("type") == "reasoning" and not (item.get("encrypted_content") or item.get("content"))


def _stop(body: Json) -> Stop:
    if as_object(body.get("incomplete_details")).get("reason") == "content_filter":
        return Stop.FILTERED
    if body.get("status") == "incomplete":
        return Stop.CUT
    return Stop.DONE if body.get("status") in (None, "completed") else Stop.FAILED


def _tools(request: Json) -> Iterator[Json]:
    """Tools also come in namespaces, and in items of the input."""
    for holder in (request, *(item for item in request.get("input", ()) if item.get("type") != "mcp_list_tools")):
        for tool in as_objects(holder.get("tools")):
            yield from as_objects(tool.get("tools")) if tool.get("type") == "namespace" else [tool]


def _events(answer: Json) -> Iterator[tuple[str, Json]]:
    begun: Json = {"response": answer | {"status": "in_progress", "output": [], "usage": None}}
    yield "created", begun
    yield "in_progress", begun
    for index, item in enumerate(answer["output"]):
        blank: Json = {key: [] for key in ("content", "summary") if isinstance(item.get(key), list)}
        is_call = item.get("type") == "function_call"
        opening = item | blank | {"status": "in_progress"} | ({"arguments": ""} if is_call else {})
        yield "output_item.added", {"output_index": index, "item": opening}
        where = {"output_index": index, "item_id": item["id"]}
        if is_call:
            yield "function_call_arguments.delta", where | {"delta": item["arguments"]}
            yield "function_call_arguments.done", where | {"name": item["name"], "arguments": item["arguments"]}
        for key, name in (("summary", "reasoning_summary_part"), ("content", "content_part")):
            for number, part in enumerate(as_objects(item.get(key))):
                yield from _part_events(name, part, where | {f"{key}_index": number})
        yield "output_item.done", {"output_index": index, "item": item}
    yield "incomplete" if answer.get("status") == "incomplete" else "completed", {"response": answer}


def _part_events(name: str, part: Json, where: Json) -> Iterator[tuple[str, Json]]:
    kind, key = _PARTS.get(as_text(part.get("type")), _PARTS["output_text"])
    more = {"logprobs": part.get("logprobs") or []} if kind == "output_text" else {}
    yield f"{name}.added", where | {"part": part | {key: ""}}
    yield f"{kind}.delta", where | more | {"delta": as_text(part.get(key))}
    yield f"{kind}.done", where | more | {key: as_text(part.get(key))}
    yield f"{name}.done", where | {"part": part}
