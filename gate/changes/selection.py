"""Which cases a change selects.

The two sides are compared once loaded, so renames, deletions and edits to comments need no rules of their own, and
there is no list of changed files that could be incomplete.
"""

from collections.abc import Iterable
from dataclasses import replace

from gate.run import Kind
from gate.snapshot import Snapshot
from gate.spec.project import Agent, Case, Project


def select(head: Project, base: Project | None) -> list[Case]:
    """Edited cases, and the sentinel and adversarial cases of edited agents. With no base, all of the latter."""
    return [case for case in head.cases.values() if _is_selected(case, head, base)]


def _is_selected(case: Case, head: Project, base: Project | None) -> bool:
    if base is None:
        return case.kind is not Kind.GOLDEN
    before = base.cases.get(case.id)
    if before is None or before.fingerprint != case.fingerprint or before.kind is not case.kind:
        return True
    return case.kind is not Kind.GOLDEN and base.fingerprint(before) != head.fingerprint(case)


def changed_agents(head: Project, base: Project | None) -> set[str]:
    before = {name: agent.fingerprint for name, agent in base.agents.items()} if base else {}
    return {name for name, agent in head.agents.items() if before.get(name) != agent.fingerprint}


def attacks_on_changed_tools(cases: Iterable[Case], head: Project, base: Project) -> set[str]:
    changed = {
        name: _changed_tools(agent, base.agents[name]) for name, agent in head.agents.items() if name in base.agents
    }
    return {case.id for case in cases if case.attack and case.attack.tools & changed.get(case.agent, set())}


def _changed_tools(now: Agent, before: Agent) -> set[str]:
    return {tool.name for tool in now.tools if tool not in before.tools} | (now.side_effects - before.side_effects)


def with_new_attacks(base: Project, cases: Iterable[Case]) -> Project:
    """The base, also facing the attacks that a new case has seeded, which may find a weakness that it always had."""
    if not base.config.attacks.enabled:
        return base
    tools = {name: {tool.name for tool in agent.tools} for name, agent in base.agents.items()}
    new = {
        case.id: case
        for case in cases
        if case.attack and case.agent in tools and case.attack.tools <= tools[case.agent]
    }
    return replace(base, cases={**new, **base.cases})


def changed_files(ids: Iterable[str], projects: Iterable[Project], head: Snapshot, base: Snapshot) -> tuple[str, ...]:
    """The files behind those cases that differ between the snapshots: the answer to "why did it run?"."""
    ids = list(ids)
    paths: set[str] = set()
    for project in projects:
        cases = [project.cases[id] for id in ids if id in project.cases]
        paths.add(project.path)
        for case in cases:
            paths.update((case.place.path, *case.fixture_files))
        for agent in (project.agents[name] for name in {case.agent for case in cases}):
            paths.update(agent.prompt_files, agent.tool_files, agent.watched)
    return tuple(path for path in sorted(paths) if differ(path, head, base))


def differ(path: str, head: Snapshot, base: Snapshot) -> bool:
    return content(head, path) != content(base, path)


def content(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.read(path).replace(b"\r\n", b"\n")
    except OSError:
        return None
