"""A canary's plan: which sentinels run, against what, and whether those agents are the ones that were promoted."""

import glob
import posixpath
from collections.abc import Collection, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from gate.changes.sides import Sides
from gate.checks.teams import Routing
from gate.core.errors import UsageError, quoted, suggest
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Kind
from gate.pipeline.discovery import has_unknown_tools
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.spec.config import AgentConfig
from gate.spec.programs import RealTool
from gate.spec.project import OWN_MODEL, Agent, Case, Program, Project
from gate.text.display import listing, one_line
from gate.verdict.evidence import Policy
from gate.verdict.release.candidates import read_candidate
from gate.verdict.release.versions import fingerprints

_PARTS = {"prompt": "prompt", "tools": "tools", "model": "model", "fixtures": "fixtures", "watched": "watched files"}


def select_sentinels(job: Job, sides: Sides) -> Plan:
    """Each runs against a deployed agent, real tools, or the live model under replay.

    Raises `UsageError` when the settings name what does not exist, or leave nothing to run.
    """
    project = sides.head
    if mistakes := list(_mistakes(project)):
        raise UsageError("\n".join(f"{project.path}: {mistake}" for mistake in mistakes))
    settings = project.config.canary
    agents = dict(project.agents)
    agents |= {live.name: live for agent in project.agents.values() if (live := _with_live_tools(agent, project))}
    for name, deployment in settings.deployed.items():
        program = Program(AgentConfig(url=deployment), sides.files, posixpath.dirname(project.path))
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
    # Errors are tried again and failures are not: a retest would hide the pass rate.
    policy = Policy(job.mode, job.now.date(), job.trials or settings.trials, only_counts=True)
    project = replace(project, cases={case.id: case for case in cases})
    return Plan(project, policy, cases, notes=(*_differences(sides.head, sides.files, job.own_files), *notes))


def promoted_programs(job: Job, sides: Sides) -> set[str]:
    """The agents whose prompts and tools must be known, to be compared with those of the promoted release."""
    if sides.head.production_path not in sides.files.paths():
        return set()
    plan = select_sentinels(job, sides)
    return {sides.head.cases[case.id].agent for case in plan.cases if plan.head.agents[case.agent].calls_a_model}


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
    for tool in (tool for tool in config.canary.live_tools if config.has_side_effects(tool)):
        yield f"{quoted(tool)} in `canary.live_tools` has side effects. Remove it: only read-only tools can be live."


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
            return project.config.has_side_effects(member.name.removesuffix("()"))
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
        isinstance(check, Routing) or check.proves_delivery or side_effects.intersection(check.tools())
        for check in case.checks
    )
    return is_unfit and agent.calls_a_model


def _differences(project: Project, snapshot: Snapshot, own_files: Collection[str]) -> Iterator[str]:
    """A sentence each. `own_files` are files and folders that the canary writes, which no program was tested with."""
    path = project.production_path
    try:
        promoted = read_candidate(snapshot.read(path), path)
    except FileNotFoundError:
        return
    except (OSError, UsageError) as error:
        yield one_line(f"The promoted fingerprints could not be compared, as {path} cannot be read. {error}")
        return
    before = {each.agent: each for each in promoted.agents}
    release = f"the release promoted on {promoted.created:%Y-%m-%d}"
    for now in fingerprints(_without(project, own_files)):
        if (then := before.pop(now.agent, None)) is None:
            yield f"Agent {now.agent} was not in {release}."
            continue
        agent = project.agents[now.agent]
        # A program that never reached the model has shown neither.
        unseen = ("prompt", "tools") if has_unknown_tools(agent) and not (agent.prompt or agent.tools) else ()
        changed = [key for key in _PARTS if key not in unseen and getattr(now, key) != getattr(then, key)]
        if changed:
            parts = listing([_PARTS[key] for key in changed], str, most=len(_PARTS))
            yield f"Agent {now.agent} differs from {release} in its {parts}."
    yield from (one_line(f"Agent {name} was in {release}, and is gone.") for name in before)


def _without(project: Project, own_files: Collection[str]) -> Project:
    def is_own(path: str) -> bool:
        return any(path in (own, f"{own}-journal") or path.startswith(f"{own}/") for own in own_files)

    agents = {
        name: replace(agent, watched={path: it for path, it in agent.watched.items() if not is_own(path)})
        for name, agent in project.agents.items()
    }
    return replace(project, agents=agents)
