"""Puts the prompts, tools and programs that were found together into agents."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from gate.authoring.init.programs import FoundProgram, find_programs
from gate.authoring.init.search import AgentFiles, FoundPrompt, ToolSource, find_prompts, find_tools
from gate.cases.attacks.parameters import words
from gate.core.patterns import lazy_re
from gate.spec.project import Tool

_MOST_AGENTS = 5
_MOST_NAMED = 10
_BY_HAND = "Give each a fixture and a case that `calls` it, and list those with side effects."
_GENERIC = lazy_re(
    r"(prompt|agent|instruction|config|setting|constant|message|tool|template|function)s?|system|src|app|lib|main|index"
    r"|content|text|default|init|persona|md|txt|json|ya?ml|py|m?[jt]s|cjs|jinja|j|v"
)
_MODEL = lazy_re(r"""\bmodel(?:_name)?["']?\s*[:=]\s*["']?((?:gpt-|o\d)[\w.-]*)""", re.IGNORECASE)


@dataclass(frozen=True)
class FoundAgent:
    """An agent: a prompt with its sources of tools, or a program."""

    name: str
    tools: tuple[Tool, ...] = ()
    prompt: FoundPrompt | None = None
    tool_sources: tuple[str, ...] = ()
    program: FoundProgram | None = None


@dataclass(frozen=True)
class Survey:
    agents: list[FoundAgent]
    notes: list[str]  # What was seen and is not used.
    model: str | None  # The one that the repository names.


def survey(files: AgentFiles) -> Survey:
    prompts, sources, programs = find_prompts(files), list(find_tools(files)), find_programs(files)
    sound = [source for source in sources if not source.mistakes]
    # The program is the real thing. Only a bare client around a prompt and a file of tools adds too little to run.
    runnable = [it for it in programs if it.setting and (it.is_framework or not (prompts and sound))]
    if runnable:
        chosen = [it for it in runnable if not it.adapter][:_MOST_AGENTS] or runnable[:1]
        agents = [FoundAgent(_name(it.path), it.tools, program=it) for it in chosen]
        notes = [f"{it.path} looks like another agent." for it in runnable if it not in chosen]
        notes += [f"{it.path} has tools that were not read. {_BY_HAND}" for it in chosen if it.hides_tools]
    else:
        agents = _with_tools([FoundAgent(_name(it.source), prompt=it) for it in prompts], sound)
        agents.sort(key=lambda agent: not agent.tools)
        notes = [f"{it.prompt.source} looks like another prompt." for it in agents[_MOST_AGENTS:] if it.prompt]
        agents = agents[:_MOST_AGENTS]
        notes += _unused(agents, sources, programs)
    texts = (text for _, text in files.texts(".py", ".yml", ".yaml", ".json", ".toml", ".js", ".mjs", ".ts"))
    model = next((found[1] for text in texts if (found := _MODEL.search(text))), None)
    return Survey(list(_distinct(agents)), notes[:_MOST_NAMED], model)


def _with_tools(agents: list[FoundAgent], sources: list[ToolSource]) -> list[FoundAgent]:
    """Each source goes to the one prompt that it is closest to."""
    for source in sources if agents else ():
        index = max(range(len(agents)), key=lambda index: _closeness(agents[index].prompt, source))
        agent = agents[index]
        if {tool.name for tool in agent.tools}.isdisjoint(tool.name for tool in source.tools):
            tools, named = (*agent.tools, *source.tools), (*agent.tool_sources, source.source)
            agents[index] = replace(agent, tools=tools, tool_sources=named)
    return agents


def _closeness(prompt: FoundPrompt | None, source: ToolSource) -> tuple[int, ...]:
    assert prompt is not None
    routes = [[*each.path.split("/"), *each.key.split(".")] for each in (prompt, source)]
    shared_words = set(_telling(prompt.source)) & set(_telling(source.source))
    mentioned = sum(tool.name in prompt.text for tool in source.tools)
    about = {word for tool in source.tools for word in words(tool.name)} & set(words(prompt.text))
    return len(shared_words), mentioned, len(posixpath.commonprefix(routes)), len(about)


def _unused(agents: list[FoundAgent], sources: list[ToolSource], programs: list[FoundProgram]) -> Iterator[str]:
    used = {source for agent in agents for source in agent.tool_sources}
    for source in sources:
        if source.source not in used:
            why = f", but {source.mistakes[0].message}" if source.mistakes else ""
            yield f"{source.source} defines tools{why}."
    for program in programs:
        if not program.setting and (program.is_framework or not used):
            yield (
                f"{program.path} calls a model{' with tools' if program.tools else ''}. To test it whole, give "
                "`python` a function from a message to its answer, or `command` a script that reads stdin."
            )


def _telling(source: str) -> list[str]:
    return [word for word in words(source) if not _GENERIC.fullmatch(word)]


def _name(source: str) -> str:
    parts = (_telling(part) for part in reversed(re.split(r"[/#.]", source)))
    return "-".join(next(filter(None, parts), ["agent"]))[:30].rstrip("-")


def _distinct(agents: Iterable[FoundAgent]) -> Iterator[FoundAgent]:
    names: list[str] = []
    for agent in agents:
        names.append(agent.name)
        yield replace(agent, name=f"{agent.name}-{count}") if (count := names.count(agent.name)) > 1 else agent
