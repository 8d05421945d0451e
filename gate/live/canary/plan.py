"""Which sentinels a window runs, and against what: a deployed agent, real tools, or the live model under replay."""

import glob
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from gate.checks.routing import Routing
from gate.core.errors import UsageError
from gate.core.problem import quoted, suggest
from gate.core.run import Kind
from gate.core.snapshot import Snapshot
from gate.pipeline.plan import Plan
from gate.report.wording import listing
from gate.spec.agents import OWN_MODEL
from gate.spec.config import AgentConfig
from gate.spec.programs import RealTool
from gate.spec.project import Agent, Case, Program, Project


def canary_plan(project: Project, snapshot: Snapshot) -> Plan:
    """Raises `UsageError` when the settings name what does not exist, or leave nothing to run."""
    if mistakes := list(_mistakes(project)):
        raise UsageError("\n".join(f"{project.path}: {mistake}" for mistake in mistakes))
    settings = project.config.canary
    agents = dict(project.agents)
    agents |= {live.name: live for agent in project.agents.values() if (live := _with_live_tools(agent, project))}
    for name, deployment in settings.deployed.items():
        program = Program(AgentConfig(url=deployment), snapshot, posixpath.dirname(project.path))
        agents[_deployed(name)] = replace(
            agents[name], name=_deployed(name), model=OWN_MODEL, program=program, delegates=()
        )
    project = replace(project, agents=agents)
    sentinels = [case for case in project.cases.values() if case.kind is Kind.SENTINEL]
    unsafe = [case.id for case in sentinels if _would_have_side_effects(case, project)]
    cases = tuple(_aimed(case, project) for case in sentinels if case.id not in unsafe)
    notes = [f"Not run, as a tool with side effects would really run: {listing(unsafe, str)}."] if unsafe else []
    if not cases:
        problem = f"{project.path} gives no sentinel case to run."
        raise UsageError(f"{problem} {notes[0] if notes else 'List a suite with `kind: sentinel` under `suites`.'}")
    local = {name for agent in settings.deployed for name in (agent, _live(agent))}
    if kept_here := [case.id for case in cases if case.agent in local]:
        notes.append(f"Run on the checkout's agent, as the deployed one cannot stand in: {listing(kept_here, str)}.")
    return Plan(replace(project, cases={case.id: case for case in cases}), cases, notes=tuple(notes))


def _deployed(agent: str) -> str:
    return f"{agent} (deployed)"  # No agent can have brackets in its own name.


def _live(agent: str) -> str:
    return f"{agent} (live tools)"


def _mistakes(project: Project) -> Iterator[str]:
    config = project.config
    families = sorted({case.family for case in project.cases.values() if case.kind is Kind.SENTINEL})
    # Only a running program knows its tools. The gate's own loop must be told where each one runs.
    looped = {tool.name for agent in project.agents.values() if not agent.program for tool in agent.tools}
    has_program = any(agent.program and agent.program.uses_proxy for agent in project.agents.values())
    located = [tool for tool in config.canary.live_tools if tool in looped or not has_program]
    for key, names, known, noun in (
        ("deployed", config.canary.deployed, list(config.agents), "an agent"),
        ("live_tools", located, list(config.tools), "among the real `tools`"),
        ("families", config.canary.families, families, "a family of sentinels"),
    ):
        for name in (name for name in names if name not in known):
            yield f"{quoted(name)} in `canary.{key}` is not {noun}. {suggest(name, known, 'Remove it.')}"
    for tool in (tool for tool in config.canary.live_tools if _has_side_effects(tool, project)):
        yield f"{quoted(tool)} in `canary.live_tools` has side effects. Remove it: only read-only tools can be live."


def _has_side_effects(tool: str, project: Project) -> bool:
    """In any agent's view, and under either of its names."""
    real = project.config.tools.get(tool)
    return any({tool, real and real.name} & agent.side_effects for agent in project.agents.values())


def _with_live_tools(agent: Agent, project: Project) -> Agent | None:
    """A program has its own real tools, so their calls go back to it. None for any other agent."""
    program, live = agent.program, project.config.canary.live_tools
    if not (live and program and program.uses_proxy and isinstance(program.settings, AgentConfig)):
        return None
    passed = (*program.settings.pass_through, *map(glob.escape, live))
    settings = program.settings.model_copy(update={"pass_through": passed})
    return replace(agent, name=_live(agent.name), program=replace(program, settings=settings))


def _would_have_side_effects(case: Case, project: Project) -> bool:
    for member in project.agents[case.agent].team:
        settings = member.program.settings if member.program else None
        if isinstance(settings, RealTool):
            return _has_side_effects(member.name.removesuffix("()"), project)
        if settings and settings.url:
            return any(member.side_effects.intersection(each.tools()) for each in case.checks if not each.forbids)
        if settings and any(fnmatchcase(tool, each) for tool in member.side_effects for each in settings.pass_through):
            return True
    return False


def _aimed(case: Case, project: Project) -> Case:
    settings = project.config.canary
    if case.agent in settings.deployed and not _needs_replay(case, project.agents[case.agent]):
        return replace(case, agent=_deployed(case.agent))
    if _live(case.agent) in project.agents and all(each.tool not in settings.live_tools for each in case.fixtures):
        return replace(case, agent=_live(case.agent))
    return case


def _needs_replay(case: Case, agent: Agent) -> bool:
    """Production has no fixtures, shows no delegation, and is not to be tempted into a side effect."""
    side_effects = {tool for member in agent.team for tool in member.side_effects}
    is_unfit = bool(case.fixtures) or any(
        isinstance(check, Routing) or check.key in ("ignores", "receives") or side_effects.intersection(check.tools())
        for check in case.checks
    )
    return is_unfit and agent.calls_a_model
