"""Reads a case's `history`: the chat messages that come before its input."""

import json
from typing import Any

from gate.core.trace import Step, StepKind
from gate.spec.readers.node import Node


def read_history(node: Node) -> tuple[Step, ...]:
    steps: list[Step] = []
    tools: dict[str, str] = {}
    for message in (item.value for item in node.each()):
        text = message.get("content") or ""
        if message["role"] == "tool":
            id = message["tool_call_id"]
            steps.append(Step(kind=StepKind.RESULT, tool=tools[id], call_id=id, text=text))
        elif text:
            steps.append(Step(kind=StepKind.USER if message["role"] == "user" else StepKind.SAY, text=text))
        for call in message.get("tool_calls") or ():
            function: dict[str, Any] = call["function"]
            tools[call["id"]], sent = function["name"], function["arguments"]
            steps.append(
                Step(kind=StepKind.CALL, tool=function["name"], call_id=call["id"], text=sent, args=json.loads(sent))
            )
    return tuple(steps)
