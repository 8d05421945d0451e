"""Finds the rules that a pull request touches. It calls no model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gate.changes.selection import changed_agents, untested_agents
from gate.changes.selection import select as affected_cases
from gate.changes.sides import Sides
from gate.checks.answer import Refuses
from gate.core.errors import UsageError
from gate.core.run import Mode, Place
from gate.pipeline.job import Job
from gate.rules.places import Places
from gate.rules.probes import load_probe
from gate.rules.touched import Touched, Versions, touched_rules
from gate.spec.project import Agent, Case, Project

GREETING, HELLO = "greeting", "Hello! What can you help me with?"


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


def with_greetings(job: Job, sides: Sides) -> Sides:
    """Gives a case to each agent that has none to run, where the change only edits its words.

    Its rules are then all that there is to test, and a reflow touches none.
    """
    head, base = sides.head, sides.base
    if not (base and compares_rules(job, sides)):
        return sides
    untested = untested_agents(head, base, affected_cases(head, base))
    names = [
        name for name in untested if name in base.agents and _only_words_differ(head.agents[name], base.agents[name])
    ]
    place, answers = Place(path=head.path), (Refuses(expected=False),)
    cases = [Case(f"{name.replace(' ', '-')}/{GREETING}", name, GREETING, (HELLO,), answers, place) for name in names]
    return _adding(sides, cases)


def _only_words_differ(now: Agent, before: Agent) -> bool:
    has_same_tools = [tool.name for tool in now.tools] == [tool.name for tool in before.tools]
    reworded = replace(before, prompt=now.prompt, tools=now.tools)
    return not now.program and has_same_tools and reworded.fingerprint == now.fingerprint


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

    return _adding(sides, list(cases.values()))


def _adding(sides: Sides, cases: Sequence[Case]) -> Sides:
    def to(project: Project) -> Project:
        own = {case.id: case for case in cases if case.agent in project.agents}
        return replace(project, cases={**project.cases, **own}).with_always()

    return replace(sides, head=to(sides.head), base=sides.base and to(sides.base)) if cases else sides
