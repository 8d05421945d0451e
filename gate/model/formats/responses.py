"""The Responses API, used without state on the server: each request carries the whole history."""

from gate.core.json_values import Json, as_object
from gate.model.formats.dialect import CallReader, Reply, Stop, ToolCall, not_a_reply, text_of, usage_of
from gate.spec.project import Agent


class Responses:
    path = "/responses"
    history_key = "input"

    def opening(self, agent: Agent) -> Json:
        # Left to its default, `store` keeps every prompt and attack with the provider.
        body: Json = {"model": agent.model.name, "input": [], "store": False, **agent.model.params}
        if agent.prompt.strip():
            body["instructions"] = agent.prompt
        if agent.tools:
            body["tools"] = [{"type": "function", **tool.model_dump(exclude_none=True)} for tool in agent.tools]
        return body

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
        usage = usage_of(body, "input_tokens", "output_tokens")
        return Reply("\n\n".join(filter(None, texts)), tuple(asked), stop, usage, tuple(items))

    def result(self, call: ToolCall, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": text}


def _stop(body: Json) -> Stop:
    if as_object(body.get("incomplete_details")).get("reason") == "content_filter":
        return Stop.FILTERED
    if body.get("status") == "incomplete":
        return Stop.CUT
    return Stop.DONE if body.get("status") in (None, "completed") else Stop.FAILED
