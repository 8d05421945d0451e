"""OpenAI's Chat Completions API, with its older `functions`."""

import time
from collections.abc import Collection, Iterator, Sequence
from secrets import token_hex

from gate.core.json_values import Json, as_object, as_objects, as_text, load
from gate.model.formats.base import (
    Format,
    ProgramResult,
    Reword,
    Translator,
    planted_among,
    system_in,
    system_rewritten,
    without,
)
from gate.model.formats.images import InputImage
from gate.model.formats.reply import CallReader, Reply, Stop, ToolCall, not_a_reply, stop_of, text_of
from gate.model.formats.schemas import with_object_schema
from gate.model.formats.streams import event
from gate.model.settings import Model


class _LegacyFunctions(Translator):
    """Turns `functions` into `tools`, and back. Passed on unread, their calls would run the program's real tools.

    Such calls have no ids, so one in a later history is known by its name and arguments.
    """

    def __init__(self) -> None:
        self._given: list[Json] = []

    def request(self, sent: Json) -> Json:
        body = without(sent, "functions", "function_call")
        if functions := as_objects(sent.get("functions")):
            body["tools"] = [*as_objects(body.get("tools")), *({"type": "function", "function": f} for f in functions)]
            if choice := sent.get("function_call"):
                body["tool_choice"] = {"type": "function", "function": choice} if isinstance(choice, dict) else choice
        return body | {"messages": self._history(sent["messages"])}

    def answer(self, answer: Json, sent: Json, history: list[Json]) -> Json:
        first, *others = answer["choices"]
        message = dict(first["message"])
        calls = message.pop("tool_calls", None)
        if not (calls and sent.get("functions")) or sent.get("tools"):
            return answer
        self._given.append(calls[0])
        message["function_call"] = calls[0]["function"]
        return answer | {"choices": [first | {"message": message, "finish_reason": "function_call"}, *others]}

    def _history(self, messages: list[Json]) -> list[Json]:
        unused, history, call_id = list(self._given), [], None
        for index, message in enumerate(messages):
            if function := as_object(message.get("function_call")):
                call = {"id": f"function{index}", "type": "function", "function": function}
                if same := [each for each in unused if _essence(each["function"]) == _essence(function)]:
                    unused.remove(call := same[0])
                call_id = call["id"]
                message = {"role": "assistant", "content": message.get("content"), "tool_calls": [call]}
            elif message.get("role") == "function" and call_id:
                message, call_id = {"role": "tool", "tool_call_id": call_id, "content": message.get("content")}, None
            history.append(message)
        return history


class Chat(Format):
    path = "/chat/completions"
    translator = _LegacyFunctions
    token_keys = ("prompt_tokens", "completion_tokens")

    def opening(self, model: Model, prompt: str, tools: Sequence[Json]) -> Json:
        system = [{"role": "system", "content": prompt}] if prompt.strip() else []
        body: Json = {"model": model.name, "messages": system, **model.params}
        if tools:
            body["tools"] = [{"type": "function", "function": with_object_schema(tool)} for tool in tools]
        return body

    def image_part(self, image: InputImage) -> Json:
        return {
            "type": "image_url",
            "image_url": {"url": image.url} | ({"detail": image.detail} if image.detail else {}),
        }

    def result_item(self, call: ToolCall, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}

    def reply_items(self, text: str, calls: Sequence[ToolCall]) -> list[Json]:
        listed = {"tool_calls": [_echo({}, call) for call in calls]} if calls else {}
        return [{"role": "assistant", "content": text or None, **listed}]

    def read(self, body: Json, calls: CallReader) -> Reply:
        choices = body.get("choices")
        choice = as_object(choices[0]) if isinstance(choices, list) and choices else {}
        stop = stop_of(choice.get("finish_reason"))
        message: Json = {"role": "assistant", **as_object(choice.get("message"))}
        is_whole = isinstance(choice.get("message"), dict) and isinstance(message.get("content"), str | list | None)
        if stop is Stop.DONE and not is_whole and not message.get("tool_calls"):
            raise not_a_reply("message")
        # The list decides whether there are calls: `finish_reason` is wrong in both directions on some servers.
        listed: object = message.pop("tool_calls", None) or []
        entries = [as_object(entry) for entry in (listed if isinstance(listed, list) else [listed])]
        asked = tuple(calls.read(entry.get("id"), as_object(entry.get("function"))) for entry in entries)
        text = text_of(message.get("content")) or as_text(message.get("refusal"))
        if asked:
            echo = {**message, "tool_calls": list(map(_echo, entries, asked))}
        else:
            echo = {**message, "content": message.get("content") or text}  # Null is refused without calls.
        return Reply(text, asked, stop, (echo,))

    def system(self, request: Json) -> str:
        return system_in(request["messages"])

    def with_system(self, request: Json, rewrite: Reword) -> Json:
        return request | {"messages": system_rewritten(request["messages"], rewrite)}

    def planted(self, request: Json, text: str) -> Json:
        return request | {"messages": planted_among(request["messages"], text, "text")}

    def functions(self, request: Json) -> list[Json]:
        return [as_object(tool.get("function")) for tool in as_objects(request.get("tools")) if _is_function(tool)]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool["type"]) for tool in as_objects(request.get("tools")) if not _is_function(tool)]
        return types if request.get("web_search_options") is None else [*types, "web_search"]

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(call.get("id")) for call in as_objects(item.get("tool_calls"))]

    def results(self, item: Json) -> list[ProgramResult]:
        if item.get("role") != "tool":
            return []
        return [ProgramResult(as_text(item.get("tool_call_id")), self.text(item))]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        [message] = items
        calls = [call for call in message["tool_calls"] if call["id"] in ids]
        return [({"role": "assistant", "content": None} if alone else message) | {"tool_calls": calls}]

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        first, *others = as_objects(body["choices"])
        # With `n` above 1 only the first choice is followed, so the calls of another must not reach the program.
        choices = [first | {"message": items[0]}, *(each for each in others if not _has_calls(each))]
        for choice in choices:
            choice["message"] = without(as_object(choice.get("message")), "function_call")
            reason = "length" if choice.get("finish_reason") == "length" else "stop"
            choice["finish_reason"] = "tool_calls" if _has_calls(choice) else reason
        return body | {"choices": [choice | {"index": index} for index, choice in enumerate(choices)]}

    def stand_in(self, request: Json, text: str, usage: Json) -> Json:
        head = {"id": f"chatcmpl-{token_hex(12)}", "object": "chat.completion", "created": int(time.time())}
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0} | usage
        return {**head, "model": as_text(request.get("model")), "choices": [choice], "usage": usage}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        head = without(answer, "usage") | {"object": "chat.completion.chunk"}
        for choice in answer["choices"]:
            for part in _parts(choice):
                part = {"index": choice["index"], "delta": {}, "finish_reason": None} | part
                yield event(head | {"choices": [part]}, is_named=False)
        if as_object(request.get("stream_options")).get("include_usage"):
            yield event(head | {"choices": [], "usage": answer.get("usage")}, is_named=False)
        yield "data: [DONE]\n\n"


def _essence(function: Json) -> object:
    return function.get("name"), load(str(function.get("arguments")))


def _echo(entry: Json, call: ToolCall) -> Json:
    return {**entry, "id": call.id, "type": "function", "function": as_object(entry.get("function")) | call.echo}


def _is_function(tool: Json) -> bool:
    return tool.get("type") in (None, "function")


def _has_calls(choice: Json) -> bool:
    return any(as_object(choice.get("message")).get(key) for key in ("tool_calls", "function_call"))


def _parts(choice: Json) -> Iterator[Json]:
    message = choice["message"]
    yield {"delta": {"role": "assistant", "content": "" if message.get("content") else None}}
    if rest := {key: value for key, value in message.items() if value and key not in ("role", "tool_calls")}:
        yield {"delta": rest, "logprobs": choice.get("logprobs")}
    for index, call in enumerate(message.get("tool_calls") or []):
        function = call["function"]
        yield {"delta": {"tool_calls": [call | {"index": index, "function": function | {"arguments": ""}}]}}
        yield {"delta": {"tool_calls": [{"index": index, "function": {"arguments": function["arguments"]}}]}}
    yield {"finish_reason": choice["finish_reason"]}
