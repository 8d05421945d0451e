"""Finds the rules that a pull request touches. It calls no model."""

from collections.abc import Mapping
from dataclasses import replace

from gate.changes.selection import changed_agents
from gate.changes.sides import Sides
from gate.core.errors import UsageError
from gate.core.run import Mode
from gate.pipeline.job import Job
from gate.rules.places import Places
from gate.rules.probes import load_probe
from gate.rules.touched import Touched, Versions, touched_rules
from gate.spec.project import Project


def compares_rules(job: Job, sides: Sides) -> bool:
    """Whether it could. A change that switches `rules` off is still held to them until that is approved."""
    is_a_change = job.mode is Mode.PR and not job.only and sides.base is not None and not sides.is_deleted
    return is_a_change and any(project.config.tests_rules for project in sides.projects)


def changed_on_both(sides: Sides) -> list[str]:
    """The agents that both sides have, and that differ."""
    base = sides.renamed_base
    return sorted(changed_agents(sides.head, base).intersection(base.agents, sides.head.config.agents)) if base else []


def versions_of(job: Job, sides: Sides, programs: Mapping[str, Versions]) -> dict[str, Versions]:
    if not compares_rules(job, sides) or sides.renamed_base is None:
        return {}
    pairs = {
        name: Versions(sides.renamed_base.agents[name], sides.head.agents[name]) for name in changed_on_both(sides)
    }
    return {name: it for name, it in pairs.items() if not it.base.program and not it.head.program} | dict(programs)


def select_rules(sides: Sides, head: Project, versions: Mapping[str, Versions]) -> tuple[Touched, ...]:
    """`head` has the policy that holds."""
    if not (versions and head.config.tests_rules and sides.renamed_base and sides.base_files):
        return ()
    places = Places(sides.base_files, sides.renamed_base.path), Places(sides.files, head.path)
    return touched_rules(versions, head, sides.renamed_base, places)


def with_named_probes(job: Job, sides: Sides) -> Sides:
    """An earlier run's probes that `--case` names become ordinary cases of both sides. Raises `UsageError`."""
    cases = {}
    for probe in (probe for probe in job.probes if probe.id in job.only and probe.id not in sides.head.cases):
        if not probe.case:
            raise UsageError(f"The probe {probe.id} was not kept, because `report.traces` is false.")
        try:
            cases[probe.id] = replace(load_probe(probe, sides.head, sides.files).case, is_probe=False)
        except ValueError as error:
            raise UsageError(f"The probe {probe.id} cannot be used: {error}.") from None

    def adding(project: Project) -> Project:
        own = {id: case for id, case in cases.items() if case.agent in project.agents}
        return replace(project, cases={**project.cases, **own})

    return replace(sides, head=adding(sides.head), base=sides.base and adding(sides.base)) if cases else sides
