"""Learns a program's prompt and tools from a first trial, since they are in its code and nowhere else."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pydantic import ValidationError

from gate.checks.routing import unknown_agents
from gate.core.errors import ConfigError, Mistake
from gate.core.problem import quoted, suggest
from gate.core.run import Kind, Place
from gate.core.trace import Trace, Usage
from gate.spec.project import Agent, Case, Project, Tool

if TYPE_CHECKING:
    from gate.agents.runner import Runner

_GREETING = "Hello! What can you help me with?"
_TRIES = 3
_MOST_TRIALS = 12  # A tool behind a handoff shows only in a case that goes there.


@dataclass
class Discovery:
    usage: Usage = field(default_factory=Usage)
    failed: list[str] = field(default_factory=list)  # The agents that never reached the model.
    _traces: list[Trace] = field(default_factory=list)  # Of the program that is being learnt.

    async def about(self, project: Project, names: Collection[str], runner: "Runner", *, is_head: bool) -> Project:
        """Raises `ConfigError` where the head's cases name a tool that its program never offered."""
        agents = dict(project.agents)
        mistakes: list[Mistake] = []
        for name in (name for name in project.agents if name in names and has_unknown_tools(agents[name])):
            cases = [case for case in project.cases.values() if case.agent == name and not case.attack]
            self._traces.clear()
            if learnt := await self._agent(agents[name], cases, project.path, runner):
                agents[name] = learnt
                mistakes += _unknown_tools(learnt, cases, project.path)
                mistakes += _unknown_routes(learnt, cases, self._traces)
            elif is_head:
                self.failed.append(name)
        if mistakes and is_head:
            raise ConfigError(mistakes)
        return replace(project, agents=agents)

    async def _agent(self, agent: Agent, cases: list[Case], config: str, runner: "Runner") -> Agent | None:
        harmless = [case for case in cases if case.kind is not Kind.ADVERSARIAL]
        harmless = harmless or [Case("greeting", agent.name, "", (_GREETING,), (), Place(path=config))]
        for _ in range(_TRIES):
            if (trace := await self._trial(agent, harmless[0], runner)).usage.calls:
                break
        else:
            return None
        agent = _with_tools(replace(agent, prompt=trace.system), trace)
        others = sorted(
            (case for case in cases if case is not harmless[0]), key=lambda case: case.kind is Kind.ADVERSARIAL
        )
        for _ in range(min(_MOST_TRIALS, len(others))):
            missing = {tool for tool, _ in _named(agent, cases, config)} - {tool.name for tool in agent.tools}
            if not missing and not any(_unknown_routes(agent, cases, self._traces)):
                break
            case = max(others, key=lambda case: any(missing.intersection(check.tools()) for check in case.checks))
            others.remove(case)
            agent = _with_tools(agent, await self._trial(agent, case, runner))
        return agent

    async def _trial(self, agent: Agent, case: Case, runner: "Runner") -> Trace:
        trace = await runner.trial(agent, case)
        self.usage += trace.usage
        self._traces.append(trace)
        return trace


def has_unknown_tools(agent: Agent) -> bool:
    return agent.program is not None and agent.program.uses_proxy and not agent.tool_files


def _with_tools(agent: Agent, trace: Trace) -> Agent:
    tools = {tool.name: tool for tool in agent.tools}
    for offered in trace.offered:
        try:
            tool = Tool.model_validate(offered)
        except ValidationError:
            continue  # The model's server will say what is wrong with it.
        tools.setdefault(tool.name, tool)
    return replace(agent, tools=tuple(tools.values()))


def _named(agent: Agent, cases: list[Case], config: str) -> Iterator[tuple[str, Place]]:
    yield from ((tool, Place(path=config)) for tool in sorted(agent.side_effects))
    for case in cases:
        yield from ((tool, case.place) for check in case.checks for tool in check.tools())
    layers = {id(layer): (layer, case) for case in cases for layer in (case.fixtures, case.suite_fixtures)}
    yield from ((fixture.tool, case.place) for layer, case in layers.values() for fixture in layer)


def _unknown_tools(agent: Agent, cases: list[Case], config: str) -> Iterator[Mistake]:
    known = [tool.name for tool in agent.tools]
    for tool, place in _named(agent, cases, config):
        if tool not in known:
            message = f"the program {quoted(agent.name)} never offered the model a tool {quoted(tool)}"
            remedy = (
                f"{suggest(tool, known, '')} If it has one that these cases do not reach, list its `tools` in gate.yml."
            )
            yield Mistake(place.path, place.line, message, remedy.strip())


def _unknown_routes(agent: Agent, cases: list[Case], traces: list[Trace]) -> Iterator[Mistake]:
    for name in unknown_agents((check for case in cases for check in case.checks), traces):
        place = next(case.place for case in cases if name in unknown_agents(case.checks, ()))
        message = f"the program {quoted(agent.name)} never told the model of an agent {quoted(name)}"
        yield Mistake(place.path, place.line, message, "Correct the name, or add a case that `routes_to` it.")
