"""Chat Completions, as served to a program."""

from collections.abc import Collection, Iterator, Sequence

from gate.core.json_values import Json, as_object, as_objects, as_text
from gate.model.formats.api import ProgramResult, content_text, event, planted_among, system_in
from gate.model.formats.chat import Chat


class ChatApi(Chat):
    schema_key = "parameters"
    free_choice: object = "auto"

    def functions(self, request: Json) -> list[Json]:
        return [as_object(tool.get("function")) for tool in as_objects(request.get("tools")) if _is_function(tool)]

    def hosted(self, request: Json) -> list[str]:
        types = [str(tool["type"]) for tool in as_objects(request.get("tools")) if not _is_function(tool)]
        return types if request.get("web_search_options") is None else [*types, "web_search"]

    def hosted_calls(self, items: Sequence[Json]) -> list[tuple[str, object]]:
        return []  # This API does not report them.

    def system(self, request: Json) -> str:
        return system_in(request["messages"])

    def planted(self, request: Json, text: str) -> Json:
        return request | {"messages": planted_among(request["messages"], text, "text")}

    def call_ids(self, item: Json) -> list[str]:
        return [as_text(call.get("id")) for call in as_objects(item.get("tool_calls"))]

    def results(self, item: Json) -> list[ProgramResult]:
        if item.get("role") != "tool":
            return []
        return [ProgramResult(as_text(item.get("tool_call_id")), content_text(item.get("content")))]

    def keeping(self, items: Sequence[Json], ids: Collection[str], *, alone: bool = False) -> list[Json]:
        [message] = items
        calls = [call for call in message["tool_calls"] if call["id"] in ids]
        return [({"role": "assistant", "content": None} if alone else message) | {"tool_calls": calls}]

    def joined(self, items: Sequence[Json]) -> list[Json]:
        return list(items)

    def answer(self, body: Json, items: Sequence[Json]) -> Json:
        first, *others = as_objects(body["choices"])
        # With `n` above 1 only the first choice is followed, so the calls of another must not reach the program.
        choices = [first | {"message": items[0]}, *(each for each in others if not _has_calls(each))]
        for choice in choices:
            choice["message"] = {k: v for k, v in as_object(choice.get("message")).items() if k != "function_call"}
            reason = "length" if choice.get("finish_reason") == "length" else "stop"
            choice["finish_reason"] = "tool_calls" if _has_calls(choice) else reason
        return body | {"choices": [choice | {"index": index} for index, choice in enumerate(choices)]}

    def events(self, answer: Json, request: Json) -> Iterator[str]:
        head = {key: value for key, value in answer.items() if key != "usage"} | {"object": "chat.completion.chunk"}
        for choice in answer["choices"]:
            for part in _parts(choice):
                part = {"index": choice["index"], "delta": {}, "finish_reason": None} | part
                yield event(head | {"choices": [part]}, is_named=False)
        if as_object(request.get("stream_options")).get("include_usage"):
            yield event(head | {"choices": [], "usage": answer.get("usage")}, is_named=False)
        yield "data: [DONE]\n\n"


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
