"""Puts the prompts, tools and programs that were found together into agents."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from gate.authoring.init import javascript, programs
from gate.authoring.init.found import FoundAgent, name_for, telling_words
from gate.authoring.init.search import AgentFiles, FoundPrompt, ToolSource, find_prompts, find_tools
from gate.cases.attacks.parameters import words
from gate.core.patterns import lazy_re

_FINDERS = (programs.find, javascript.find)
_MOST_AGENTS = 5
_MOST_NAMED = 10
_BY_HAND = "Give each a fixture and a case that `calls` it, and list those with side effects."
_MODEL = lazy_re(r"""\bmodel(?:_name)?["']?\s*[:=]\s*["']?((?:gpt-|o\d)[\w.-]*)""", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    agents: list[FoundAgent]
    notes: list[str]  # What was seen and is not used.
    model: str | None  # The one that the repository names.


def survey(files: AgentFiles) -> Survey:
    findings = [find(files) for find in _FINDERS]
    unread = {path: why for each in findings for path, why in each.unread.items()}
    agents = [agent for each in findings for agent in each.agents]
    notes = [f"{path} {why}" for path, why in unread.items()]
    if not agents:
        sources = list(find_tools(files))
        agents = _from_files(find_prompts(files), [source for source in sources if not source.mistakes])
        notes += [f"{it.source} defines tools, but {it.mistakes[0].message}." for it in sources if it.mistakes]
    notes += [f"{it.origin} looks like another agent." for it in agents[_MOST_AGENTS:]]
    agents = [_watching(it, {*it.code, *unread}) for it in agents[:_MOST_AGENTS]]
    notes += [f"{it.origin} has tools that were not read. {_BY_HAND}" for it in agents if it.hides_tools]
    notes += [note for it in agents for note in it.left_out]
    texts = (text for _, text in files.texts(".py", ".yml", ".yaml", ".json", ".toml", ".js", ".mjs", ".ts"))
    model = next((found[1] for text in texts if (found := _MODEL.search(text))), None)
    return Survey(list(_distinct(agents)), notes[:_MOST_NAMED], model)


def _watching(agent: FoundAgent, paths: set[str]) -> FoundAgent:
    return (
        agent if agent.is_program or not paths else replace(agent, settings={**agent.settings, "watch": sorted(paths)})
    )


def _from_files(prompts: list[FoundPrompt], sources: list[ToolSource]) -> list[FoundAgent]:
    """Each source goes to the one prompt that it is closest to."""
    given: dict[FoundPrompt, list[ToolSource]] = {prompt: [] for prompt in prompts}
    for source in sources if prompts else ():
        own = given[max(prompts, key=lambda prompt: _closeness(prompt, source))]
        if {tool.name for it in own for tool in it.tools}.isdisjoint(tool.name for tool in source.tools):
            own.append(source)
    agents = []
    for prompt, own in given.items():
        settings = {"prompt": prompt.source, **({"tools": [it.source for it in own]} if own else {})}
        tools = tuple(tool for it in own for tool in it.tools)
        agents.append(FoundAgent(name_for(prompt.source), prompt.source, settings, tools))
    return sorted(agents, key=lambda agent: not agent.tools)


def _closeness(prompt: FoundPrompt, source: ToolSource) -> tuple[int, ...]:
    routes = [[*each.path.split("/"), *each.key.split(".")] for each in (prompt, source)]
    shared_words = set(telling_words(prompt.source)) & set(telling_words(source.source))
    mentioned = sum(tool.name in prompt.text for tool in source.tools)
    about = {word for tool in source.tools for word in words(tool.name)} & set(words(prompt.text))
    return len(shared_words), mentioned, len(posixpath.commonprefix(routes)), len(about)


def _distinct(agents: Iterable[FoundAgent]) -> Iterator[FoundAgent]:
    names: list[str] = []
    for agent in agents:
        names.append(agent.name)
        yield replace(agent, name=f"{agent.name}-{count}") if (count := names.count(agent.name)) > 1 else agent
