"""The Responses API, as served to a program."""

from collections.abc import Collection, Iterator, Sequence
from secrets import token_hex

from gate.core.json_values import Json, as_objects, as_text
from gate.model.formats.api import (
    SYSTEM_ROLES,
    ProgramResult,
    content_text,
    event,
    paragraphs,
    planted_among,
    system_in,
)
from gate.model.formats.responses import Responses

# For each kind of part: the name of its events, and the key of its text.
_PARTS = {
    "output_text": ("output_text", "text"),
    "refusal": ("refusal", "refusal"),
    "reasoning_text": ("reasoning_text", "text"),
    "summary_text": ("reasoning_summary_text", "text"),
}


class ResponsesApi(Responses):
    schema_key = "parameters"
    free_choice: object = "auto"

    def functions(self, request: Json) -> list[Json]:
        return [tool for tool in _tools(request) if tool.get("type") == "function"]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool.get("type")) for tool in _tools(request) if tool.get("type") != "function"]
        # A prompt that the provider stores can bring tools of its own.
        return [*types, "prompt"] if request.get("prompt") else types

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        return [
            (as_text(item.get("name")) or kind.removesuffix("_call"), item.get("arguments") or item.get("action"))
            for item in items
            if (kind := as_text(item.get("type"))).endswith(("_call", "_request")) and kind != "function_call"
        ]

    def system(self, request: Json) -> str:
        return paragraphs([as_text(request.get("instructions")), system_in(request["input"])])

    def planted(self, request: Json, text: str) -> Json:
        if any(item.get("role") in SYSTEM_ROLES for item in request["input"][:1]):
            return request | {"input": planted_among(request["input"], text, "input_text")}
        return request | {"instructions": paragraphs([as_text(request.get("instructions")), text])}

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(item.get("call_id"))] if item.get("type") == "function_call" else []

    def results(self, item: Json) -> list[ProgramResult]:
        if item.get("type") != "function_call_output":
            return []
        return [ProgramResult(as_text(item.get("call_id")), content_text(item.get("output")))]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        return [item for item in items if (item["call_id"] in ids if self.call_ids(item) else not alone)]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        return list(items)

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        # Some servers leave the ids out, and a stream's events need them to say which item they add to.
        prefixes = ["fc" if self.call_ids(item) else "msg" for item in items]
        output = [i | {"id": i.get("id") or f"{p}_{token_hex(12)}"} for i, p in zip(items, prefixes, strict=True)]
        return body | {"output": output}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        for number, (name, fields) in enumerate(_events(answer)):
            yield event({"type": f"response.{name}", "sequence_number": number, **fields})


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
