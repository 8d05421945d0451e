"""Adds the cases that nobody wrote by hand. A new source is a class, and an entry in `_SOURCES`."""

from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from gate.cases.attacks.generate import with_attacks, within_budget
from gate.core.repository.snapshot import Snapshot
from gate.spec.load import load_project
from gate.spec.project import Case, Project


class CaseGenerator(Protocol):
    def add_to(self, project: Project, snapshot: Snapshot) -> Project:
        """The project with all of this source's cases. Raises `ConfigError`."""

    def affordable(self, cases: Collection[Case], project: Project) -> Collection[str]:
        """The ids of its own cases among those, as many as a pull request has the budget for."""


class _BuiltInAttacks:
    def add_to(self, project: Project, snapshot: Snapshot) -> Project:
        return with_attacks(project, snapshot)

    def affordable(self, cases: Collection[Case], project: Project) -> Collection[str]:
        return within_budget(cases, project.config.attacks.budget, project.risks, project.draw)


_SOURCES: tuple[CaseGenerator, ...] = (_BuiltInAttacks(),)


def load(snapshot: Snapshot, config: str) -> Project:
    """A project with its generated cases. Raises `ConfigError`."""
    return with_generated(load_project(snapshot, config), snapshot)


def with_generated(project: Project, snapshot: Snapshot) -> Project:
    """Replaces any that it had, since they follow from its agents' tools."""
    # What is generated must not depend on `always`, or adding a check there would remove attacks.
    project = replace(project, cases={id: it.with_always(()) for id, it in project.cases.items() if not it.attack})
    for source in _SOURCES:
        project = source.add_to(project, snapshot)
    return project.with_always()


def affordable(project: Project, among: Collection[Case] | None = None) -> frozenset[str]:
    """The ids of the generated cases that a pull request runs. By default they are chosen from all of them."""
    cases = project.cases.values() if among is None else among
    return frozenset(id for source in _SOURCES for id in source.affordable(cases, project))


def on_every_pull_request(project: Project) -> frozenset[str]:
    """Those of the affordable cases that do not vary with the base commit."""
    return affordable(replace(project, draw=None))
