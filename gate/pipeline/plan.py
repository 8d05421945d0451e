"""Load and select: everything that is settled before a model is called."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from gate.cases.attacks.budget import within_budget
from gate.changes import acceptances
from gate.changes.edits import AgentChange
from gate.changes.loosening import under_policy_of
from gate.changes.selection import attacks_on_changed_tools, changed_files, select, untested_agents, with_counterparts
from gate.core.errors import ConfigError, UsageError
from gate.core.run import AcceptanceNote, Lint
from gate.pipeline.discovery import has_unknown_tools
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.review import Review, review
from gate.pipeline.sides import Sides, load_sides
from gate.spec.acceptances import too_far_ahead
from gate.spec.project import Agent, Case, Project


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

    @property
    def agents(self) -> list[Agent]:
        """Those that its cases run on."""
        return [self.head.agents[name] for name in sorted({case.agent for case in (*self.cases, *self.review.former)})]

    @cached_property
    def agent_changes(self) -> Mapping[str, AgentChange]:
        before = self.base.agents if self.base else {}
        return {name: AgentChange(before[name], agent) for name, agent in self.head.agents.items() if name in before}

    def recalling(self, ids: Collection[str]) -> "Plan":
        """With those of the reserve's attacks among the cases to run."""
        recalled = tuple(case for case in self.reserve if case.id in ids)
        reserve = tuple(case for case in self.reserve if case.id not in ids)
        return replace(self, cases=self.cases + recalled, reserve=reserve)


def make_plan(job: Job, models: Models) -> Plan:
    job = replace(job, find_approver=cache(job.find_approver))
    sides = load_sides(job)
    if sides.is_deleted:
        return Plan(sides.head, (), sides.base, review=review(job, sides))
    if mistakes := too_far_ahead(sides.head.acceptances, job.now.date(), sides.head.config.max_acceptance_days):
        raise ConfigError(mistakes)
    reviewed = review(job, sides) if job.base else Review()
    if (learnt := models.learn(sides, _agents_to_run(job, sides) - reviewed.held_back)) is not sides:
        sides, reviewed = learnt, review(job, learnt) if job.base else reviewed
    head = sides.head
    notes = filter(None, [job.base.doubt if job.base else None, sides.note])
    plan = _as_change(job, Plan(head, _selected(job, sides), sides.base, review=reviewed, notes=tuple(notes)))
    if job.only:
        plan = replace(plan, cases=tuple(named_case(head, id) for id in dict.fromkeys(job.only)), changed=())
    elif not job.mode.runs_everything:
        plan = _budgeted(plan)
    if plan.cases or plan.acceptance_notes or job.base is None:
        deadlines = acceptances.deadlines(head.acceptances, job.now.date())
        plan = replace(plan, acceptance_notes=(*plan.acceptance_notes, *deadlines))
    # An output schema is in no request, so a change to one selects no case.
    retooled = any(change.head.tools != change.base.tools for change in plan.agent_changes.values())
    return _within_review(_linted(job, plan) if plan.cases or retooled else plan)


def _selected(job: Job, sides: Sides) -> tuple[Case, ...]:
    if job.mode.runs_everything:
        return tuple(sides.head.cases.values())
    return tuple(select(sides.head, None if job.base and job.base.doubt else sides.base))


def _agents_to_run(job: Job, sides: Sides) -> set[str]:
    head = sides.head
    if job.only:  # A program's attacks do not exist until it has run, but their ids start with its name.
        return {head.cases[id].agent if id in head.cases else id.partition("/")[0] for id in job.only}
    return {case.agent for case in _selected(job, sides)}


def _as_change(job: Job, plan: Plan) -> Plan:
    head, base = plan.head, plan.base
    if job.base is None or job.base.snapshot is None:
        return plan
    edits = tuple(acceptances.edits(head.acceptances, base.acceptances if base else ()))
    untested = tuple(untested_agents(head, base, plan.cases))
    notes = [f"Agent {name} changed, and has no sentinel or adversarial case. Give it one." for name in untested]
    notes += [
        f"The acceptance for {note.acceptance.case} names no case that exists."
        for note in edits
        if note.acceptance in head.acceptances and not _may_exist(note.acceptance.case, head)
    ]
    ids = [case.id for case in plan.cases]
    changed = changed_files(ids, plan.projects, job.snapshot, job.base.snapshot) if ids else ()
    base = base and with_counterparts(base, head, plan.cases)
    return replace(
        plan, base=base, changed=changed, untested=untested, notes=(*plan.notes, *notes), acceptance_notes=edits
    )


def _may_exist(id: str, project: Project) -> bool:
    agent = project.agents.get(id.partition("/")[0])
    return id in project.cases or (agent is not None and has_unknown_tools(agent) and not agent.tools)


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
        ids |= plan.review.usual_attacks
        ids |= attacks_on_changed_tools(attacks, plan.head, plan.base)
    return replace(plan, cases=tuple(case for case in plan.cases if not case.attack), reserve=attacks).recalling(ids)


def _linted(job: Job, plan: Plan) -> Plan:
    """With no base to blame, a fault in the files is shown and the cases decide."""
    from gate.changes.lint.rules import lint

    if job.base and plan.base:
        return replace(plan, lints=tuple(lint(plan.head, job.snapshot, plan.base, job.base.snapshot)))
    return replace(
        plan, lints=tuple(each.model_copy(update={"blocks": False}) for each in lint(plan.head, job.snapshot))
    )


def _within_review(plan: Plan) -> Plan:
    def allowed(cases: tuple[Case, ...]) -> tuple[Case, ...]:
        return tuple(case for case in cases if case.agent not in plan.review.held_back)

    head = under_policy_of(plan.base, plan.head) if plan.base and plan.review.awaits_approval else plan.head
    return replace(plan, head=head, cases=allowed(plan.cases), reserve=allowed(plan.reserve))


def named_case(project: Project, id: str) -> Case:
    if id in project.cases:
        return project.cases[id]
    close = difflib.get_close_matches(id, project.cases, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else "Use an `id` from one of the suites, or from `gate attacks`."
    raise UsageError(f"There is no case `{id}`. {remedy}")
