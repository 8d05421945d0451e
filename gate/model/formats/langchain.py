"""LangChain's messages, as `dumpd`, `messages_to_dict`, `model_dump` and tracing tools write them."""

from gate.core.json_values import Json, as_list, as_object, as_text

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "function"}


def as_chat(message: Json) -> Json:
    """With a `role`, and with every call under `tool_calls`. A message that is not LangChain's stays as it is."""
    if message.get("type") == "constructor" and "kwargs" in message:
        message = {"type": (as_list(message.get("id")) or [None])[-1]} | as_object(message["kwargs"])
    elif message.keys() == {"type", "data"} and _role(message.get("type")) in (*_ROLES, "chat"):
        message = {"type": message["type"]} | as_object(message["data"])
    kind = _role(message.get("role") or message.get("type"))
    if kind in _ROLES and (message.get("role") or "content" in message):
        message = message | {"role": _ROLES[kind]}
    extra = as_object(message.get("additional_kwargs"))
    if not (extra or message.get("invalid_tool_calls") or message.get("tool_call_chunks")):
        return message
    # The provider's own form of a call is kept beside the parsed one. A call that did not parse was still made.
    calls = [*_listed(message.get("tool_calls")), *_listed(message.get("invalid_tool_calls"))]
    for raw in (extra.get("tool_calls"), message.get("tool_call_chunks"), extra.get("function_call")):
        calls += [entry for entry in _listed(raw) if not any(_is_same(entry, call) for call in calls)]
    content = message.get("content")
    if hosted := _listed(extra.get("tool_outputs")):
        content = [*hosted, *_listed(content)]
    kept = {key: it for key, it in message.items() if key not in ("invalid_tool_calls", "tool_call_chunks")}
    said = {key: extra[key] for key in ("refusal", "audio") if extra.get(key)}
    return kept | said | {"content": content, "tool_calls": calls}


def _role(name: object) -> str:
    """From `ai`, `AIMessage` or `AIMessageChunk`."""
    return as_text(name).strip().lower().removesuffix("chunk").removesuffix("message")


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _is_same(one: object, other: object) -> bool:
    first, second = (as_object(it) | as_object(as_object(it).get("function")) for it in (one, other))
    key = "id" if first.get("id") and second.get("id") else "name"
    return first.get(key) == second.get(key)
