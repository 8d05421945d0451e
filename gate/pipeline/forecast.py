"""What a job would run, why, and at what cost. It calls no model and starts no program."""

from collections.abc import Collection, Iterator
from typing import Literal

from gate.core.frozen import Record
from gate.core.run import Verdict
from gate.model.settings import Budget
from gate.pipeline import record
from gate.pipeline.discovery import has_unknown_tools
from gate.pipeline.estimate import Estimator, TrialEstimate
from gate.pipeline.job import Job
from gate.pipeline.models import Models
from gate.pipeline.plan import Plan, make_plan
from gate.pipeline.plan_judge import judges_needed
from gate.pipeline.shared_steps import may_borrow
from gate.pipeline.sides import Sides
from gate.pipeline.start import Start, without_trials
from gate.pipeline.unfinished import screening
from gate.spec.project import Case
from gate.verdict.evidence import Purpose


class Planned(Record):
    id: str
    family: str
    agent: str
    generated: bool
    why: str
    trials: int
    base_trials: int
    calls: float | None  # None stands for unknown.
    dollars: float | None


class Forecast(Record):
    """Of the first trials only: what follows depends on what they find."""

    version: Literal[1] = 1
    # Where the files settle it, with no trial.
    verdict: Verdict | None = None
    reason: str | None = None
    changed: tuple[str, ...] = ()
    cases: tuple[Planned, ...] = ()
    calls: int | None = 0
    dollars: float | None = 0
    budget: Budget
    notes: tuple[str, ...] = ()


class _Idle(Models):
    def learn(self, sides: Sides, names: Collection[str]) -> Sides:
        return sides


def forecast(job: Job) -> Forecast:
    """Raises `UsageError`."""
    models = _Idle(job)
    plan = make_plan(job, models)
    notes = [*plan.notes, *(each.text for each in plan.review.loosenings), *(each.text for each in plan.lints)]
    if outcome := without_trials(job, plan, None):
        run = record.bare(job, plan, *outcome)
        reason = run.reason or "this change loosens the gate, and needs approval"
        return Forecast(verdict=run.verdict, reason=reason, budget=models.meter.budget, notes=tuple(notes))
    start = Start.of(job, plan)
    judges = judges_needed(plan)
    cases = tuple(_planned(job, start, Estimator(models.meter.pricer, next(iter(judges), None))))
    total = sum((TrialEstimate(case.calls, case.dollars) for case in cases), TrialEstimate())
    for agent in filter(has_unknown_tools, plan.agents):
        notes.append(f"The tools of {agent.name} are learnt from first trials, which are not counted here.")
        if plan.head.config.attacks.enabled:
            notes[-1] += " Nor are the attacks that are made from them."
            total = TrialEstimate(None, None)
    if job.base and start.stored.gap:
        notes.append(f"{start.stored.gap} The base commit would be run instead.")
    if key := models.missing_key(plan.agents, judges):
        notes.append(f"There is no model key: set {key} before the run.")
    return Forecast(
        changed=plan.changed,
        cases=cases,
        calls=None if total.calls is None else round(total.calls),
        dollars=total.dollars,
        budget=models.meter.budget,
        notes=(*notes, *_over_budget(total.times(job.shard.count if job.shard else 1), models.meter.budget)),
    )


def _planned(job: Job, start: Start, estimator: Estimator) -> Iterator[Planned]:
    step = screening(start.own)(start.evidence.values(), start.policy)
    asked = {(each.case, each.probe): each.trials for each in step} if isinstance(step, list) else {}
    earlier = {case.id: case.trials for case in start.baseline.run.cases} if start.baseline.run else {}
    begun: set[object] = set()
    for id, case in start.cases.items():
        here, base = (asked.get((id, side), 0) for side in (Purpose.SCREEN, Purpose.BASE))
        if not here:
            continue
        agent = start.plan.head.agents[case.agent]
        agent = case.attack.planted_in(agent) if case.attack else agent
        one, trials = estimator.of(agent, case, earlier.get(case.id, ())), float(here + base)
        opening = agent.fingerprint, case.turns
        if opening in begun and may_borrow(case) and not agent.program and one.calls and one.calls > 1:
            trials -= (1 + bool(base)) / one.calls  # On each side, a first trial's first call is another's.
        begun.add(opening)
        estimate = one.times(trials)
        yield Planned(
            id=id,
            family=case.family,
            agent=case.agent,
            generated=case.attack is not None,
            why="the base's version of an edited or removed case" if id != case.id else _why(job, start.plan, case),
            trials=here,
            base_trials=base,
            calls=estimate.calls and round(estimate.calls, 2),
            dollars=estimate.dollars,
        )


def _why(job: Job, plan: Plan, case: Case) -> str:
    if job.only:
        return "it was asked for"
    if job.base is None:
        return "with no base, all run"
    if job.base.doubt or plan.base is None:
        return "what changed is not known"
    if (before := plan.base.cases.get(case.id)) is None:
        return "it is new"
    if (
        case.agent not in plan.base.agents
        or plan.base.agents[case.agent].fingerprint != plan.head.agents[case.agent].fingerprint
    ):
        return f"agent {case.agent} changed"
    if before is case:  # The base has been lent it, so as to be compared.
        return "it is new or renamed"
    is_edited = (before.fingerprint, before.kind) != (case.fingerprint, case.kind)
    return "it or its fixtures changed" if is_edited else "its judge changed"


def _over_budget(total: TrialEstimate, budget: Budget) -> Iterator[str]:
    if budget.calls and total.calls and total.calls > budget.calls:
        yield f"The first trials alone are likely to exceed the budget of {budget.calls:,} calls."
    if budget.dollars and total.dollars is None:
        yield "There is a budget in dollars. The run stops at the first call whose price is unknown: see `prices`."
    elif budget.dollars and total.dollars and total.dollars > budget.dollars:
        yield f"The first trials alone are likely to exceed the budget of ${budget.dollars:g}."
