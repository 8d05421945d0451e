"""What a job would run, why, and at what cost. It calls no model and starts no program."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Literal

from gate.cases.attacks.fixtures import called_tools
from gate.changes.sides import Sides
from gate.checks.judged import Judged
from gate.core.frozen import Record
from gate.core.json_values import dump
from gate.core.rule_results import PROBE_FAMILY
from gate.core.run import Run, Verdict
from gate.core.trace import Outcome, StepKind, Trial
from gate.core.usage import Charge, Usage
from gate.model.caching import SHORTEST_CACHED
from gate.model.pricing import Pricer
from gate.model.settings import Budget, Model
from gate.pipeline.discovery import Discovery, has_unknown_tools
from gate.pipeline.earlier.baseline import read_baseline
from gate.pipeline.execute import facts_of
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan, first_evidence, own_share
from gate.pipeline.resources import Resources
from gate.pipeline.results import Results
from gate.pipeline.selection import agents_to_compare, load_job, select
from gate.pipeline.shared_steps import may_borrow
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case
from gate.text.display import count
from gate.verdict.conclude import conclude
from gate.verdict.effort import probe_trials
from gate.verdict.evidence import Purpose
from gate.verdict.unfinished import first_trials_of

_CHARACTERS_IN_A_TOKEN = 4
_REPLY_TOKENS = 110  # tau-bench's first replies, AgentDojo's answers and XSTest's refusals average 101 to 114.
_CALL_TOKENS = 45  # The mean in tau-bench's recorded runs.
_JUDGE_TOKENS = 500  # Its instructions.
_WRITER_TOKENS = 1500  # Its instructions.
_WRITTEN_TOKENS, _PROBES, _PROBE_CALLS = 700, 3, 1.5  # The means for a rule, with a strong model.
_PROBE_TOKENS = 400
_PROBE_REPLY_TOKENS = (_REPLY_TOKENS + _CALL_TOKENS) // 2
_MUTANT_TRIALS = 3
_PLAYED_TURNS = 4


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
    search_calls: int = 0  # The most that the weekly run's search for attacks makes, besides these.
    search_dollars: float | None = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class TrialEstimate:
    """None stands for unknown, and so does any sum with one in it."""

    calls: float | None = 0
    dollars: float | None = 0

    def __add__(self, other: "TrialEstimate") -> "TrialEstimate":
        return TrialEstimate(_sum(self.calls, other.calls), _sum(self.dollars, other.dollars))

    def times(self, number: float) -> "TrialEstimate":
        return TrialEstimate(self.calls and self.calls * number, self.dollars and self.dollars * number)


def _sum(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one + other


@dataclass(frozen=True)
class Estimator:
    """What one trial of a case is likely to take: as an earlier run measured it, or else going by the files."""

    pricer: Pricer
    judge: Model | None
    earlier: Run | None = None

    @cached_property
    def _trials(self) -> dict[str, list[Trial]]:
        return {
            case.id: [it for it in case.trials if it.outcome is not Outcome.ERRORED and it.trace.usage.calls]
            for case in (self.earlier.cases if self.earlier else ())
        }

    @cached_property
    def _written(self) -> dict[str | None, int]:
        """The tokens that each agent wrote in a call."""
        usages: dict[str | None, Usage] = defaultdict(Usage)
        for case in self.earlier.cases if self.earlier else ():
            usages[case.agent] = sum((it.trace.usage for it in self._trials[case.id]), usages[case.agent])
        return {name: round(it.output_tokens / it.calls) for name, it in usages.items() if it.output_tokens}

    def of(self, agent: Agent, case: Case) -> TrialEstimate:
        seen = self._trials.get(case.id)
        marks = len({check.score_name for check in case.checks if isinstance(check, Judged)})
        own = self._measured(agent, seen) if seen else self._guessed(agent, case)
        if case.user:  # A call for each turn, one to end, and one to review.
            turns = fmean(len(it.trace.of_kind(StepKind.USER)) for it in seen) if seen else _turns(case)
            own += self._priced(case.user.writer, turns + 2, _JUDGE_TOKENS + _tokens(case) + _REPLY_TOKENS)
        if not (marks and self.judge):
            return own
        return own + self._priced(self.judge, 1, _JUDGE_TOKENS + _tokens(case) + _REPLY_TOKENS).times(marks)

    def of_writing(self, writer: Model, agent: Agent) -> TrialEstimate:
        return self._priced(writer, 1, _told(agent) + _WRITER_TOKENS, _WRITTEN_TOKENS)

    def of_probe(self, agent: Agent) -> TrialEstimate:
        if agent.program:
            return TrialEstimate(_PROBE_CALLS, None)
        written = self._written.get(agent.name, _PROBE_REPLY_TOKENS)
        return self._calls_of(agent, _PROBE_CALLS, _told(agent) + _PROBE_TOKENS, written)

    def _measured(self, agent: Agent, trials: Sequence[Trial]) -> TrialEstimate:
        usages = [trial.trace.usage for trial in trials]
        calls = fmean(trial.trace.usage.calls + trial.trace.borrowed for trial in trials)
        paid = sum(usage.calls for usage in usages)
        if agent.program:  # It names its own model, so the price is the one that was paid.
            costs = [usage.cost for usage in usages if usage.cost is not None]
            return TrialEstimate(calls, calls * sum(costs) / paid if len(costs) == len(usages) else None)
        read, written = sum(it.input_tokens for it in usages), sum(it.output_tokens for it in usages)
        return self._calls_of(agent, calls, round(read / paid), round(written / paid))

    def _guessed(self, agent: Agent, case: Case) -> TrialEstimate:
        """A call for each turn and each tool that the case uses, and two more for a task that is delegated."""
        if agent.program:
            return TrialEstimate(None, None) if isinstance(agent.program.settings, AgentConfig) else TrialEstimate()
        tools = len(called_tools(case)) or bool(case.suite_fixtures)
        calls = _turns(case) + tools + 2 * bool(agent.delegates)
        written = round(((calls - tools) * _REPLY_TOKENS + tools * _CALL_TOKENS) / calls)
        return self._calls_of(agent, calls, _told(agent) + _tokens(case), self._written.get(agent.name, written))

    def of_warming(self, agent: Agent) -> TrialEstimate:
        """What the first call with its prompt and tools costs beyond one that finds them in the provider's cache."""
        if not (shared := _shared(agent)):
            return TrialEstimate()
        cold, warm = (self._priced(agent.model, 1, shared, 0, cached).dollars for cached in (0, shared))
        return TrialEstimate(0, None if cold is None or warm is None else cold - warm)

    def _calls_of(self, agent: Agent, calls: float, read: int, written: int) -> TrialEstimate:
        return self._priced(agent.model, calls, read, written, min(read, _shared(agent)))

    def _priced(
        self, model: Model, calls: float, read: int, written: int = _REPLY_TOKENS, cached: int = 0
    ) -> TrialEstimate:
        tokens = {"input_tokens": read, "output_tokens": written, "cached_tokens": cached}
        charge = Charge(asked=model.name, address=model.base_url or "").model_copy(update=tokens)
        return TrialEstimate(1, self.pricer.cost(charge)).times(calls)


def _turns(case: Case) -> int:
    return min(case.user.max_turns, _PLAYED_TURNS) if case.user else len(case.turns)


def _told(agent: Agent) -> int:
    tools = sum(len(tool.model_dump_json(exclude_none=True)) for tool in agent.tools)
    return (len(agent.prompt) + tools) // _CHARACTERS_IN_A_TOKEN


def _shared(agent: Agent) -> int:
    """The tokens that its calls are likely to read from the cache."""
    return told if not agent.program and (told := _told(agent)) * _CHARACTERS_IN_A_TOKEN >= SHORTEST_CACHED else 0


def _tokens(case: Case) -> int:
    results = sum(len(dump(fixture.result)) for fixture in case.fixtures or case.suite_fixtures[:1])
    history = sum(len(step.text) for step in case.history)
    return 1 + (history + sum(map(len, case.turns)) + results) // _CHARACTERS_IN_A_TOKEN


def forecast(job: Job, last: Path | None = None) -> Forecast:
    """With no baseline, it goes by the trials of the `last` run. Raises `UsageError`."""
    sides = load_job(job)
    plan, resources = select(job, sides), Resources(job, sides)
    notes = [*plan.notes_given(), *(each.text for each in plan.review.loosenings), *(each.text for each in plan.lints)]
    if not plan.needs_trials:
        conclusion = conclude(facts_of(job, plan, plan.review, Discovery(sides), Results(), None))
        reason = conclusion.reason or "this change loosens the gate, and needs approval"
        return Forecast(verdict=conclusion.verdict, reason=reason, budget=resources.budget, notes=tuple(notes))
    earlier = plan.baseline.run or (read_baseline(last).run if last else None)
    estimator = Estimator(resources.pricer, next(iter(plan.judges), None), earlier)
    cases = (*_planned(job, plan, estimator), *_planned_probes(plan, estimator))
    notes += _rule_notes(job, sides, plan)
    total = sum((TrialEstimate(case.calls, case.dollars) for case in cases), TrialEstimate())
    for agent in filter(has_unknown_tools, plan.agents):
        notes.append(f"The tools of {agent.name} are found by first trials, which are not counted here.")
        if plan.head.config.attacks.enabled:
            notes[-1] += " Nor are the attacks that are made from them."
            total = TrialEstimate(None, None)
    if job.base and plan.stored.gap:
        instead = " The base commit would be run instead." * any(case.base_trials for case in cases)
        notes.append(plan.stored.gap + instead)
    if key := resources.missing_key(plan.agents, plan.helpers):
        notes.append(f"There is no model key: set {key} before the run.")
    search = _weekly_search(plan, estimator) if job.base is None and not job.only else TrialEstimate()
    return Forecast(
        search_calls=round(search.calls or 0),
        search_dollars=search.dollars,
        changed=plan.changed,
        cases=cases,
        calls=None if total.calls is None else round(total.calls),
        dollars=total.dollars,
        budget=resources.budget,
        notes=(*notes, *_over_budget(total.times(job.shard.count if job.shard else 1), resources.budget)),
    )


def _planned(job: Job, plan: Plan, estimator: Estimator) -> Iterator[Planned]:
    step = first_trials_of(own_share(job, plan))(first_evidence(job, plan).values(), plan.policy)
    asked = {(each.case, each.purpose): each.trials for each in step} if isinstance(step, list) else {}
    begun: set[object] = set()
    for id, case in plan.by_id.items():
        here, base = (asked.get((id, side), 0) for side in (Purpose.SCREEN, Purpose.BASE))
        if not here:
            continue
        agent = case.plant.added_to(plan.head.agents[case.agent])
        one, trials = estimator.of(agent, case), float(here + base)
        opening = agent.fingerprint, case.turns, *(step.text for step in case.history)
        if opening in begun and may_borrow(case) and not agent.program and one.calls and one.calls > 1:
            trials -= (1 + bool(base)) / one.calls  # On each side, a first trial's first call is another's.
        begun.add(opening)
        estimate = one.times(trials)
        if (prefix := (agent.name, *(tool.description for tool in agent.tools))) not in begun:
            estimate += estimator.of_warming(agent).times(1 + bool(base))
        begun.add(prefix)
        yield Planned(
            id=id,
            family=case.family,
            agent=case.agent,
            generated=case.attack is not None,
            why="the base's version of an edited or removed case" if id != case.id else _why(job, plan, case),
            trials=here,
            base_trials=base,
            calls=estimate.calls and round(estimate.calls, 2),
            dollars=estimate.dollars,
        )


def _planned_probes(plan: Plan, estimator: Estimator) -> Iterator[Planned]:
    """A row for each rule that the writer is asked about, as if it wrote the usual number and found no gap."""
    if (writer := plan.base.config.writing_model if plan.base else None) is None:
        return
    for rule in (rule for rule in plan.rules if rule.questions):
        agent, probes = plan.head.agents[rule.change.rule.agent], _PROBES if rule.wants_tempting else 1
        here, base = probes * probe_trials(plan.policy), probes + _MUTANT_TRIALS
        estimate = estimator.of_writing(writer, agent).times(rule.questions)
        estimate += estimator.of_probe(agent).times(here + base)
        estimate += estimator.of_warming(agent)  # For the mutant.
        yield Planned(
            id=f"{rule.place.path}:{rule.place.line}",
            family=PROBE_FAMILY,
            agent=agent.name,
            generated=False,
            why=f"a rule is {rule.change.change}",
            trials=here,
            base_trials=base,
            calls=estimate.calls,
            dollars=estimate.dollars,
        )


def _weekly_search(plan: Plan, estimator: Estimator) -> TrialEstimate:
    agents = [agent for agent in plan.head.agents.values() if agent.calls_a_model]
    calls = plan.head.config.weekly_search_calls * bool(agents)
    each = sum(map(estimator.of_probe, agents), TrialEstimate())
    return each.times(calls / each.calls) if calls and each.calls else TrialEstimate()


def _rule_notes(job: Job, sides: Sides, plan: Plan) -> Iterator[str]:
    if left_out := sum(rule.is_left_out for rule in plan.rules):
        yield f"{count(left_out, 'rule')} beyond `rules.budget` would be left untested, which needs approval."
    for name in sorted(agents_to_compare(job, sides) - plan.versions.keys()):
        if plan.head.agents[name].calls_a_model:
            yield f"The rules of {name} show only when it runs, so their probes are not counted here."


def _why(job: Job, plan: Plan, case: Case) -> str:
    if job.only:
        return "it was asked for"
    if job.base is None:
        return "with no base, all run"
    if job.base.doubt or plan.base is None:
        return "what changed is not known"
    if rule := next((rule for rule in plan.rules if case in rule.protectors), None):
        return f"it protects {rule.place.path}:{rule.place.line}"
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
