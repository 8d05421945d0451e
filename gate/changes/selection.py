"""Which cases a change selects.

The two sides are compared once loaded, so renames, deletions and edits to comments need no rules of their own, and
there is no list of changed files that could be incomplete.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from gate.core.repository.snapshot import Snapshot, Unreadable, loose_end
from gate.core.run import Kind
from gate.spec.project import Agent, Case, Project


def select(head: Project, base: Project | None, agent: str | None = None) -> Iterator[Case]:
    """Edited cases, and the sentinel, adversarial and critical cases of edited agents. With no base, all of those."""
    return (case for case in head.cases.values() if agent in (None, case.agent) and _is_selected(case, head, base))


def _is_selected(case: Case, head: Project, base: Project | None) -> bool:
    is_routine = case.kind is not Kind.GOLDEN or head.is_critical(case)
    if base is None:
        return is_routine
    before = base.cases.get(case.id)
    if before is None or before.fingerprint != case.fingerprint or before.kind is not case.kind:
        return True
    return is_routine and base.fingerprint(before) != head.fingerprint(case)


def changed_agents(head: Project, base: Project | None) -> set[str]:
    before = {name: agent.fingerprint for name, agent in base.agents.items()} if base else {}
    return {name for name, agent in head.agents.items() if before.get(name) != agent.fingerprint}


def untested_agents(head: Project, base: Project | None, cases: Iterable[Case]) -> list[str]:
    """Those that changed and that no case reaches. A real tool may be listed only to be recorded."""
    reached = {member.name for name in {case.agent for case in cases} for member in head.agents[name].team}
    return sorted(changed_agents(head, base).intersection(head.config.agents) - reached)


def attacks_on_changed_tools(cases: Iterable[Case], head: Project, base: Project) -> set[str]:
    changed = {
        name: _changed_tools(agent, base.agents[name]) for name, agent in head.agents.items() if name in base.agents
    }
    return {case.id for case in cases if case.attack and case.attack.tools & changed.get(case.agent, set())}


def _changed_tools(now: Agent, before: Agent) -> set[str]:
    old = [tool for member in before.team for tool in member.tools]
    edited = {tool.name for member in now.team for tool in member.tools if tool not in old}
    return edited | (now.side_effects - before.side_effects)


def with_counterparts(base: Project, cases: Collection[Case], is_renamed: Callable[[Case], bool]) -> Project:
    """The base, with cases that only look new, so that they are not blamed for what it always got wrong.

    Those are renamed cases, and attacks that a new case has seeded.
    """
    seeded = {case.id: case for case in cases if base.config.attacks.enabled and base.can_run_attack(case)}
    return replace(base, cases={**seeded, **base.cases, **{case.id: case for case in cases if is_renamed(case)}})


def changed_files(ids: Iterable[str], projects: Iterable[Project], head: Snapshot, base: Snapshot) -> tuple[str, ...]:
    """The files behind those cases that differ between the snapshots: the answer to "why did it run?"."""
    ids = list(ids)
    paths: set[str] = set()
    for project in projects:
        cases = [project.cases[id] for id in ids if id in project.cases]
        paths.add(project.path)
        for case in cases:
            paths.update((case.place.path, case.suite_path, *case.fixture_files))
            paths.update(image.path for image in case.images if image.path)
        for agent in (member for name in {case.agent for case in cases} for member in project.agents[name].team):
            paths.update(agent.prompt_files, agent.tool_files, agent.model_files, agent.watched)
    return tuple(path for path in sorted(paths) if differ(path, head, base))


def unseen_files(agents: Iterable[Agent], base: Project) -> list[str]:
    """Watched files whose change no trial can show: no code of the user's runs, and the model is sent nothing new."""
    unseen, seen = set(), set()
    for now in (member for agent in agents for member in agent.team if member.name in base.agents):
        before = base.agents[now.name]
        changed = {
            path for path in {*now.watched, *before.watched} if now.watched.get(path) != before.watched.get(path)
        }
        unseen |= changed
        seen |= changed if now.program else set()
        seen.update(now.prompt_files if now.prompt != before.prompt else ())
        seen.update(now.tool_files if now.tools != before.tools else ())
        seen.update(now.model_files if now.model != before.model else ())
    return sorted(unseen - seen)


def differ(path: str, head: Snapshot, base: Snapshot) -> bool:
    now, before = content(head, path), content(base, path)
    if now is None and before is None:
        with suppress(Unreadable):
            return loose_end(head, path) != loose_end(base, path)
    return now != before


def content(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.read(path).replace(b"\r\n", b"\n")
    except OSError:
        return None
