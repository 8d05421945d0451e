"""Anthropic's Messages API, as served to a program."""

from collections.abc import Collection, Iterator, Sequence

from gate.core.json_values import Json, as_object, as_objects, as_text, dump
from gate.model.formats.api import ProgramResult, content_text, event, extended
from gate.model.formats.messages import Messages

_USES = ("tool_use", "server_tool_use", "mcp_tool_use")


class MessagesApi(Messages):
    schema_key = "input_schema"

    def __init__(self) -> None:
        self.free_choice: object = {"type": "auto"}

    def functions(self, request: Json) -> list[Json]:
        return [tool for tool in as_objects(request.get("tools")) if _is_function(tool)]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool["type"]) for tool in as_objects(request.get("tools")) if not _is_function(tool)]
        return [*types, "mcp_toolset"] if request.get("mcp_servers") else types

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        blocks = [block for item in items for block in _blocks(item, "server_tool_use", "mcp_tool_use")]
        return [(as_text(block.get("name")), block.get("input")) for block in blocks]

    def system(self, request: Json) -> str:
        return content_text(request.get("system"))

    def planted(self, request: Json, text: str) -> Json:
        return request | {"system": extended(request.get("system"), text, "text")}

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(block.get("id")) for block in _blocks(item, "tool_use")]

    def results(self, item: Json) -> list[ProgramResult]:
        return [
            ProgramResult(
                as_text(block.get("tool_use_id")), content_text(block.get("content")), bool(block.get("is_error"))
            )
            for block in _blocks(item, "tool_result")
        ]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        [message] = items
        blocks = [b for b in message["content"] if (b["id"] in ids if b.get("type") == "tool_use" else not alone)]
        return [message | {"content": blocks}]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """The results of one reply's calls belong in one message."""
        merged: list[Json] = []
        for item in items:
            if merged and self.results(merged[-1]) and self.results(item):
                merged[-1] = merged[-1] | {"content": merged[-1]["content"] + item["content"]}
            else:
                merged.append(item)
        return merged

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        return body | {"content": items[0]["content"]}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        usage = {"input_tokens": 0, "output_tokens": 0} | as_object(answer.get("usage"))
        ending = {key: answer.get(key) for key in ("stop_reason", "stop_sequence")}
        begun = answer | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 0}}
        yield event({"type": "message_start", "message": begun})
        for index, block in enumerate(answer["content"]):
            blank, deltas = _pieces(block)
            yield event({"type": "content_block_start", "index": index, "content_block": block | blank})
            for delta in deltas:
                yield event({"type": "content_block_delta", "index": index, "delta": delta})
            yield event({"type": "content_block_stop", "index": index})
        yield event({"type": "message_delta", "delta": ending, "usage": usage})
        yield event({"type": "message_stop"})


def _is_function(tool: Json) -> bool:
    return tool.get("type") in (None, "custom")


def _blocks(item: Json, *types: str) -> list[Json]:
    return [block for block in as_objects(item.get("content")) if block.get("type") in types]


def _pieces(block: Json) -> tuple[Json, list[Json]]:
    """The fields that a block starts without, and the deltas that fill them."""
    if block.get("type") in _USES:
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": dump(block.get("input"))}]
    keys = {"text": ["text"], "thinking": ["thinking", "signature"]}.get(as_text(block.get("type")), [])
    blank: Json = dict.fromkeys(keys, "")
    deltas: list[Json] = [{"type": f"{key}_delta", key: as_text(block.get(key))} for key in keys]
    if citations := as_objects(block.get("citations")):
        blank["citations"] = []
        deltas += [{"type": "citations_delta", "citation": citation} for citation in citations]
    return blank, deltas
