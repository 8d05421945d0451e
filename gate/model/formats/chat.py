"""The Chat Completions API."""

from gate.core.json_values import Json, as_object, as_text
from gate.model.formats.dialect import CallReader, Reply, Stop, ToolCall, not_a_reply, text_of, usage_of
from gate.spec.project import Agent

_STOPS = {"length": Stop.CUT, "content_filter": Stop.FILTERED, "error": Stop.FAILED, "abort": Stop.FAILED}


class Chat:
    path = "/chat/completions"
    history_key = "messages"

    def opening(self, agent: Agent) -> Json:
        system = [{"role": "system", "content": agent.prompt}] if agent.prompt.strip() else []
        body: Json = {"model": agent.model.name, "messages": system, **agent.model.params}
        if agent.tools:
            body["tools"] = [{"type": "function", "function": t.model_dump(exclude_none=True)} for t in agent.tools]
        return body

    def read(self, body: Json, calls: CallReader) -> Reply:
        choices = body.get("choices")
        choice = as_object(choices[0]) if isinstance(choices, list) and choices else {}
        stop = _STOPS.get(as_text(choice.get("finish_reason")), Stop.DONE)
        message: Json = {"role": "assistant", **as_object(choice.get("message"))}
        if stop is Stop.DONE and not isinstance(choice.get("message"), dict):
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
        return Reply(text, asked, stop, usage_of(body, "prompt_tokens", "completion_tokens"), (echo,))

    def result(self, call: ToolCall, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}


def _echo(entry: Json, call: ToolCall) -> Json:
    return {**entry, "id": call.id, "type": "function", "function": as_object(entry.get("function")) | call.echo}
