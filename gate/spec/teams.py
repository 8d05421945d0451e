"""Joins each agent to those that it delegates to."""

from collections.abc import Mapping
from dataclasses import replace

from gate.core.problem import quoted, suggest
from gate.spec.node import Node
from gate.spec.project import Agent


def reachable(name: str, agents: Node) -> list[str]:
    """The agent, and all that a task can reach from it, as gate.yml has them."""
    found = [name]
    for member in found:
        found += [str(at.value) for at in agents[member]["delegates"].each() if str(at.value) not in found]
    return found


def with_delegates(loaded: Mapping[str, Agent], agents: Node) -> dict[str, Agent]:
    joined: dict[str, Agent] = {}

    def join(name: str, callers: tuple[str, ...]) -> Agent:
        if name not in joined:
            delegates = []
            for at in agents[name]["delegates"].each():
                other = str(at.value)
                if other not in agents.names():
                    at.report(f"unknown agent {quoted(other)}", suggest(other, agents.names()))
                elif other in (*callers, name):
                    at.report(f"{quoted(other)} would end up delegating to itself", "Take one step out of the circle.")
                elif other in loaded and loaded[other].program:
                    at.report(f"{quoted(other)} is a program", "Only an agent with a `prompt` can be a delegate.")
                elif other in loaded:
                    delegates.append(join(other, (*callers, name)))
            joined[name] = replace(loaded[name], delegates=tuple(delegates))
        return joined[name]

    return {name: join(name, ()) for name in loaded}
