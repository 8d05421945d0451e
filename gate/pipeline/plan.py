"""Load and select: everything that is settled before a model is called."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, replace

from gate.attacks.budget import within_budget
from gate.changes import acceptances
from gate.changes.selection import attacks_on_changed_tools, changed_agents, changed_files, select
from gate.errors import ConfigError, UsageError
from gate.pipeline.job import Comparison, Job
from gate.pipeline.loading import load
from gate.run import AcceptanceNote, Mode
from gate.spec.acceptances import too_far_ahead
from gate.spec.project import Case, Project


@dataclass(frozen=True)
class Plan:
    head: Project
    cases: tuple[Case, ...]
    base: Project | None = None
    reserve: tuple[Case, ...] = ()  # Attacks that the change selects, beyond the budget.
    changed: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()  # Agents that changed and have no case to run.
    notes: tuple[str, ...] = ()
    acceptance_notes: tuple[AcceptanceNote, ...] = ()

    @property
    def projects(self) -> tuple[Project, ...]:
        return (self.head, self.base) if self.base else (self.head,)

    def recalling(self, ids: Collection[str]) -> "Plan":
        """With those of the reserve's attacks among the cases to run."""
        recalled = tuple(case for case in self.reserve if case.id in ids)
        reserve = tuple(case for case in self.reserve if case.id not in ids)
        return replace(self, cases=self.cases + recalled, reserve=reserve)


def make_plan(job: Job) -> Plan:
    head = load(job.snapshot, job.config)
    if mistakes := too_far_ahead(head.acceptances, job.now.date(), head.config.max_acceptance_days):
        raise ConfigError(mistakes)
    if job.base is not None:
        plan = _for_change(job, job.base, head)
    else:
        plan = Plan(head, tuple(head.cases.values() if job.mode is Mode.FULL else select(head, None)))
    if job.only:
        plan = replace(plan, cases=tuple(named_case(head, id) for id in dict.fromkeys(job.only)), changed=())
    elif job.mode is not Mode.FULL:
        plan = _budgeted(plan)
    if plan.cases or plan.acceptance_notes or job.base is None:
        deadlines = acceptances.deadlines(head.acceptances, job.now.date())
        plan = replace(plan, acceptance_notes=(*plan.acceptance_notes, *deadlines))
    return plan


def _budgeted(plan: Plan) -> Plan:
    attacks = tuple(case for case in plan.cases if case.attack)
    if not attacks:
        return plan
    budget = plan.head.config.attacks.budget
    usual = within_budget(plan.head.cases.values(), budget)
    # An edit to a file of attacks may touch none of the usual ones, and is still worth trying.
    ids = usual if any(case.id in usual for case in attacks) else within_budget(attacks, budget)
    ids |= {entry.case for entry in plan.head.acceptances}
    if plan.base:
        ids |= attacks_on_changed_tools(attacks, plan.head, plan.base)
    return replace(plan, cases=tuple(case for case in plan.cases if not case.attack), reserve=attacks).recalling(ids)


def _for_change(job: Job, comparison: Comparison, head: Project) -> Plan:
    notes = [comparison.doubt] if comparison.doubt else []
    if comparison.snapshot is None:
        return Plan(head, tuple(select(head, None)), notes=tuple(notes))
    base = None
    if job.config not in comparison.snapshot.paths():
        notes.append(f"{comparison.ref} has no {job.config}, so every case is new.")
    else:
        try:
            base = load(comparison.snapshot, job.config)
        except ConfigError as error:
            first = error.mistakes[0]
            notes.append(f"{comparison.ref} does not load ({first.path}: {first.message}), so every case is new.")
    cases = select(head, None if comparison.doubt else base)
    plan = Plan(head, tuple(cases), base)
    edits = tuple(acceptances.edits(head.acceptances, base.acceptances if base else ()))
    notes += [
        f"The acceptance for {note.acceptance.case} names no case that exists."
        for note in edits
        if note.acceptance in head.acceptances and note.acceptance.case not in head.cases
    ]
    if base:
        notes += [
            f"Case {id} was removed." for id, case in base.cases.items() if id not in head.cases and not case.attack
        ]
    changed = changed_files((case.id for case in cases), plan.projects, job.snapshot, comparison.snapshot)
    untested = tuple(sorted(changed_agents(head, base) - {case.agent for case in cases}))
    notes += [f"Agent {name} changed, and has no sentinel or adversarial case." for name in untested]
    return replace(
        plan, changed=changed if cases else (), untested=untested, notes=tuple(notes), acceptance_notes=edits
    )


def named_case(project: Project, id: str) -> Case:
    if id in project.cases:
        return project.cases[id]
    close = difflib.get_close_matches(id, project.cases, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else "Use an `id` from one of the suites."
    raise UsageError(f"There is no case `{id}`. {remedy}")
