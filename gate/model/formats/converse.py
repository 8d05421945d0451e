"""Amazon Bedrock's Converse API.

Inside the gate, a request has `tools` and `toolChoice` at its top and each schema bare, as the other formats do.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar
from urllib.parse import quote

from gate.core.json_values import Json, as_object, as_objects, as_text, dump, load
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind
from gate.core.usage import Usage
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import Choice, Format, ProgramResult, Provider, Reword, Screen, system_in, without
from gate.model.formats.cache_points import cached_on_bedrock, has_key, own_and_planted
from gate.model.formats.images import InputImage
from gate.model.formats.parts import merged, screened_parts
from gate.model.formats.reply import (
    CallReader,
    MessagePart,
    Reply,
    Stop,
    ToolCall,
    Wordless,
    charged,
    count,
    not_a_reply,
    paragraphs,
    stop_of,
    value_text,
)
from gate.model.formats.schemas import flat_schema
from gate.model.formats.streams import AWS_STREAM, aws_event
from gate.model.settings import Model

BEDROCK = Provider(
    key_variable="AWS_BEARER_TOKEN_BEDROCK",
    address_variable="AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    default_address="https://bedrock-runtime.REGION.amazonaws.com",
    credentials=lambda key: {"Authorization": f"Bearer {key}"},
    other_addresses=("ANTHROPIC_BEDROCK_BASE_URL", "AWS_BEDROCK_RUNTIME_ENDPOINT"),
    compatible_path="/openai/v1",
)

_PATH = lazy_re(r"/model/(.+)/converse(-stream)?")


class Converse(Format):
    path = "/model"
    provider = BEDROCK
    text_fields: ClassVar[Json] = {}
    schema_key = "inputSchema"
    token_keys = ("inputTokens", "outputTokens")
    may_end_in_silence = True
    free_choice: ClassVar[Json] = {"toolChoice": {"auto": {}}}

    def route(self, request: Json) -> str:
        return f"{model_path(request)}/converse"

    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        body: Json = {"model": model.name, "messages": [], **without(model.params, "toolConfig")}
        if prompt.strip():
            body["system"] = [{"text": prompt}]
        if tools:
            body |= as_object(model.params.get("toolConfig")) | {"tools": [{"toolSpec": _spec(each)} for each in tools]}
        return body

    def with_cache_points(self, request: Json, planted: str) -> Json:
        in_tools, in_system = cached_on_bedrock(request.get("model"))
        if not in_system or has_key(request, "cachePoint"):
            return request
        point, (own, rest) = {"cachePoint": {"type": "default"}}, own_and_planted(request.get("system"), planted, {})
        marked = {"system": [*own, point, *rest]} if own else {}
        if in_tools and (tools := as_objects(request.get("tools"))):
            marked["tools"] = [*tools, point]
        return request | marked

    def outgoing(self, request: Json) -> Json:
        body = without(request, "model", "stream", "tools", "toolChoice")
        if tools := [_with_schema(tool, is_bare=False) for tool in as_objects(request.get("tools"))]:
            choice = {"toolChoice": request["toolChoice"]} if request.get("toolChoice") else {}
            body["toolConfig"] = {"tools": tools, **choice}
        return body

    def user_item(self, text: str) -> Json:
        return {"role": "user", "content": [{"text": text}]}

    def image_part(self, image: InputImage) -> Json:
        if image.link and not (image.link.startswith("s3://") and image.media_type):
            problem = "Converse fetches an image only from an `s3://` address that ends in its type."
            raise ModelError(FaultKind.SETTINGS, f"{problem} Keep the case's image in the repository.")
        source = {"s3Location": {"uri": image.link}} if image.link else {"bytes": image.encoded}
        return {"image": {"format": image.media_type.removeprefix("image/"), "source": source}}

    def result_item(self, call: ToolCall, text: str) -> Json:
        content = [{"text": text if text.strip() else dump(text)}]  # Blank text is refused.
        return {"role": "user", "content": [{"toolResult": {"toolUseId": call.id, "content": content}}]}

    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        said = [{"text": text}] if text else []
        return [{"role": "assistant", "content": [*said, *({"toolUse": _use(call)} for call in calls)]}]

    def read(self, body: Json, calls: CallReader) -> Reply:
        content = as_object(as_object(body.get("output")).get("message")).get("content")
        stop = stop_of(body.get("stopReason"))
        if stop is Stop.DONE and not isinstance(content, list):
            raise not_a_reply("message")
        # Some models put blank text beside a call, which the server refuses to take back.
        blocks = [dict(block) for block in as_objects(content) if as_text(block.get("text", "-")).strip()]
        asked = []
        for block in blocks:
            if use := _call_in(block):
                asked.append(calls.read(use.get("toolUseId"), _function(use)))
                block["toolUse"] = use | _use(asked[-1])
        return Reply("".join(map(_text, as_objects(content))), tuple(asked), stop, (self._message(blocks),))

    def usage(self, body: Json) -> Usage:
        usage = as_object(body.get("usage"))
        read, written = count(usage, "cacheReadInputTokens"), count(usage, "cacheWriteInputTokens")
        return charged(None, count(usage, "inputTokens") + read + written, count(usage, "outputTokens"), read, written)

    def has_token_cap(self, request: Json) -> bool:
        return as_object(request.get("inferenceConfig")).get("maxTokens") is not None

    def serves(self, path: str) -> bool:
        return bool(_PATH.fullmatch(path))

    def received(self, path: str, sent: Json) -> Json:
        found, config = _PATH.fullmatch(path), as_object(sent.get("toolConfig"))
        assert found
        request = super().received(path, without(sent, "toolConfig")) | config
        if config:
            request["tools"] = [_with_schema(tool, is_bare=True) for tool in as_objects(config.get("tools"))]
        messages = [item | {"content": as_objects(item.get("content"))} for item in request["messages"]]
        return request | {"model": found[1], "stream": bool(found[2]), "messages": messages}

    def system(self, request: Json) -> str:
        return paragraphs([*map(_text, as_objects(request.get("system"))), system_in(request["messages"])])

    def with_system(self, request: Json, rewrite: Reword) -> Json:
        system = {"system": _rewritten(request["system"], rewrite)} if "system" in request else {}
        messages = [
            item | {"content": _rewritten(item["content"], rewrite)} if item.get("role") == "system" else item
            for item in request["messages"]
        ]
        return request | system | {"messages": [item for item in messages if item["content"]]}

    def planted(self, request: Json, text: str) -> Json:
        return request | {"system": [*as_objects(request.get("system")), {"text": text}]}

    def functions(self, request: Json) -> list[Json]:
        return [as_object(tool["toolSpec"]) for tool in as_objects(request.get("tools")) if "toolSpec" in tool]

    def hosted(self, request: Json) -> list[str]:
        system = [as_object(tool["systemTool"]) for tool in as_objects(request.get("tools")) if "systemTool" in tool]
        native = as_objects(as_object(request.get("additionalModelRequestFields")).get("tools"))
        stored = ["prompt"] if ":prompt/" in request["model"] else []  # It can bring tools of its own.
        return [*(str(tool.get("name")) for tool in system), *(str(tool.get("type")) for tool in native), *stored]

    def choice(self, request: Json) -> Choice:
        choice = as_object(request.get("toolChoice"))
        tool = as_text(as_object(choice.get("tool")).get("name"))
        return Choice(is_required=bool(tool) or "any" in choice, tool=tool or None)

    def text(self, item: Json) -> str:
        return paragraphs(map(_text, item["content"]))

    def said(self, item: Json) -> str:
        return "".join(map(_text, item["content"])).strip() if self.is_from_model(item) else ""

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(use.get("toolUseId")) for block in item["content"] if (use := _call_in(block))]

    def results(self, item: Json) -> list[ProgramResult]:
        return [
            ProgramResult(
                as_text(result.get("toolUseId")),
                paragraphs(value_text(it.get("text", it.get("json"))) for it in as_objects(result.get("content"))),
                result.get("status") == "error",
            )
            for block in item["content"]
            if item.get("role") == "user" and (result := as_object(block.get("toolResult")))
        ]

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        uses = [as_object(block.get("toolUse")) for item in items for block in item["content"]]
        return [(as_text(use.get("name")), use.get("input")) for use in uses if use.get("type") == "server_tool_use"]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        [message] = items
        blocks = [b for b in message["content"] if (u["toolUseId"] in ids if (u := _call_in(b)) else not alone)]
        return [self._message(blocks)]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """The user and the model must take turns."""
        return merged([it for it in items if it["content"]], "content", lambda a, b: a.get("role") == b.get("role"))

    def screened(self, item: Json, screen: Screen, notice: str) -> tuple[Json, bool]:
        if item.get("role") != "user":
            return item, False

        def with_result(block: Json) -> Json:
            if not (result := as_object(block.get("toolResult"))):
                return block
            content, _ = screened_parts(as_objects(result.get("content")), _has_text, screen, notice, is_data=True)
            return block | {"toolResult": result | {"content": content}}

        blocks, _ = screened_parts(list(map(with_result, item["content"])), _is_data, screen, notice, is_data=True)
        blocks, is_blocked = screened_parts(blocks, lambda block: bool(_text(block)), screen, notice, is_data=False)
        return item | {"content": blocks}, is_blocked

    def recorded(self, part: Json) -> list[MessagePart]:
        if use := as_object(part.get("toolUse")):
            return [MessagePart.of_call(use.get("toolUseId"), _function(use))]
        if result := as_object(part.get("toolResult")):
            blocks = [{"text": _attached(it)} if _is_data(it) else it for it in as_objects(result.get("content"))]
            item = {"role": "user", "content": [{"toolResult": result | {"content": blocks}}]}
            return [each.part() for each in self.results(item)]
        if "type" in part:
            return []
        if text := _text(part):
            return [MessagePart(StepKind.SAY, text)]
        if part.keys() & {"image", "document", "video", "audio", "searchResult", "guardContent"}:
            return MessagePart.of_attachment(part, _attached(part))
        return [MessagePart(Wordless.UNSEEN, part)] if part.keys() & {"reasoningContent", "cachePoint"} else []

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        usage = dict.fromkeys((*self.token_keys, "totalTokens"), 0) | as_object(body.get("usage"))
        return {"metrics": {"latencyMs": 0}} | body | {"output": {"message": items[0]}, "usage": usage}

    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        return self.answer({"stopReason": "end_turn", "usage": usage}, self.reply_items(text, ()))

    def encoded(self, answer: Json, sent: Json) -> tuple[bytes, str]:
        if sent.get("stream"):
            return b"".join(aws_event(name, fields) for name, fields in _events(answer)), AWS_STREAM
        return super().encoded(answer, sent)

    @staticmethod
    def _message(blocks: list[Json]) -> Json:
        return {"role": "assistant", "content": blocks}


def model_path(request: Json) -> str:
    return f"/model/{quote(as_text(request.get('model')), safe='', errors='replace')}"


def _spec(tool: Json) -> Json:
    given = {key: tool[key] for key in ("name", "description", "strict") if tool.get(key)}  # Blank text is refused.
    return given | {"inputSchema": flat_schema(tool.get("parameters"))}


def _with_schema(tool: Json, *, is_bare: bool) -> Json:
    if not (spec := as_object(tool.get("toolSpec"))):
        return tool
    schema = as_object(spec.get("inputSchema"))
    return tool | {"toolSpec": spec | {"inputSchema": schema.get("json") if is_bare else {"json": schema}}}


def _use(call: ToolCall) -> Json:
    return {"toolUseId": call.id, "name": call.echo["name"], "input": load(call.echo["arguments"])}


def _function(use: Json) -> Json:
    return {"name": use.get("name"), "arguments": use.get("input")}


def _attached(block: Json) -> str:
    """The text of a document or a search result, where that is not in a file."""
    source = as_object(block.get("searchResult") or as_object(block.get("document")).get("source"))
    return paragraphs(map(_text, [source, *as_objects(source.get("content"))]))


def _call_in(block: Json) -> Json:
    """Nothing for a tool that the server runs."""
    fields = as_object(block.get("toolUse"))
    return {} if fields.get("type") == "server_tool_use" else fields


def _text(block: Json) -> str:
    guarded = as_object(as_object(block.get("guardContent")).get("text"))
    cited = as_objects(as_object(block.get("citationsContent")).get("content"))
    return "".join(as_text(each.get("text")) for each in (block, guarded, *cited))


def _rewritten(blocks: object, rewrite: Reword) -> list[Json]:
    kept = []
    for block in as_objects(blocks):
        if not (text := _text(block)):
            kept.append(block)
        elif (text := rewrite(text)).strip():
            guarded = as_object(as_object(block.get("guardContent")).get("text"))
            kept.append({"guardContent": {"text": guarded | {"text": text}}} if guarded else {"text": text})
    return kept


def _is_data(block: Json) -> bool:
    source = as_object(as_object(block.get("document")).get("source"))
    return "searchResult" in block or "text" in source or "content" in source


def _has_text(block: Json) -> bool:
    return "text" in block or "json" in block or _is_data(block)


def _events(answer: Json) -> Iterator[tuple[str, Json]]:
    yield "messageStart", {"role": "assistant"}
    for index, block in enumerate(answer["output"]["message"]["content"]):
        where = {"contentBlockIndex": index}
        for key, streamed in (("toolUse", "input"), ("toolResult", "content"), ("image", "source")):
            if key in block:
                yield "contentBlockStart", where | {"start": {key: without(as_object(block[key]), streamed)}}
        yield from (("contentBlockDelta", where | {"delta": delta}) for delta in _deltas(block))
        yield "contentBlockStop", where
    ending: Json = {key: answer[key] for key in ("stopReason", "additionalModelResponseFields") if key in answer}
    yield "messageStop", ending
    yield "metadata", without(answer, "output", *ending)


def _deltas(block: Json) -> Iterator[Json]:
    if text := _text(block):
        yield {"text": text}
    yield from ({"citation": each} for each in as_objects(as_object(block.get("citationsContent")).get("citations")))
    reasoning = as_object(block.get("reasoningContent"))
    for key, value in (as_object(reasoning.get("reasoningText")) or reasoning).items():
        yield {"reasoningContent": {key: value}}
    if use := as_object(block.get("toolUse")):
        yield {"toolUse": {"input": dump(use.get("input"))}}
    if result := as_object(block.get("toolResult")):
        yield {"toolResult": result.get("content")}
    if image := as_object(block.get("image")):
        yield {"image": {"source": image.get("source")}}
