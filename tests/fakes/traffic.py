"""Made-up live traffic, as lines for `gate score` and as OTLP JSON."""

import json
from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
QUESTION, RESULT = "What was Acme's revenue in 2025?", '{"company": "Acme", "year": 2025, "revenue_usd": 4200}'


def answer(is_right):
    return f"Acme's revenue in 2025 was ${'4,200' if is_right else '7,950'}."


def line(id, is_right=True, hour=0, **more):
    call = {"id": "c1", "type": "function", "function": {"name": "revenue", "arguments": '{"company": "Acme"}'}}
    messages = [
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": RESULT},
        {"role": "assistant", "content": answer(is_right)},
    ]
    return {"id": id, "timestamp": (START + timedelta(hours=hour)).isoformat(), "messages": messages} | more


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def value(item):
    if isinstance(item, dict):
        return {"kvlistValue": {"values": pairs(item)}}
    if isinstance(item, list):
        return {"arrayValue": {"values": list(map(value, item))}}
    kind = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}[type(item)]
    return {kind: str(item) if kind == "intValue" else item}


def pairs(attributes):
    return [{"key": key, "value": value(item)} for key, item in attributes.items()]


def nanos(second):
    return str(int(START.timestamp()) * 10**9 + int(second * 1e9))


def span(number, attributes, *, parent=None, trace=1, start=None, end=None, **more):
    """Unless told otherwise, it starts at its number of seconds."""
    start = number if start is None else start
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": "span",
        "startTimeUnixNano": nanos(start),
        "endTimeUnixNano": nanos(start + 0.5 if end is None else end),
        "attributes": pairs(attributes),
    } | more


def export(*spans, resource=None):
    return {"resourceSpans": [{"resource": {"attributes": pairs(resource or {})}, "scopeSpans": [{"spans": spans}]}]}


def log(name, number, attributes, *, trace=1, second=0, **more):
    ids = {"traceId": f"{trace:032x}", "spanId": f"{number:016x}", "timeUnixNano": nanos(second)}
    record = ids | {"eventName": name, "attributes": pairs(attributes)} | more
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}


def text(role, content):
    return {"role": role, "parts": [{"type": "text", "content": content}]}


def chat(heard, said, **more):
    content = {"gen_ai.input.messages": json.dumps(heard), "gen_ai.output.messages": json.dumps([said])}
    usage = {"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10}
    return {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4.1-mini"} | usage | content | more


ASK = text("user", QUESTION)
CALL = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", "name": "revenue", "arguments": {"n": 1}}]}
TOLD = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": RESULT}]}
TOOL = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "revenue", "gen_ai.tool.call.id": "c1"}
AGENT = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "sales"}


def spans(trace=1, is_right=True, second=0, **on_agent):
    """The conversation of `line`: an agent's span over a model call, a tool call and another model call."""
    reply = text("assistant", answer(is_right))
    inner = [chat([ASK], CALL), TOOL | {"gen_ai.tool.call.result": RESULT}, chat([ASK, CALL, TOLD], reply)]
    return [
        span(1, AGENT | on_agent, trace=trace, start=second, end=second + 5),
        *(span(number, each, parent=1, trace=trace, start=second + number) for number, each in enumerate(inner, 2)),
    ]
