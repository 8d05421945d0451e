"""Joins an agent's entry in gate.yml with the files that it names, and with the agents that it delegates to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from gate.core.errors import quoted, suggest
from gate.core.frozen import Strict
from gate.model.settings import Limits, Model
from gate.spec.config import AgentConfig, model_keys
from gate.spec.loader.sources import load_tools, locate
from gate.spec.loader.tools import check_tool_name
from gate.spec.project import OWN_MODEL, Agent, Program, Tool
from gate.spec.prompts.reading import read_prompt
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

S = TypeVar("S", bound=Strict)


@dataclass(frozen=True)
class LoadedAgent:
    """Each part is None when a mistake, already reported, leaves it unknown."""

    agent: Agent | None = None
    tool_names: tuple[str, ...] | None = None
    config: AgentConfig | None = None


def load_agent(files: Files, root: Node, name: str) -> LoadedAgent:
    node = root["agents"][name]
    if (config := node.parse(AgentConfig)) is None:
        return LoadedAgent()
    model, limits = model_and_limits(root, name)
    prompt = read_prompt(files, config, node)
    before = len(files.mistakes)
    tools, tool_files, complete = load_tools(files, locate(files, config.tools, node["tools"]))
    # A program's tools are discovered when it runs, unless they are listed.
    is_known = complete and len(files.mistakes) == before and bool(config.prompt or config.tools)
    tool_names = tuple(tools) if is_known else None
    for tool, at in zip(config.side_effects, node["side_effects"].each(), strict=True):
        check_tool_name(tool, name, tool_names, at)
    if model is None or limits is None:
        return LoadedAgent(None, tool_names)
    agent = Agent(
        name=name,
        model=model,
        prompt=prompt.text,
        tools=tuple(tools.values()),
        side_effects=frozenset(config.side_effects),
        limits=limits,
        prompt_files=prompt.files,
        tool_files=tool_files,
        program=None if config.prompt else Program(config, files.snapshot, files.folder),
        description=config.description,
    )
    return LoadedAgent(agent, tool_names, config)


def prompt_and_tools(files: Files, config: AgentConfig, node: Node) -> tuple[str, tuple[Tool, ...]]:
    tools, _, _ = load_tools(files, locate(files, config.tools, node["tools"]))
    return read_prompt(files, config, node).text, tuple(tools.values())


def model_and_limits(root: Node, name: str) -> tuple[Model | None, Limits | None]:
    """The agent's own keys over the top-level ones."""
    node = root["agents"][name]
    limits = _overridden(Limits, root["limits"], node["limits"])
    if root["model"].value is None and node["model"].value is None:
        if node["prompt"].value is None:
            return OWN_MODEL, limits
        node.report(f"the agent {quoted(name)} has no model", "Add `model: NAME` to it, or at the top level.")
        return None, limits
    return _overridden(Model, root["model"], node["model"]), limits


def _overridden(section: type[S], top: Node, own: Node) -> S | None:
    layers: list[Any] = [model_keys(node.value) if section is Model else node.value for node in (top, own)]
    if not all(isinstance(layer, dict | None) for layer in layers):
        return None
    if layers[0] is not None and top.parse(section, layers[0]) is None:
        return None
    general, particular = (layer or {} for layer in layers)
    if section is Model and _changes_provider(general, particular):
        general = {key: general[key] for key in general.keys() & {"name"}}
    return own.parse(section, {**general, **particular})


def _changes_provider(general: Mapping[str, Any], particular: Mapping[str, Any]) -> bool:
    """One provider's key, address and parameters are no use to another, and the key must not reach it."""
    if "api" not in particular:
        return False
    from gate.model.formats.registry import FORMATS

    before, after = FORMATS[general.get("api", "chat")], FORMATS.get(str(particular["api"]))
    return after is not None and after.provider is not before.provider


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
