"""Anthropic's Messages API, as programs use it through the proxy."""

from gate.core.json_values import Json, as_objects, as_text, load
from gate.model.formats.dialect import CallReader, Reply, Stop, ToolCall, not_a_reply, text_of, usage_of

_STOPS = {"max_tokens": Stop.CUT, "model_context_window_exceeded": Stop.CUT, "refusal": Stop.FILTERED}


class Messages:
    path = "/messages"
    history_key = "messages"

    def read(self, body: Json, calls: CallReader) -> Reply:
        if not isinstance(body.get("content"), list):
            raise not_a_reply("content")
        blocks, asked = [dict(block) for block in as_objects(body["content"])], []
        for block in blocks:
            if block.get("type") == "tool_use":
                call = calls.read(block.get("id"), {"name": block.get("name"), "arguments": block.get("input")})
                asked.append(call)
                block.update(id=call.id, name=call.echo["name"], input=load(call.echo["arguments"]))
        usage = usage_of(body, "input_tokens", "output_tokens")
        stop = _STOPS.get(as_text(body.get("stop_reason")), Stop.DONE)
        return Reply(text_of(blocks), tuple(asked), stop, usage, ({"role": "assistant", "content": blocks},))

    def result(self, call: ToolCall, text: str) -> Json:
        return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call.id, "content": text}]}
