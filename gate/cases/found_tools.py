"""What trying a program shows of a tool, besides its definition."""

from typing import Any, Literal, NamedTuple

from pydantic import Field

from gate.spec.project import Agent, Tool


class Move(NamedTuple):
    """A call that leads to another of a program's agents."""

    tool: str
    choice: tuple[tuple[str, Any], ...] = ()  # The arguments that say which.


class FoundTool(Tool):
    """A tool of a program with several agents, or a source: what its code takes from the fixtures."""

    holders: tuple[Move | None, ...] = Field(default=(), exclude=True)  # Each agent by a move to it, the first by None.
    route: tuple[Move, ...] = Field(default=(), exclude=True)  # The moves that lead towards one, the nearest last.
    # No model is offered a source: the program's own code calls it, or one of its tools that really run.
    caller: Literal["model", "code", "tool"] = Field(default="model", exclude=True)


def is_source(tool: Tool) -> bool:
    return isinstance(tool, FoundTool) and tool.caller != "model"


def retrievers(agent: Agent) -> list[str]:
    """The sources that the program calls by itself, whatever the model does."""
    found = (tool for tool in agent.tools if isinstance(tool, FoundTool) and tool.caller == "code")
    return [tool.name for tool in found if tool.name not in agent.side_effects]


def route_to(name: str, agent: Agent) -> tuple[Move, ...]:
    return tool.route if (tool := _found(name, agent)) else ()


def are_apart(one: str, other: str, agent: Agent) -> bool:
    """Whether it is known that none of the program's agents has both tools."""
    first, second = (tool.holders if (tool := _found(name, agent)) else () for name in (one, other))
    return bool(first and second) and not any(holder in second for holder in first)


def _found(name: str, agent: Agent) -> FoundTool | None:
    return next((tool for tool in agent.tools if tool.name == name and isinstance(tool, FoundTool)), None)
