"""Load and select: everything that is settled before a model is called."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from gate.attacks.budget import within_budget
from gate.changes import acceptances
from gate.changes.edits import AgentChange
from gate.changes.selection import attacks_on_changed_tools, changed_agents, changed_files, select, with_new_attacks
from gate.errors import ConfigError, UsageError
from gate.lint.rules import lint
from gate.pipeline.job import Job
from gate.pipeline.review import Review, review
from gate.pipeline.sides import load_sides
from gate.run import AcceptanceNote, Lint, Mode
from gate.spec.acceptances import too_far_ahead
from gate.spec.project import Case, Project


@dataclass(frozen=True)
class Plan:
    head: Project  # With the policy that holds, which is the base's until a loosening is approved.
    cases: tuple[Case, ...]
    base: Project | None = None
    reserve: tuple[Case, ...] = ()  # Attacks that the change selects, beyond the budget.
    review: Review = field(default_factory=Review)
    changed: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()  # Agents that changed and have no case to run.
    lints: tuple[Lint, ...] = ()
    notes: tuple[str, ...] = ()
    acceptance_notes: tuple[AcceptanceNote, ...] = ()

    @property
    def projects(self) -> tuple[Project, ...]:
        return (self.head, self.base) if self.base else (self.head,)

    @cached_property
    def agent_changes(self) -> Mapping[str, AgentChange]:
        before = self.base.agents if self.base else {}
        return {name: AgentChange(before[name], agent) for name, agent in self.head.agents.items() if name in before}

    def recalling(self, ids: Collection[str]) -> "Plan":
        """With those of the reserve's attacks among the cases to run."""
        recalled = tuple(case for case in self.reserve if case.id in ids)
        reserve = tuple(case for case in self.reserve if case.id not in ids)
        return replace(self, cases=self.cases + recalled, reserve=reserve)


def make_plan(job: Job) -> Plan:
    sides = load_sides(job)
    head, base = sides.head, sides.base
    if sides.is_deleted:
        return Plan(head, (), base, review=review(job, sides))
    if mistakes := too_far_ahead(head.acceptances, job.now.date(), head.config.max_acceptance_days):
        raise ConfigError(mistakes)
    doubt = job.base.doubt if job.base else None
    cases = head.cases.values() if job.mode is Mode.FULL else select(head, None if doubt else base)
    plan = Plan(head, tuple(cases), base, notes=tuple(filter(None, [doubt, sides.note])))
    if job.base:
        plan = _as_change(job, replace(plan, review=review(job, sides)))
    if job.only:
        plan = replace(plan, cases=tuple(named_case(head, id) for id in dict.fromkeys(job.only)), changed=())
    elif job.mode is not Mode.FULL:
        plan = _budgeted(plan)
    if plan.cases or plan.acceptance_notes or job.base is None:
        deadlines = acceptances.deadlines(head.acceptances, job.now.date())
        plan = replace(plan, acceptance_notes=(*plan.acceptance_notes, *deadlines))
    # An output schema is in no request, so a change to one selects no case.
    retooled = any(change.head.tools != change.base.tools for change in plan.agent_changes.values())
    return _within_review(_linted(job, plan) if plan.cases or retooled else plan)


def _as_change(job: Job, plan: Plan) -> Plan:
    head, base = plan.head, plan.base
    if job.base is None or job.base.snapshot is None:
        return plan
    edits = tuple(acceptances.edits(head.acceptances, base.acceptances if base else ()))
    untested = tuple(sorted(changed_agents(head, base) - {case.agent for case in plan.cases}))
    notes = [f"Agent {name} changed, and has no sentinel or adversarial case. Give it one." for name in untested]
    notes += [
        f"The acceptance for {note.acceptance.case} names no case that exists."
        for note in edits
        if note.acceptance.case not in head.cases and note.acceptance in head.acceptances
    ]
    ids = [case.id for case in plan.cases]
    changed = changed_files(ids, plan.projects, job.snapshot, job.base.snapshot) if ids else ()
    base = base and with_new_attacks(base, plan.cases)
    return replace(
        plan, base=base, changed=changed, untested=untested, notes=(*plan.notes, *notes), acceptance_notes=edits
    )


def _budgeted(plan: Plan) -> Plan:
    attacks = tuple(case for case in plan.cases if case.attack)
    if not attacks:
        return plan
    budget, risks = plan.head.config.attacks.budget, plan.head.risks
    usual = within_budget(plan.head.cases.values(), budget, risks)
    # An edit to a file of attacks may touch none of the usual ones, and is still worth trying.
    ids = usual if any(case.id in usual for case in attacks) else within_budget(attacks, budget, risks)
    ids |= {entry.case for entry in plan.head.acceptances}
    if plan.base:
        ids |= attacks_on_changed_tools(attacks, plan.head, plan.base)
    return replace(plan, cases=tuple(case for case in plan.cases if not case.attack), reserve=attacks).recalling(ids)


def _linted(job: Job, plan: Plan) -> Plan:
    """With no base to blame, a fault in the files is shown and the cases decide."""
    if job.base and plan.base:
        return replace(plan, lints=tuple(lint(plan.head, job.snapshot, plan.base, job.base.snapshot)))
    return replace(
        plan, lints=tuple(each.model_copy(update={"blocks": False}) for each in lint(plan.head, job.snapshot))
    )


def _within_review(plan: Plan) -> Plan:
    def allowed(cases: tuple[Case, ...]) -> tuple[Case, ...]:
        return tuple(case for case in cases if case.agent not in plan.review.held_back)

    head = plan.review.project or plan.head
    return replace(plan, head=head, cases=allowed(plan.cases), reserve=allowed(plan.reserve))


def named_case(project: Project, id: str) -> Case:
    if id in project.cases:
        return project.cases[id]
    close = difflib.get_close_matches(id, project.cases, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else "Use an `id` from one of the suites, or from `gate attacks`."
    raise UsageError(f"There is no case `{id}`. {remedy}")
