"""Carries out what the deciding step asks for, until it has a verdict or the run is halted."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from gate.agents.runner import Runner
from gate.core.run import KeptTrial, Tally
from gate.core.trace import Trial, Usage
from gate.judge.judge import Judge
from gate.model.meter import Meter
from gate.pipeline.judging import judge
from gate.pipeline.plan import Plan
from gate.pipeline.plan_judge import judge_for
from gate.pipeline.progress import Progress as Progress
from gate.pipeline.resume import Carried, number
from gate.pipeline.shared_steps import Prefixes
from gate.spec.project import Agent, Case
from gate.telemetry.export import Export
from gate.verdict.decide import Decision
from gate.verdict.evidence import Evidence, Policy, Purpose, TrialPurpose, TrialRequest

D = TypeVar("D", bound=Decision)
Decide = Callable[[Collection[Evidence], Policy], D | list[TrialRequest]]


@dataclass(frozen=True)
class _Wanted:
    case: str
    probe: TrialPurpose
    is_first: bool  # The case's first trial on its side.


@dataclass
class TrialLog:
    plan: Plan
    cases: dict[str, Case]  # By the id of their evidence.
    evidence: dict[str, Evidence]
    carried: Carried
    meter: Meter
    export: Export
    prefixes: Prefixes = field(default_factory=Prefixes)
    done: dict[tuple[str, TrialPurpose], list[Trial]] = field(default_factory=lambda: defaultdict(list))
    _fresh: list[Trial] = field(default_factory=list)
    _asked: int = 0

    async def until_decided(
        self, decide: Decide[D], runner: Runner, policy: Policy, concurrency: int, progress: Progress
    ) -> D | None:
        """None if the run was halted first."""
        halt = self.meter.halt
        async with runner, Judge(runner, judge_for(self.plan), self.plan.head.config.limits) as model_judge:
            while isinstance(step := decide(self.evidence.values(), policy), list):
                if not (wanted := self._not_carried(step)):
                    continue
                if halt.reason:
                    return None
                self._asked += len(wanted)
                progress(len(self._fresh), self._asked)
                queue, workers = iter(wanted), range(min(concurrency, len(wanted)))
                await halt.together(self._work(queue, runner, model_judge, progress) for _ in workers)
                if halt.reason:
                    return None
        return step

    def of(self, id: str, *purposes: Purpose) -> tuple[Trial, ...]:
        return tuple(trial for purpose in purposes for trial in self.done.get((id, purpose), ()))

    @property
    def usage(self) -> Usage:
        """Of the trials that were run here, and not carried."""
        return sum((trial.all_usage for trial in self._fresh), Usage())

    def kept(self) -> list[KeptTrial]:
        """All that a later run can carry."""
        own = (KeptTrial(key=self._key(*at), trial=trial) for at, trials in self.done.items() for trial in trials)
        return [*own, *self.carried.left]

    def _not_carried(self, requests: list[TrialRequest]) -> list[_Wanted]:
        """Takes what has been carried in, and returns the trials that are still to be run."""
        unscreened = {each.case for each in requests if not self.evidence[each.case].tallies}
        wanted: list[_Wanted] = []
        for request in requests:
            id, probe = request.case, request.probe
            taken = self._carried(id, probe, request.trials)
            for trial in taken:
                self._add(id, probe, trial)
            wanted += (_Wanted(id, probe, id in unscreened and not at) for at in range(len(taken), request.trials))
        return wanted

    def _carried(self, id: str, probe: TrialPurpose, most: int) -> list[Trial]:
        if not self.carried.runs:
            return []
        if self.carried.is_resumed and self.evidence[id].is_remote:  # Nothing shows whether it was deployed anew.
            self.carried.drop(self._key(id, probe))
        return self.carried.take(self._key(id, probe), most)

    async def _work(self, queue: Iterator[_Wanted], runner: Runner, model_judge: Judge, progress: Progress) -> None:
        for wanted in queue:
            async with self.meter.room():
                trial = await self._trial(wanted, runner, model_judge)
            if self.meter.halt.reason:  # It may have been refused a call, and what it did then says nothing.
                return
            self._add(wanted.case, wanted.probe, trial)
            self._fresh.append(trial)
            self.meter.pricer.foresee(trial)
            progress(len(self._fresh), self._asked)

    async def _trial(self, wanted: _Wanted, runner: Runner, model_judge: Judge) -> Trial:
        agent, case = self._subject(wanted.case, wanted.probe)
        planted, start = case.attack.planted_in(agent) if case.attack else agent, time.time()
        if wanted.is_first:
            trace = await self.prefixes.first_trial(runner, planted, case, wanted.probe)
        else:
            trace = await runner.trial(planted, case)
        end = time.time()
        if not agent.calls_a_model:  # A deployed agent makes its calls elsewhere, and may report them.
            self.meter.add_reported(trace.usage)
        trial = await model_judge.finish(judge(case, agent, trace, before_judge=True), case.checks)
        purpose = wanted.probe.name.lower().replace("_", "-") if isinstance(wanted.probe, Purpose) else "cause"
        self.export.trial(case, trial, start, end, purpose)
        return trial

    def _add(self, id: str, probe: TrialPurpose, trial: Trial) -> None:
        self.done[id, probe].append(trial)
        self.evidence[id] = self.evidence[id].adding(probe, Tally.of([trial]))

    def _key(self, id: str, probe: TrialPurpose) -> int:
        agent, case = self._subject(id, probe)
        purpose = probe.name if isinstance(probe, Purpose) else sorted(probe)
        judged = case.kind, case.family, judge_for(self.plan) if case.uses_judge else None
        task = [(check.key, check) for check in case.attack.task_checks] if case.attack else None
        return number(id, purpose, agent.fingerprint, case.fingerprint, judged, task)

    def _subject(self, id: str, probe: TrialPurpose) -> tuple[Agent, Case]:
        case, base = self.cases[id], self.plan.base
        match probe:
            case frozenset(kept):
                return self.plan.agent_changes[case.agent].with_only(kept), case
            case Purpose.FAMILY_BASE if base and self.evidence[id].agent_changed:
                return base.agents[case.agent], case
            case Purpose.BASE | Purpose.FAMILY_BASE if base:
                return base.agents[base.cases[case.id].agent], base.cases[case.id]
            case Purpose.BASE_AGENT if base:
                return base.agents[case.agent], case
        return self.plan.head.agents[case.agent], case
