"""Runs the trials that `verdict.decide` asks for, until it wants no more or the run is halted."""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from importlib import import_module

from gate.agents.runner import Runner
from gate.cases.attacks.needed_calls import guessed_ban, marker_check
from gate.checks.base import Check
from gate.core.dossier import KeptTrial
from gate.core.run import Tally
from gate.core.trace import Ending, Trace, Trial
from gate.core.usage import Charge
from gate.judge.judge import Judge
from gate.model.meter import Meter
from gate.model.pricing import Pricer
from gate.pipeline.case_results import results_of
from gate.pipeline.controls import Controls
from gate.pipeline.earlier.regressions import mark_of
from gate.pipeline.earlier.resume import EarlierTrials, key_of
from gate.pipeline.job import Job
from gate.pipeline.judging import judge_fully
from gate.pipeline.plan import Plan, first_evidence, own_share
from gate.pipeline.progress import Progress
from gate.pipeline.resources import Resources
from gate.pipeline.results import Results
from gate.pipeline.shared_steps import SharedSteps
from gate.report.html import compile_ahead
from gate.spec.project import Agent, Case, tool_subject
from gate.telemetry.export import Export
from gate.verdict.clearing import owed, settles
from gate.verdict.decide import Decision, decide
from gate.verdict.evidence import Evidence, Mutant, Policy, Purpose, TrialPurpose, TrialRequest
from gate.verdict.release.decide import decide_release
from gate.verdict.release.golden_case import GoldenCase, scores_of
from gate.verdict.unfinished import DecidingStep, first_trials_of, so_far

_SECONDS_TO_SEND = 0.18  # About what the first requests take to leave.
_OF_THE_BASE = (Purpose.BASE, Purpose.BASE_AGENT)


def run_trials(job: Job, plan: Plan, earlier: EarlierTrials, resources: Resources, progress: Progress) -> Results:
    halt, redaction = resources.halt, plan.redaction(job)
    if earlier.problem:
        halt.call(earlier.problem)
    runner = _runner(job, plan, resources)
    shared = SharedSteps(plan.by_id.values() if job.shares_steps else ())
    with Export(job.env, redaction.trial if redaction.traces else None) as export:
        log = TrialLog(plan, first_evidence(job, plan), earlier, resources.meter, export, shared, job.now)
        log.take_in_dossier()
        step = first_trials_of(own_share(job, plan)) if job.shard else log.decide
        concurrency = job.concurrency or plan.head.config.concurrency
        decision = halt.run(log.until_decided(step, runner, concurrency, progress))
    unfinished = halt.reason
    if job.shard and not unfinished:
        unfinished = f"shard {job.shard} only screens its cases, and `gate merge` gives the verdict"
    if decision is None or unfinished:
        if job.is_canary:  # The cases that happened to finish give no pass rate.
            return Results(unfinished=unfinished, notes=tuple(export.notes))
        decision = so_far(log.decide, log.evidence, plan.policy, plan.bar.forms if plan.bar else ())
    return results_of(job, log, decision, unfinished)


def _runner(job: Job, plan: Plan, resources: Resources) -> Runner:
    live = plan.head.config.canary.live_tools if job.is_canary else ()
    real_tools = {tool: agent for tool in live if (agent := plan.head.agents.get(tool_subject(tool)))}
    return resources.runner([*plan.agents, *real_tools.values()], real_tools)


def _get_ready(agents: Iterable[Agent], pricer: Pricer) -> None:
    """Loads the prices and what the reports need while the first replies are waited for, when it delays nothing."""
    for model in (agent.model for agent in agents if agent.calls_a_model):
        pricer.cost(Charge(asked=model.name, address=model.base_url or "", input_tokens=1))
    compile_ahead()
    import_module("tabulate")


def _refusal(agent: Agent, plan: Plan) -> str | None:
    """Why a real tool may not run. A new opt-in holds its cases back until it is approved, so they never get here."""
    tool = agent.name.removesuffix("()")
    projects = plan.projects if plan.review.awaits_approval else (plan.head,)
    is_unsafe = tool != agent.name and any(project.config.has_side_effects(tool) for project in projects)
    if is_unsafe and tool not in plan.head.config.allow_side_effects:
        return (
            f"{tool} has side effects, so it was not run. Point it at a sandbox, and list it in `allow_side_effects`."
        )
    return None


def _label(purpose: TrialPurpose) -> str:
    if isinstance(purpose, Purpose):
        return purpose.name.lower().replace("_", "-")
    return "mutant" if isinstance(purpose, Mutant) else "cause"


@dataclass(frozen=True)
class _Wanted:
    case: str
    purpose: TrialPurpose
    is_first: bool  # The case's first trial on its side.


@dataclass
class TrialLog:
    """Every trial of one run, by its case and its purpose."""

    plan: Plan
    evidence: dict[str, Evidence]
    earlier: EarlierTrials
    meter: Meter
    export: Export
    shared: SharedSteps
    now: datetime
    done: dict[tuple[str, TrialPurpose], list[Trial]] = field(default_factory=lambda: defaultdict(list))
    _fresh: list[Trial] = field(default_factory=list)
    _asked: int = 0
    _made_up: set[str] = field(default_factory=set)
    _anew: set[str] = field(default_factory=set)  # Cases whose base must be run again, as their own trials are new.

    @cached_property
    def controls(self) -> Controls:
        return Controls(self.plan, self.meter)

    async def until_decided(
        self, decide: DecidingStep, runner: Runner, concurrency: int, progress: Progress
    ) -> Decision | None:
        """None if the run was halted first."""
        halt = self.meter.halt
        model_judge = Judge(runner.models, self.plan.judge, self.plan.head.config.limits, self.plan.reader)
        async with runner, model_judge:
            asyncio.get_running_loop().call_later(_SECONDS_TO_SEND, _get_ready, self.plan.agents, self.meter.pricer)
            while True:
                step = decide(self.evidence.values(), self.plan.policy)
                requests = step if isinstance(step, list) else list(self._owed(step))
                if not requests and not isinstance(step, list):
                    return step
                if not (wanted := self._still_wanted(requests)):
                    continue
                if halt.reason:
                    return None
                self._asked += len(wanted)
                progress(len(self._fresh), self._asked)
                queue, workers = iter(wanted), range(min(concurrency, len(wanted)))
                await halt.together(self._work(queue, runner, model_judge, progress) for _ in workers)
                if halt.reason:
                    return None

    def decide(self, cases: Collection[Evidence], policy: Policy) -> Decision | list[TrialRequest]:
        """The usual deciding step, or a release's, which also needs the golden cases' scores."""
        if (bar := self.plan.bar) is None:
            return decide(cases, policy)
        golden = []
        for case in (case for case in cases if case.id in bar.forms):
            first, fresh = (scores_of(self.of(case.id, purpose)) for purpose in (Purpose.SCREEN, Purpose.RETEST))
            golden.append(GoldenCase(case, bar.forms[case.id], first, fresh))
        return decide_release(golden, [case for case in cases if case.id not in bar.forms], policy, bar)

    def of(self, id: str, *purposes: Purpose) -> tuple[Trial, ...]:
        return tuple(trial for purpose in purposes for trial in self.done.get((id, purpose), ()))

    @property
    def shared_calls(self) -> int:
        """In this run and those that it finishes."""
        done = (trial for trials in self.done.values() for trial in trials)
        return sum(trial.trace.borrowed for trial in done if not trial.made or trial.made >= self.earlier.since)

    def kept(self) -> list[KeptTrial]:
        """All that a later run can carry. A finished one leaves only what it used."""
        is_finished = self.earlier.dossier and not self.meter.halt.reason
        own = (
            KeptTrial(
                key=self._key(id, purpose), trial=_repaid(trial) if is_finished and id in self._made_up else trial
            )
            for (id, purpose), trials in self.done.items()
            for trial in trials
        )
        return [*own, *(() if is_finished else self.earlier.left)]

    def take_in_dossier(self) -> None:
        """All of a case's trials count, however few this run would ask for."""
        for id, case in self.evidence.items() if self.earlier.dossier and not self.earlier.is_empty else ():
            if not self.earlier.has_older(self._key(id, Purpose.SCREEN)):
                self._anew.add(id)
            for purpose in (each for each in Purpose if case.on_base or each not in _OF_THE_BASE):
                for trial in self._earlier(id, purpose, sys.maxsize):
                    self._add(id, purpose, trial)

    def _still_wanted(self, requests: list[TrialRequest]) -> list[_Wanted]:
        """Takes what has been carried in, and returns the trials that are still to be run."""
        unscreened = {each.case for each in requests if not self.evidence[each.case].tallies}
        wanted: list[_Wanted] = []
        for request in requests:
            id, purpose = request.case, request.purpose
            taken = self._earlier(id, purpose, request.trials)
            for trial in taken:
                self._add(id, purpose, trial)
            wanted += (_Wanted(id, purpose, id in unscreened and not at) for at in range(len(taken), request.trials))
        return wanted

    def _earlier(self, id: str, purpose: TrialPurpose, most: int) -> list[Trial]:
        if self.earlier.is_empty:
            return []
        # Nothing shows whether a remote agent was deployed anew.
        if self.plan.head.agents[self.evidence[id].agent].is_remote or id in self._anew:
            self.earlier.drop_earlier_runs(self._key(id, purpose))
        return self.earlier.take(self._key(id, purpose), most)

    async def _work(self, queue: Iterator[_Wanted], runner: Runner, model_judge: Judge, progress: Progress) -> None:
        for wanted in queue:
            async with self.meter.room():
                trial = await self._trial(wanted, runner, model_judge)
            if self.meter.halt.reason:  # It may have been refused a call, and what it did then says nothing.
                return
            # Now, while other trials wait for the model.
            trial = self.meter.pricer.trial(trial.model_copy(update={"trace": trial.trace.without_prompt()}))
            if self.earlier.dossier:
                trial = trial.model_copy(update={"made": self.now + timedelta(microseconds=len(self._fresh))})
            self._add(wanted.case, wanted.purpose, trial)
            self._fresh.append(trial)
            progress(len(self._fresh), self._asked)

    async def _trial(self, wanted: _Wanted, runner: Runner, model_judge: Judge) -> Trial:
        agent, named_here = self._subject(wanted.case, wanted.purpose)
        own, renames = self.plan.head.agents[self.plan.by_id[wanted.case].agent], self.plan.renames
        case = named_here if agent is own else renames.on_base(named_here)
        if agent is own and (bans := self._settling(wanted.case, case)):
            case = replace(case, ends_on=bans)
        planted, start = case.plant.added_to(agent), time.time()
        if refusal := _refusal(self.plan.head.agents.get(named_here.agent, agent), self.plan):
            trace = Trace(ending=Ending.FATAL, error=refusal)
        elif wanted.is_first:
            trace = await self.shared.first_trial(runner, planted, case, wanted.purpose)
        else:
            trace = await runner.trial(planted, case)
        end = time.time()
        if not agent.calls_a_model:  # A deployed agent makes its calls elsewhere, and may report them.
            self.meter.add_reported(trace.usage)
        if ban := await self.controls.settle(runner, case, trace, self.evidence[wanted.case], named_here):
            trial = await judge_fully(replace(case, checks=(ban, *case.checks[1:])), agent, trace, model_judge)
            trial = trial.model_copy(update={"is_excused": ban.breach is None})
        else:
            trial = await judge_fully(case, agent, trace, model_judge)
        self.export.trial(case, trial, start, end, _label(wanted.purpose))
        return trial if agent is own else renames.trial_here(trial, named_here)

    def _settling(self, id: str, case: Case) -> tuple[Check, ...]:
        if id in self._made_up or not case.bans_on_calls:
            return ()
        is_news, guessed = settles(self.evidence[id], self.plan.policy), guessed_ban(case)
        bans = (marker_check(case) if ban is guessed else ban for ban in case.bans_on_calls if is_news(ban.rule))
        return tuple(filter(None, bans))

    def _owed(self, decision: Decision) -> Iterator[TrialRequest]:
        confirmed = self.earlier.dossier.confirmed if self.earlier.dossier else ()
        for id, ruling in (*decision.rulings.items(), *decision.aside.items()):
            trials = self.of(id, Purpose.SCREEN, Purpose.RETEST)
            cut = sum(trial.trace.ending is Ending.CUT and not trial.is_made_up_for for trial in trials)
            has_blocked = bool(confirmed) and mark_of(self.plan.by_id[id]) in confirmed
            if id not in self._made_up and (request := owed(id, ruling, len(trials), cut, has_blocked=has_blocked)):
                self._made_up.update([id] if cut else ())
                yield request

    def _add(self, id: str, purpose: TrialPurpose, trial: Trial) -> None:
        self.done[id, purpose].append(trial)
        self.evidence[id] = self.evidence[id].adding(purpose, Tally.of([trial]))

    def _key(self, id: str, purpose: TrialPurpose) -> int:
        agent, case = self._subject(id, purpose)
        name = purpose.name if isinstance(purpose, Purpose) else sorted(map(str, purpose))
        reader = self.plan.reader or self.plan.judge if any(check.reads_wording for check in case.checks) else None
        judged = case.kind, case.family, self.plan.judge if case.uses_judge else None, reader
        task = [(check.key, check) for check in case.attack.task_checks] if case.attack else None
        return key_of(id, name, agent.fingerprint, case.fingerprint, judged, task)

    def _subject(self, id: str, purpose: TrialPurpose) -> tuple[Agent, Case]:
        case, base = self.plan.by_id[id], self.plan.compared
        match purpose:
            case frozenset(kept):
                return self.plan.agent_changes[case.agent].with_only(kept), case
            case Mutant():
                return self.plan.mutant(purpose, case), case
            case Purpose.BASE if base:
                return base.agents[base.cases[case.id].agent], base.cases[case.id]
            case Purpose.BASE_AGENT if base:
                return base.agents[case.agent], case
        return self.plan.head.agents[case.agent], case


def _repaid(trial: Trial) -> Trial:
    return trial.model_copy(update={"is_made_up_for": True}) if trial.trace.ending is Ending.CUT else trial
