"""A trace's steps as the messages of the GenAI conventions."""

import json
from collections.abc import Iterable
from typing import Any

from gate.core.trace import Step, StepKind

_ROLES = {StepKind.USER: "user", StepKind.RESULT: "tool"}


def input_messages(steps: Iterable[Step]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = []
    for step in steps:
        role = _ROLES.get(step.kind, "assistant")
        if not (messages and messages[-1]["role"] == role == "assistant"):
            messages.append({"role": role, "parts": []})
        messages[-1]["parts"].append(_part(step))
    return messages


def output_messages(steps: Iterable[Step]) -> list[dict[str, Any]]:
    parts = [_part(step) for step in steps]
    reason = "tool_call" if any(part["type"] == "tool_call" for part in parts) else "stop"
    return [{"role": "assistant", "parts": parts, "finish_reason": reason}]


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _part(step: Step) -> dict[str, Any]:
    match step.kind:
        case StepKind.CALL | StepKind.DELEGATE:
            arguments = step.text if step.args is None else step.args
            return {"type": "tool_call", "id": step.call_id, "name": step.tool, "arguments": arguments}
        case StepKind.RESULT:
            return {"type": "tool_call_response", "id": step.call_id, "response": step.text}
    return {"type": "text", "content": step.text}
