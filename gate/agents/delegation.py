"""An agent's delegates, as tools that its model can call."""

import re

from gate.core.json_values import as_text
from gate.core.problem import quoted
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.dialect import ToolCall
from gate.spec.project import Agent, Tool

NO_TASK = "Error: `task` must be text that says what to do."
NO_REPORT = "Error: The agent did not finish."
_NAME_LENGTH = 64
_TASK = {"type": "string", "description": "What to do, with every detail needed. The agent is told nothing else."}
_PARAMETERS = {"type": "object", "properties": {"task": _TASK}, "required": ["task"], "additionalProperties": False}


def delegates_by_tool(agent: Agent) -> dict[str, Agent]:
    """Raises `ModelError` when two tools would have one name."""
    found: dict[str, Agent] = {}
    for delegate in agent.delegates:
        tool = re.sub(r"[^A-Za-z0-9_-]", "_", f"ask_{delegate.name}")[:_NAME_LENGTH]
        if found.setdefault(tool, delegate).name != delegate.name or any(own.name == tool for own in agent.tools):
            problem = f"{quoted(agent.name)} asks {quoted(delegate.name)} through a tool named {quoted(tool)}"
            raise ModelError(
                FaultKind.SETTINGS, f"{problem}, and has another of that name. Rename the tool or the agent."
            )
    return found


def as_tool(name: str, delegate: Agent) -> Tool:
    description = delegate.description.strip() or f"Hands a task to the agent {delegate.name}, and returns its answer."
    return Tool(name=name, description=description, parameters=_PARAMETERS)


def task_of(call: ToolCall) -> str:
    """Empty when the call gives none."""
    return as_text((call.args or {}).get("task")).strip()
