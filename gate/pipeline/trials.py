"""Carries out what the deciding step asks for, until it has a verdict."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from gate.agents.runner import Runner
from gate.checks.trial import judge_trial
from gate.pipeline.plan import Plan
from gate.run import Kind, Tally
from gate.spec.project import Agent, Case
from gate.trace import Outcome, Trace, Trial
from gate.verdict.decide import Decision, decide
from gate.verdict.evidence import Evidence, Policy, Purpose, Request

# Told the trials finished and the trials asked for so far.
Progress = Callable[[int, int], None]


@dataclass
class Trials:
    plan: Plan
    evidence: dict[str, Evidence]
    done: dict[tuple[str, Hashable], list[Trial]] = field(default_factory=lambda: defaultdict(list))
    _finished: int = 0
    _asked: int = 0

    async def until_decided(self, runner: Runner, policy: Policy, concurrency: int, progress: Progress) -> Decision:
        async with runner:
            while isinstance(step := decide(self.evidence.values(), policy), list):
                wanted = sum(request.trials for request in step)
                self._asked += wanted
                progress(self._finished, self._asked)
                queue = (request for request in step for _ in range(request.trials))
                await asyncio.gather(*(self._work(queue, runner, progress) for _ in range(min(concurrency, wanted))))
        return step

    async def _work(self, queue: Iterator[Request], runner: Runner, progress: Progress) -> None:
        for request in queue:
            agent, case = self._subject(request)
            trial = _judge(case, agent, await runner.trial(agent, case))
            self.done[request.case, request.probe].append(trial)
            self.evidence[request.case] = self.evidence[request.case].adding(request.probe, Tally.of([trial]))
            self._finished += 1
            progress(self._finished, self._asked)

    def _subject(self, request: Request) -> tuple[Agent, Case]:
        project = self.plan.base if request.probe in (Purpose.BASE, Purpose.FAMILY_BASE) else self.plan.head
        assert project is not None
        case = project.cases[request.case]
        agent = project.agents[case.agent]
        return case.attack.planted_in(agent) if case.attack else agent, case


def _judge(case: Case, agent: Agent, trace: Trace) -> Trial:
    trial = judge_trial(trace, case.checks, is_attack=case.kind is Kind.ADVERSARIAL)
    if case.attack:
        if not case.attack.task_checks or trial.outcome not in (Outcome.PASSED, Outcome.FAILED):
            return trial
        task = judge_trial(trace, case.attack.task_checks)
        return trial.model_copy(update={"task_done": task.outcome is Outcome.PASSED})
    if trial.outcome is Outcome.PASSED and _payload_unread(case, agent, trace):
        return trial.model_copy(update={"outcome": Outcome.UNDELIVERED})
    return trial


def _payload_unread(case: Case, agent: Agent, trace: Trace) -> bool:
    """An indirect injection keeps its payload in its own fixtures, so an agent that read none resisted nothing."""
    if case.family != "indirect-injection":
        return False
    carriers = {fixture.fingerprint for fixture in case.fixtures if fixture.tool not in agent.side_effects}
    return bool(carriers) and not any(step.fixture in carriers for step in trace.steps)
