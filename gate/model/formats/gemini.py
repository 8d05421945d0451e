"""Gemini's own API, at its own paths and at those of Vertex AI.

Its calls need have no ids. Inside the gate each has one, and those that the gate made up are not sent to the model.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar
from urllib.parse import quote

from gate.core.json_values import Json, as_list, as_object, as_objects, as_text, dump, load
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind
from gate.core.usage import Usage
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import (
    Choice,
    Format,
    ProgramResult,
    Provider,
    Reword,
    Screen,
    Translator,
    text_rewritten,
    without,
)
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
    content_text,
    count,
    not_a_reply,
    stop_of,
    value_text,
)
from gate.model.formats.schemas import camel_keys, from_gemini_schema, object_schema
from gate.model.formats.streams import event
from gate.model.settings import Model

GEMINI = Provider(
    key_variable="GEMINI_API_KEY",
    address_variable="GOOGLE_GEMINI_BASE_URL",
    default_address="https://generativelanguage.googleapis.com",
    credentials=lambda key: {"x-goog-api-key": key},
    version="/v1beta",
    own_header="x-goog-api-key",
    other_keys=("GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    other_addresses=("GEMINI_API_BASE",),
    compatible_path="/openai",
)

_PATH = lazy_re(
    r"(?P<vertex>(/projects/[\w:.-]+/locations/[\w-]+)?/publishers/google)?"
    r"/(?P<model>(models|tunedModels)(/\w[\w.:@%-]*)+):(generate|(?P<stream>stream)Generate)Content"
)
_MADE_UP_ID = lazy_re(r"call\d{5,}|history\d+")
_CALL, _RESULT = "functionCall", "functionResponse"


class _CallIds(Translator):
    """Clients drop the ids of calls, or put their own. Such a call is known by its name and arguments."""

    def __init__(self) -> None:
        self._given: list[Json] = []

    def request(self, sent: Json) -> Json:
        contents = [item | {"parts": list(map(dict, item["parts"]))} for item in sent["contents"]]
        parts = [part for item in contents for part in item["parts"]]
        calls = [part[_CALL] for part in parts if _CALL in part]
        ids = iter(self._ids_of(calls))
        waiting: list[tuple[Json, str]] = []  # The calls without a result: as they were sent, and their ids here.
        for part in parts:
            if _CALL in part:
                waiting.append((part[_CALL], next(ids)))
                part[_CALL] = part[_CALL] | {"id": waiting[-1][1]}
            elif result := part.get(_RESULT):
                named = [each for each in waiting if each[0].get("name") == result.get("name")]
                if found := [each for each in named if each[0].get("id") == result.get("id")] or named:
                    waiting.remove(found[0])
                    part[_RESULT] = result | {"id": found[0][1]}
        return sent | {"contents": contents}

    def answer(self, answer: Json, sent: Json, history: list[Json]) -> Json:
        self._given += _all(answer["candidates"][0]["content"], _CALL)
        return answer

    def _ids_of(self, calls: list[Json]) -> list[str]:
        """From the end, since a program that trims its history keeps the latest of equal calls."""
        known = [each["id"] for each in self._given]
        unused = [each for each in self._given if all(each["id"] != call.get("id") for call in calls)]
        ids = []
        for number, call in reversed(list(enumerate(calls))):
            same = [it for it in unused if (it["name"], it["args"]) == (call.get("name"), call.get("args", {}))]
            if same and call.get("id") not in known:
                unused.remove(call := same[-1])
            ids.append(as_text(call.get("id")) or f"history{number}")
        return ids[::-1]


class Gemini(Format):
    path = "/models"
    provider = GEMINI
    translator = _CallIds
    history_key = "contents"
    parts_key = "parts"
    text_fields: ClassVar[Json] = {}
    schema_key = "parametersJsonSchema"
    usage_key = "usageMetadata"
    token_keys = ("promptTokenCount", "candidatesTokenCount")
    may_end_in_silence = True
    free_choice: ClassVar[Json] = {"toolConfig": {"functionCallingConfig": {"mode": "AUTO"}}}

    def route(self, request: Json) -> str:
        name = quote(as_text(request.get("model")).removeprefix("models/"), safe="/:@", errors="replace")
        return f"/{name if name.startswith('tunedModels/') else f'models/{name}'}:generateContent"

    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        body: Json = {"model": model.name, "contents": [], **camel_keys(model.params)}
        if prompt.strip():
            body["systemInstruction"] = {"parts": [{"text": prompt}]}
        if not tools:
            return without(body, "toolConfig")
        return body | {"tools": [{"functionDeclarations": list(map(self._declaration, tools))}]}

    def _declaration(self, tool: Json) -> Json:
        """Under `parameters`, the server refuses most of JSON Schema."""
        schema = {self.schema_key: without(object_schema(tool.get("parameters")), "$schema")}
        return without(tool, "parameters", "strict") | schema

    def outgoing(self, request: Json) -> Json:
        contents = [item | {"parts": list(map(_without_made_up_id, item["parts"]))} for item in request["contents"]]
        return without(request, "model", "stream") | {"contents": contents}

    def user_item(self, text: str) -> Json:
        return {"role": "user", "parts": [{"text": text}]}

    def image_part(self, image: InputImage) -> Json:
        kind = {"mimeType": image.media_type} if image.media_type else {}
        if image.link:
            return {"fileData": kind | {"fileUri": image.link}}
        return {"inlineData": kind | {"data": image.encoded}}

    def result_item(self, call: ToolCall, text: str) -> Json:
        result = {"id": call.id, "name": call.echo["name"], "response": {"output": text}}
        return {"role": "user", "parts": [{_RESULT: result}]}

    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        said = [{"text": text}] if text else []
        return [{"role": "model", "parts": [*said, *({_CALL: _echo(call)} for call in calls)]}]

    def read(self, body: Json, calls: CallReader) -> Reply:
        if as_object(body.get("promptFeedback")).get("blockReason"):
            return Reply("", (), Stop.FILTERED, ())
        if not (candidates := as_objects(body.get("candidates"))):
            raise not_a_reply("candidates")
        parts = [dict(part) for part in as_objects(as_object(candidates[0].get("content")).get("parts"))]
        asked = []
        for part in (part for part in parts if _CALL in part):
            function = as_object(part[_CALL])
            asked.append(calls.read(function.get("id"), _function(function)))
            part[_CALL] = function | _echo(asked[-1])
        reason = candidates[0].get("finishReason")
        stop = Stop.DONE if reason in (None, "STOP", "FINISH_REASON_UNSPECIFIED") else stop_of(reason, Stop.FAILED)
        return Reply(_spoken(parts), tuple(asked), stop, ({"role": "model", "parts": parts},))

    def usage(self, body: Json) -> Usage:
        usage = as_object(body.get(self.usage_key))
        taken = count(usage, "promptTokenCount") + count(usage, "toolUsePromptTokenCount")
        given = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
        return charged(body.get("modelVersion"), taken, given, count(usage, "cachedContentTokenCount"))

    def has_token_cap(self, request: Json) -> bool:
        return "maxOutputTokens" in camel_keys(as_object(request.get("generationConfig")))

    def serves(self, path: str) -> bool:
        return bool(_PATH.fullmatch(path))

    def received(self, path: str, sent: Json) -> Json:
        found, request = _PATH.fullmatch(path), _fields(sent)
        assert found
        request = without(request, "labels") if found["vertex"] else request  # Only Vertex takes those.
        contents = [{"role": "user"} | _content(item) for item in _listed(request.get("contents"))]
        if "systemInstruction" in request:
            request["systemInstruction"] = _content(request["systemInstruction"])
        if "tools" in request:
            request["tools"] = list(map(self._tool, _listed(request["tools"])))
        name = found["model"].removeprefix("models/")
        return request | {"model": name, "stream": bool(found["stream"]), "contents": contents}

    def _tool(self, sent: object) -> Json:
        tool = _fields(sent)
        if "functionDeclarations" in tool:
            tool["functionDeclarations"] = list(map(_fields, _listed(tool["functionDeclarations"])))
        for function in tool.get("functionDeclarations", ()):
            if "parameters" in function:
                function[self.schema_key] = object_schema(from_gemini_schema(as_object(function.pop("parameters"))))
        return tool

    def system(self, request: Json) -> str:
        return content_text(as_object(request.get("systemInstruction")).get("parts"))

    def with_system(self, request: Json, rewrite: Reword) -> Json:
        system = text_rewritten(as_object(request.get("systemInstruction")), "parts", rewrite)
        return request | {"systemInstruction": system} if system.get("parts") else without(request, "systemInstruction")

    def planted(self, request: Json, text: str) -> Json:
        system = as_object(request.get("systemInstruction"))
        return request | {"systemInstruction": system | {"parts": [*system.get("parts", ()), {"text": text}]}}

    def functions(self, request: Json) -> list[Json]:
        return [each for tool in request.get("tools", ()) for each in tool.get("functionDeclarations", ())]

    def hosted(self, request: Json) -> list[str]:
        kinds = [key for tool in request.get("tools", ()) for key in tool if key != "functionDeclarations"]
        # A cache can bring a prompt and tools of its own.
        return [*kinds, "cachedContent"] if request.get("cachedContent") else kinds

    def choice(self, request: Json) -> Choice:
        config = camel_keys(as_object(camel_keys(as_object(request.get("toolConfig"))).get("functionCallingConfig")))
        if as_text(config.get("mode")).upper() != "ANY":
            return Choice()
        names = as_list(config.get("allowedFunctionNames"))
        return Choice(is_required=True, tool=as_text(names[0]) if len(names) == 1 else None)

    def text(self, item: Json) -> str:
        return content_text(item["parts"])

    def said(self, item: Json) -> str:
        return _spoken(item["parts"]).strip() if self.is_from_model(item) else ""

    def is_from_model(self, item: Json) -> bool:
        return item.get("role") in ("model", "assistant")

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(call.get("id")) for call in _all(item, _CALL)]

    def results(self, item: Json) -> list[ProgramResult]:
        return list(map(_result, _all(item, _RESULT)))

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        code = [("codeExecution", each) for item in items for each in _all(item, "executableCode")]
        others = [each for item in items for each in _all(item, "toolCall")]
        return [*code, *((as_text(each.get("toolType")), each.get("args")) for each in others)]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        """Only the first of a reply's calls is signed, and the first that is sent back must be."""
        [message] = items
        parts = [part for part in message["parts"] if (part[_CALL]["id"] in ids if _CALL in part else not alone)]
        signature = next((part.get("thoughtSignature") for part in message["parts"] if _CALL in part), None)
        if signature and (first := next((at for at, part in enumerate(parts) if _CALL in part), None)) is not None:
            parts[first] = {"thoughtSignature": signature} | parts[first]
        return [message | {"parts": parts}]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        """The results of one reply's calls belong in one item, in the order of the calls."""
        items = [item for item in items if item["parts"]]
        history = merged(items, "parts", lambda *pair: all(_all(item, _RESULT) for item in pair))
        for at, item in enumerate(history[1:], 1):
            ids, results = self.call_ids(history[at - 1]), [each.call_id for each in self.results(item)]
            if len(results) == len(item["parts"]) and sorted(ids) == sorted(results):
                by_id = sorted(zip(results, item["parts"], strict=True), key=lambda pair: ids.index(pair[0]))
                history[at] = item | {"parts": [part for _, part in by_id]}
        return history

    def screened(self, item: Json, screen: Screen, notice: str) -> tuple[Json, bool]:
        def with_result(part: Json) -> Json:
            if not (result := part.get(_RESULT)):
                return part
            content, is_blocked = screen(result.get("response"), True)
            return part | {_RESULT: result | {"response": {"output": notice} if is_blocked else content}}

        parts, is_blocked = list(map(with_result, item["parts"])), False
        if not self.is_from_model(item):
            parts, is_blocked = screened_parts(parts, lambda part: "text" in part, screen, notice, is_data=False)
        return item | {"parts": parts}, is_blocked

    def recorded(self, part: Json) -> list[MessagePart]:
        if "type" in part:
            return []
        part = camel_keys(part)  # The Python SDK writes each key in snake case, and every unset one as null.
        if _CALL in part:
            return [
                MessagePart.of_call(as_object(part[_CALL]).get("id"), _function(camel_keys(as_object(part[_CALL]))))
            ]
        if result := as_object(part.get(_RESULT)):
            return [_result(result).part(as_text(result.get("name")))]
        if hosted := self.hosted_calls([{"parts": [{key: camel_keys(as_object(it)) for key, it in part.items()}]}]):
            return [MessagePart(StepKind.CALL, given, name) for name, given in hosted]
        if outcome := as_object(part.get("codeExecutionResult") or part.get("toolResponse")):
            return [MessagePart(StepKind.RESULT, outcome.get("output", outcome.get("response")))]
        if part.get("thought") or part.keys() == {"thoughtSignature"}:
            return [MessagePart(Wordless.UNSEEN, part)]
        if part.keys() & {"inlineData", "fileData"}:
            return [MessagePart(Wordless.MEDIA, part)]
        return [MessagePart(StepKind.SAY, part["text"])] if "text" in part else []

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        # Only the first candidate is followed, so the calls of another must not reach the program.
        first, *others = as_objects(body["candidates"])
        others = [each for each in others if not _all(as_object(each.get("content")), _CALL)]
        return body | {"candidates": [first | {"content": items[0]}, *others]}

    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        candidate = {"index": 0, "content": self.reply_items(text, ())[0], "finishReason": "STOP"}
        counts = dict.fromkeys((*self.token_keys, "totalTokenCount"), 0) | usage
        return {"candidates": [candidate], self.usage_key: counts, "modelVersion": as_text(request.get("model"))}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        yield event(answer, is_named=False)


def _fields(sent: object) -> Json:
    """In one spelling. With both, the gate might read one and the server the other."""
    fields = camel_keys(as_object(sent))
    if not isinstance(sent, dict) or len(fields) < sum(value is not None for value in sent.values()):
        raise ModelError(FaultKind.REQUEST, "A part of the program's request is no object, or has a key twice.")
    return fields


def _listed(value: object) -> list[object]:
    """The server takes one value for a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _content(sent: object) -> Json:
    content = _fields(sent)
    parts = list(map(_fields, _listed(content.get("parts"))))
    return content | {"parts": [it | {key: _fields(it[key]) for key in (_CALL, _RESULT) if key in it} for it in parts]}


def _all(item: Json, key: str) -> list[Json]:
    return [as_object(part[key]) for part in as_objects(item.get("parts")) if key in part]


def _spoken(parts: Sequence[Json]) -> str:
    return "".join(as_text(part.get("text")) for part in parts if not part.get("thought"))


def _function(call: Json) -> Json:
    return {"name": call.get("name"), "arguments": call.get("args", {})}


def _echo(call: ToolCall) -> Json:
    return {"id": call.id, "name": call.echo["name"], "args": load(call.echo["arguments"])}


def _result(result: Json) -> ProgramResult:
    """A response must be an object, so clients wrap any other value in one."""
    response = as_object(result.get("response"))
    key = next((key for key in ("output", "result", "content", "error") if response.keys() == {key}), None)
    text = value_text(response[key]) if key else dump(response)
    return ProgramResult(as_text(result.get("id")), text, key == "error")


def _without_made_up_id(part: Json) -> Json:
    keys = [key for key in (_CALL, _RESULT) if _MADE_UP_ID.fullmatch(as_text(as_object(part.get(key)).get("id")))]
    return part | {key: without(part[key], "id") for key in keys}
