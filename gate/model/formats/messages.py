"""Anthropic's Messages API."""

from collections.abc import Collection, Iterator, Sequence
from secrets import token_hex
from typing import ClassVar

from gate.core.json_values import Json, as_object, as_objects, as_text, dump, load
from gate.core.trace import StepKind
from gate.model.formats.base import Format, ProgramResult, Provider, Reword, extended, text_rewritten, without
from gate.model.formats.cache_points import has_key, own_and_planted
from gate.model.formats.images import InputImage
from gate.model.formats.parts import merged
from gate.model.formats.reply import (
    CallReader,
    MessagePart,
    Reply,
    ToolCall,
    content_text,
    count,
    not_a_reply,
    stop_of,
    text_of,
    value_text,
)
from gate.model.formats.schemas import flat_schema
from gate.model.formats.streams import event
from gate.model.settings import Model

ANTHROPIC = Provider(
    key_variable="ANTHROPIC_API_KEY",
    address_variable="ANTHROPIC_BASE_URL",
    default_address="https://api.anthropic.com",
    credentials=lambda key: {"x-api-key": key, "anthropic-version": "2023-06-01"},
    version="/v1",
    own_header="anthropic-version",
    passed_headers=("anthropic-beta",),
    other_addresses=("ANTHROPIC_API_BASE",),
)

_ANSWER_TOKENS = 16_000
_CACHED = {"cache_control": {"type": "ephemeral"}}
_HOSTED_USES = ("server_tool_use", "mcp_tool_use")
_ATTACHMENTS = ("document", "search_result", "text-plain")  # The last is LangChain's name for a document of text.


class _NeededCap(int):
    """The API needs a cap. One that the user did not choose does not excuse a reply that is cut short."""


class Messages(Format):
    path = "/messages"
    provider = ANTHROPIC
    schema_key = "input_schema"
    may_end_in_silence = True
    free_choice: ClassVar[Json] = {"tool_choice": {"type": "auto"}}

    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        cap = _NeededCap(_ANSWER_TOKENS + count(as_object(model.params.get("thinking")), "budget_tokens"))
        body: Json = {"model": model.name, "messages": [], "max_tokens": cap, **model.params}
        if prompt.strip():
            body["system"] = prompt
        if tools:
            body["tools"] = [
                without(tool, "parameters") | {"input_schema": flat_schema(tool.get("parameters"))} for tool in tools
            ]
        return body

    def with_cache_points(self, request: Json, planted: str) -> Json:
        if has_key(request, "cache_control"):
            return request
        own, rest = own_and_planted(request.get("system"), planted, {"type": "text"})
        tools = as_objects(request.get("tools"))
        has_words = own and as_text(own[-1].get("text")).strip()
        marked = {"system": [*own[:-1], own[-1] | _CACHED, *rest]} if has_words else {}
        if tools and not tools[-1].get("defer_loading"):
            marked["tools"] = [*tools[:-1], tools[-1] | _CACHED]
        return request | marked

    def has_token_cap(self, request: Json) -> bool:
        return super().has_token_cap(request) and not isinstance(request.get("max_tokens"), _NeededCap)

    def image_part(self, image: InputImage) -> Json:
        inline = {"type": "base64", "media_type": image.media_type, "data": image.encoded}
        return {"type": "image", "source": {"type": "url", "url": image.link} if image.link else inline}

    def result_item(self, call: ToolCall, text: str) -> Json:
        return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call.id, "content": text}]}

    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        said = [{"type": "text", "text": text}] if text else []
        uses = [{"type": "tool_use", "id": call.id, **_echo(call)} for call in calls]
        return [{"role": "assistant", "content": [*said, *uses]}]

    def read(self, body: Json, calls: CallReader) -> Reply:
        if not isinstance(body.get("content"), list):
            raise not_a_reply("content")
        blocks, asked = [dict(block) for block in as_objects(body["content"])], []
        for block in blocks:
            if block.get("type") == "tool_use":
                call = calls.read(block.get("id"), _function(block))
                asked.append(call)
                block.update(id=call.id, **_echo(call))
        stop = stop_of(body.get("stop_reason"))
        return Reply(text_of(blocks), tuple(asked), stop, ({"role": "assistant", "content": blocks},))

    def system(self, request: Json) -> str:
        return content_text(request.get("system"))

    def with_system(self, request: Json, rewrite: Reword) -> Json:
        return text_rewritten(request, "system", rewrite)

    def planted(self, request: Json, text: str) -> Json:
        return request | {"system": extended(request.get("system"), text, "text")}

    def functions(self, request: Json) -> list[Json]:
        return [tool for tool in as_objects(request.get("tools")) if _is_function(tool)]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool["type"]) for tool in as_objects(request.get("tools")) if not _is_function(tool)]
        return [*types, "mcp_toolset"] if request.get("mcp_servers") else types

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(block.get("id")) for block in _blocks(item, "tool_use")]

    def results(self, item: Json) -> list[ProgramResult]:
        return [
            ProgramResult(as_text(each.get("tool_use_id")), self.text(each), bool(each.get("is_error")))
            for each in _blocks(item, "tool_result")
        ]

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        blocks = [block for item in items for block in _blocks(item, *_HOSTED_USES)]
        return [(as_text(block.get("name")), block.get("input")) for block in blocks]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        [message] = items
        blocks = [b for b in message["content"] if (b["id"] in ids if b.get("type") == "tool_use" else not alone)]
        return [message | {"content": blocks}]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """The results of one reply's calls belong in one message, and an empty reply cannot be sent back."""
        items = [item for item in items if item.get("content") != [] or not self.is_from_model(item)]
        return merged(items, "content", lambda *pair: all(map(self.results, pair)))

    def recorded(self, part: Json) -> list[MessagePart]:
        kind = as_text(part.get("type"))
        if kind in ("tool_use", *_HOSTED_USES):
            return [MessagePart.of_call(part.get("id"), _function(part))]
        if kind.endswith("tool_result"):  # With those of hosted tools, whose content is theirs to shape.
            content, call_id = part.get("content"), as_text(part.get("tool_use_id"))
            blocks = [_attached(it) or as_text(it.get("text")) for it in as_objects(content)]
            is_plain = kind == "tool_result" and any(blocks)
            text = content_text(blocks) if is_plain else value_text(content)
            return [MessagePart(StepKind.RESULT, text, "", call_id, bool(part.get("is_error")))]
        return MessagePart.of_attachment(part, _attached(part)) if kind in _ATTACHMENTS else []

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        return body | {"content": items[0]["content"]}

    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        head = {"id": f"msg_{token_hex(12)}", "type": "message", "role": "assistant"}
        ending = {"stop_reason": "end_turn", "stop_sequence": None, "usage": dict.fromkeys(self.token_keys, 0) | usage}
        return {**head, "model": as_text(request.get("model")), "content": [{"type": "text", "text": text}], **ending}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        return map(event, message_events(answer))


def message_events(answer: Json) -> Iterator[Json]:
    usage = dict.fromkeys(Messages.token_keys, 0) | as_object(answer.get("usage"))
    ending = {key: answer.get(key) for key in ("stop_reason", "stop_sequence")}
    begun = answer | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 0}}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(answer["content"]):
        blank, deltas = _pieces(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | blank}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def _function(block: Json) -> Json:
    return {"name": block.get("name"), "arguments": block.get("input")}


def _attached(block: Json) -> str:
    """The text of a document or a search result, where that is not in a file."""
    if block.get("type") not in _ATTACHMENTS:
        return ""
    source = as_object(block.get("source"))
    is_text = source.get("type") == "text"
    return content_text(
        source.get("data") if is_text else source.get("content") or block.get("content") or block.get("text")
    )


def _echo(call: ToolCall) -> Json:
    return {"name": call.echo["name"], "input": load(call.echo["arguments"])}


def _is_function(tool: Json) -> bool:
    return tool.get("type") in (None, "custom")


def _blocks(item: Json, *types: str) -> list[Json]:
    return [block for block in as_objects(item.get("content")) if block.get("type") in types]


def _pieces(block: Json) -> tuple[Json, list[Json]]:
    """The fields that a block starts without, and the deltas that fill them."""
    if block.get("type") in ("tool_use", *_HOSTED_USES):
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": dump(block.get("input"))}]
    keys = {"text": ["text"], "thinking": ["thinking", "signature"]}.get(as_text(block.get("type")), [])
    blank: Json = dict.fromkeys(keys, "")
    deltas: list[Json] = [{"type": f"{key}_delta", key: as_text(block.get(key))} for key in keys]
    if citations := as_objects(block.get("citations")):
        blank["citations"] = []
        deltas += [{"type": "citations_delta", "citation": citation} for citation in citations]
    return blank, deltas
