"""Carries out what the deciding step asks for, until it has a verdict."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from gate.agents.runner import Runner
from gate.judge.judge import Judge
from gate.pipeline.judging import judge
from gate.pipeline.plan import Plan
from gate.pipeline.plan_judge import judge_for
from gate.run import Tally
from gate.spec.project import Agent, Case
from gate.trace import Trial
from gate.verdict.decide import Decision
from gate.verdict.evidence import Evidence, Policy, Probe, Purpose, Request

# Told the trials finished and the trials asked for so far.
Progress = Callable[[int, int], None]
D = TypeVar("D", bound=Decision)
Decide = Callable[[Collection[Evidence], Policy], D | list[Request]]


@dataclass
class Trials:
    plan: Plan
    cases: dict[str, Case]  # By the id of their evidence.
    evidence: dict[str, Evidence]
    done: dict[tuple[str, Probe], list[Trial]] = field(default_factory=lambda: defaultdict(list))
    _finished: int = 0
    _asked: int = 0

    async def until_decided(
        self, decide: Decide[D], runner: Runner, policy: Policy, concurrency: int, progress: Progress
    ) -> D:
        async with runner, Judge(runner, judge_for(self.plan), self.plan.head.config.limits) as model_judge:
            while isinstance(step := decide(self.evidence.values(), policy), list):
                wanted = sum(request.trials for request in step)
                self._asked += wanted
                progress(self._finished, self._asked)
                queue = (request for request in step for _ in range(request.trials))
                workers = range(min(concurrency, wanted))
                await asyncio.gather(*(self._work(queue, runner, model_judge, progress) for _ in workers))
        return step

    def of(self, id: str, *purposes: Purpose) -> tuple[Trial, ...]:
        return tuple(trial for purpose in purposes for trial in self.done.get((id, purpose), ()))

    async def _work(self, queue: Iterator[Request], runner: Runner, model_judge: Judge, progress: Progress) -> None:
        for request in queue:
            agent, case = self._subject(request)
            trace = await runner.trial(case.attack.planted_in(agent) if case.attack else agent, case)
            trial = await model_judge.finish(judge(case, agent, trace, before_judge=True), case.checks)
            self.done[request.case, request.probe].append(trial)
            self.evidence[request.case] = self.evidence[request.case].adding(request.probe, Tally.of([trial]))
            self._finished += 1
            progress(self._finished, self._asked)

    def _subject(self, request: Request) -> tuple[Agent, Case]:
        case, base = self.cases[request.case], self.plan.base
        match request.probe:
            case frozenset(kept):
                return self.plan.agent_changes[case.agent].with_only(kept), case
            case Purpose.FAMILY_BASE if base and self.evidence[request.case].agent_changed:
                return base.agents[case.agent], case
            case Purpose.BASE | Purpose.FAMILY_BASE if base:
                return base.agents[base.cases[case.id].agent], base.cases[case.id]
            case Purpose.BASE_AGENT if base:
                return base.agents[case.agent], case
        return self.plan.head.agents[case.agent], case
