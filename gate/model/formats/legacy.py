"""Chat Completions' older `functions`, turned into `tools` on the way in and back on the way out."""

from gate.core.json_values import Json, as_object, as_objects, load


class LegacyCalls:
    """Such calls have no ids, so one in a later history is known by its name and arguments."""

    def __init__(self) -> None:
        self._given: list[Json] = []

    def modern(self, request: Json) -> Json:
        body = {key: value for key, value in request.items() if key not in ("functions", "function_call")}
        if functions := as_objects(request.get("functions")):
            body["tools"] = [*as_objects(body.get("tools")), *({"type": "function", "function": f} for f in functions)]
            if choice := request.get("function_call"):
                body["tool_choice"] = {"type": "function", "function": choice} if isinstance(choice, dict) else choice
        return body | {"messages": self._history(request["messages"])}

    def dated(self, answer: Json) -> Json:
        first, *others = answer["choices"]
        message = dict(first["message"])
        if not (calls := message.pop("tool_calls", None)):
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


def _essence(function: Json) -> object:
    return function.get("name"), load(str(function.get("arguments")))
