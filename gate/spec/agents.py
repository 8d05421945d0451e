"""Joins an agent's entry in gate.yml with the files that it names."""

import posixpath
from dataclasses import dataclass
from typing import Any, TypeVar

from gate.core.frozen import Strict
from gate.core.problem import quoted
from gate.model.settings import Limits, Model
from gate.spec.config import AgentConfig, Source, model_keys
from gate.spec.files import Files
from gate.spec.node import Node
from gate.spec.project import Agent, Program, Tool
from gate.spec.prompts import read_prompt
from gate.spec.sources import find_key
from gate.spec.tools import check_tool_name, read_tools

OWN_MODEL = Model(name="the program's own")
S = TypeVar("S", bound=Strict)
_Located = list[tuple[str, str | None, Node]]


@dataclass(frozen=True)
class LoadedAgent:
    """Each part is None when a mistake, already reported, leaves it unknown."""

    agent: Agent | None = None
    tool_names: tuple[str, ...] | None = None
    config: AgentConfig | None = None


def load_agent(files: Files, root: Node, name: str) -> LoadedAgent:
    spot = root["agents"][name]
    if (config := spot.parse(AgentConfig)) is None:
        return LoadedAgent()
    model, limits = settings(root, name)
    prompt_sources = _locate(files, config.prompt, spot["prompt"])
    parts = [read_prompt(files, path, key, config.variables, at) for path, key, at in prompt_sources]
    before = len(files.mistakes)
    tool_sources = _locate(files, config.tools, spot["tools"])
    tools, complete = _tools(files, tool_sources)
    # A program's tools are learnt when it runs, unless they are listed.
    is_known = complete and len(files.mistakes) == before and bool(config.prompt or config.tools)
    tool_names = tuple(tools) if is_known else None
    for tool, at in zip(config.side_effects, spot["side_effects"].each(), strict=True):
        check_tool_name(tool, name, tool_names, at)
    if model is None or limits is None:
        return LoadedAgent(None, tool_names)
    agent = Agent(
        name=name,
        model=model,
        prompt="\n\n".join(filter(None, parts)),
        tools=tuple(tools.values()),
        side_effects=frozenset(config.side_effects),
        limits=limits,
        prompt_files=tuple(dict.fromkeys(path for path, _, _ in prompt_sources)),
        tool_files=tuple(dict.fromkeys(path for path, _, _ in tool_sources)),
        program=None if config.prompt else Program(config, files.snapshot, posixpath.dirname(files.config_path)),
        description=config.description,
    )
    return LoadedAgent(agent, tool_names, config)


def settings(root: Node, name: str) -> tuple[Model | None, Limits | None]:
    """The agent's model and limits: its own keys over the top-level ones."""
    spot = root["agents"][name]
    limits = _overridden(Limits, root["limits"], spot["limits"])
    if root["model"].value is None and spot["model"].value is None:
        if spot["prompt"].value is None:
            return OWN_MODEL, limits
        spot.report(f"the agent {quoted(name)} has no model", "Add `model: NAME` to it, or at the top level.")
        return None, limits
    return _overridden(Model, root["model"], spot["model"]), limits


def _overridden(section: type[S], top: Node, own: Node) -> S | None:
    layers: list[Any] = [model_keys(spot.value) if section is Model else spot.value for spot in (top, own)]
    if not all(isinstance(layer, dict | None) for layer in layers):
        return None
    if layers[0] is not None and top.parse(section, layers[0]) is None:
        return None
    return own.parse(section, {**(layers[0] or {}), **(layers[1] or {})})


def _locate(files: Files, sources: tuple[Source, ...], spot: Node) -> _Located:
    pairs = zip(sources, spot.each(), strict=True)
    return [(path, source.key, at) for source, at in pairs if (path := files.locate(source.file, at))]


def _tools(files: Files, sources: _Located) -> tuple[dict[str, Tool], bool]:
    """The tools by name, and whether every file could be read."""
    tools: dict[str, Tool] = {}
    complete = True
    for path, key, at in sources:
        if path.lower().endswith(".py"):
            at.report("tools cannot be read from Python", "Write the definitions to a JSON or YAML file.")
        elif (root := files.document(path, at, ours=False)) and (found := find_key(root, key or "", at)):
            for tool, spot in read_tools(found):
                if tools.setdefault(tool.name, tool) is not tool:
                    spot.report(f"the tool {quoted(tool.name)} is defined twice", "Remove or rename one of the two.")
        else:
            complete = False
    return tools, complete
