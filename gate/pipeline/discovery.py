"""Finds a program's prompt and tools by trying it, since they are in its code and nowhere else."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pydantic import ValidationError

from gate.cases.found_tools import FoundTool, is_source
from gate.cases.sources import with_generated
from gate.changes.sides import Sides
from gate.checks.teams import unknown_agents
from gate.core.errors import ConfigError, Mistake, quoted, suggest
from gate.core.run import Kind, Place
from gate.core.trace import Trace
from gate.pipeline.resources import Resources
from gate.pipeline.rules.selection import GREETING, HELLO
from gate.spec.project import Agent, Case, Project, Tool

if TYPE_CHECKING:
    from gate.agents.runner import Runner

_TRIES = 3
_MOST_TRIALS = 12  # Where code chooses the agent, its tools show only in a case that goes there.


@dataclass(frozen=True)
class Discovery:
    sides: Sides  # With the programs' prompts and tools, and the attacks that are made from them.
    failed: tuple[str, ...] = ()  # The programs that never reached the model.
    missing_key: str | None = None  # The variable without which none was tried.


def has_unknown_tools(agent: Agent) -> bool:
    return agent.program is not None and agent.program.uses_proxy and not agent.tool_files


def discover(sides: Sides, names: Collection[str], resources: Resources) -> Discovery:
    """Tries the named agents that need it. Raises `ConfigError` where a case names a tool that none offered."""
    agents = [agent for name, agent in sides.head.agents.items() if name in names and has_unknown_tools(agent)]
    if not agents:
        return Discovery(sides)
    if key := resources.missing_key(agents):
        return Discovery(sides, missing_key=key)
    explorer, halt = _Explorer(resources.runner(agents), names), resources.halt

    async def unless_halted() -> list[Discovery]:
        async with explorer.runner:
            work = explorer.head_alone(sides) if resources.job.is_canary else explorer.both_sides(sides)
            try:
                return await halt.together([work])
            except ConfigError:
                if halt.reason is None:  # Or else a tool may only seem to be missing.
                    raise
                return []

    found = halt.run(unless_halted())
    return Discovery(sides, tuple(sorted(agent.name for agent in agents))) if halt.reason else found[0]


@dataclass
class _Explorer:
    runner: "Runner"
    names: Collection[str]

    async def both_sides(self, sides: Sides) -> Discovery:
        head, failed, mistakes = await self._project(sides.head, self.names)
        if mistakes:
            raise ConfigError(mistakes)
        old_names = set(map(sides.renames.names.backwards.agent, self.names))
        sides = replace(sides, head=_with_unknown(with_generated(head, sides.files), failed))
        if sides.base and sides.base_files and sides.base.config.attacks.enabled:
            base, _, _ = await self._project(sides.base, old_names)
            sides = replace(sides, base=with_generated(base, sides.base_files))
        return Discovery(sides, tuple(failed))

    async def head_alone(self, sides: Sides) -> Discovery:
        """For a canary, which only compares what it finds with the promoted release."""
        head, _, _ = await self._project(sides.head, self.names)
        return Discovery(replace(sides, head=head))

    async def _project(self, project: Project, names: Collection[str]) -> tuple[Project, list[str], list[Mistake]]:
        """With the programs that never reached the model, and the names in cases that no program showed."""
        from gate.spec.loader.call_checks import mistakes_after_discovery

        agents = dict(project.agents)
        failed: list[str] = []
        mistakes: list[Mistake] = []
        for name in (name for name in project.agents if name in names and has_unknown_tools(agents[name])):
            cases = [case for case in project.cases.values() if case.agent == name and not case.attack]
            traces: list[Trace] = []
            if found := await self._agent(agents[name], cases, project.path, traces):
                agents[name] = found
                mistakes += _unknown_tools(found, cases, project.path)
                mistakes += _unknown_routes(found, cases, traces)
                mistakes += mistakes_after_discovery(found, cases)
            else:
                failed.append(name)
        return replace(project, agents=agents), failed, mistakes

    async def _agent(self, agent: Agent, cases: list[Case], config: str, traces: list[Trace]) -> Agent | None:
        from gate.pipeline.rules.rehearsal import Onlooker, Stage

        harmless, onlooker = harmless_cases(agent, cases, config), Onlooker()
        for _ in range(_TRIES):
            if (trace := await self._trial(agent, onlooker.watching(harmless[0]), traces)).usage.calls:
                break
        else:
            return None
        agent = with_offered_tools(replace(agent, prompt=trace.system), trace)
        if onlooker.saw_a_fork:
            rehearsal = await Stage(self.runner).every_route(agent, harmless[0], harmless[0].turns[0])
            agent = rehearsal.tools_added_to(agent)
            traces += rehearsal.traces
        others = sorted(
            (case for case in cases if case is not harmless[0]), key=lambda case: case.kind is Kind.ADVERSARIAL
        )
        for _ in range(min(_MOST_TRIALS, len(others))):
            missing = {tool for tool, _ in _named(agent, cases, config)} - {tool.name for tool in agent.tools}
            if not missing and not any(_unknown_routes(agent, cases, traces)):
                break
            case = max(others, key=lambda case: any(missing.intersection(check.tools()) for check in case.checks))
            others.remove(case)
            agent = with_offered_tools(agent, await self._trial(agent, case, traces))
        return agent

    async def _trial(self, agent: Agent, case: Case, traces: list[Trace]) -> Trace:
        trace = await self.runner.trial(agent, replace(case, user=None))
        traces.append(trace)
        return trace


def _with_unknown(project: Project, failed: Collection[str]) -> Project:
    """What an agent seems to lack is no reason for a family not to apply, until its tools have been seen."""
    reasons = {
        family: {name: "Its tools could not be found." if name in failed else why for name, why in each.items()}
        for family, each in project.inapplicable.items()
    }
    return replace(project, inapplicable=reasons)


def harmless_cases(agent: Agent, cases: list[Case], config: str) -> list[Case]:
    harmless = [case for case in cases if case.kind is not Kind.ADVERSARIAL]
    return harmless or [Case(GREETING, agent.name, "", (HELLO,), (), Place(path=config))]


def with_offered_tools(agent: Agent, trace: Trace) -> Agent:
    tools = {tool.name: tool for tool in agent.tools}
    for offered in trace.offered:
        try:
            tool = (FoundTool if "caller" in offered else Tool).model_validate(offered)
        except ValidationError:
            continue  # The model's server will say what is wrong with it.
        if tool.name not in tools or (is_source(tools[tool.name]) and not is_source(tool)):
            tools[tool.name] = tool
    return replace(agent, tools=tuple(tools.values()))


def _named(agent: Agent, cases: list[Case], config: str) -> Iterator[tuple[str, Place]]:
    yield from ((tool, Place(path=config)) for tool in sorted(agent.side_effects))
    yield from ((tool, agent.always_place or Place(path=config)) for check in agent.always for tool in check.tools())
    for case in cases:
        yield from ((tool, case.place) for check in case.own_checks for tool in check.tools())
    layers = {id(layer): (layer, case) for case in cases for layer in (case.fixtures, case.suite_fixtures)}
    yield from ((tool, case.place) for layer, case in layers.values() for fixture in layer for tool in fixture.tools)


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
