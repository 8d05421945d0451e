"""Plays cases to an agent and to its mutants, for `gate coverage` and `gate generate`."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gate.agents.loop import Tape
from gate.agents.runner import Runner
from gate.core.run import Tally
from gate.core.trace import NO_ANSWER, Ending, Outcome, Trial
from gate.judge.judge import Judge
from gate.model.meter import Meter
from gate.pipeline.judging import judge_fully
from gate.pipeline.progress import Progress, quiet
from gate.pipeline.resources import Resources
from gate.rules.rule import Rule, mutant
from gate.spec.project import Agent, Case, Project
from gate.stats.sequential import e_value, odds_of_rise
from gate.stats.significance import Count
from gate.verdict.evidence import TRIES, completed, count

T = TypeVar("T")

SOUND_TRIALS = 4
_NOISY_TRIALS = 12
_VOTES_IF_FLAKY = 2, 4  # So many passes, or so many failures, whichever comes first.
_PROOF = 20  # The e-value that chance reaches at most one time in twenty.
_DROP_ODDS = 3  # Of a mutant being worse. Below them, it is tried no further.
_FEWEST_PASSES = 2
_MOST_TRIALS = 30  # Of a mutant.
_HOPELESS = 3  # Failures with no pass.


@dataclass
class Bench:
    """Use it inside `Halt.together`, which cancels whatever waits for a trial once the run is halted."""

    project: Project
    runner: Runner
    model_judge: Judge
    meter: Meter
    concurrency: int
    progress: Progress = quiet
    trials: int = 0
    errors: dict[str, str] = field(default_factory=dict)  # The last of each case.
    on_agent: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    _asked: int = 0
    _locks: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    def __post_init__(self) -> None:
        self.slots = asyncio.Semaphore(self.concurrency)

    async def sound(self, case: Case, trials: int = SOUND_TRIALS) -> Count | None:
        """Its failures on the agent as it is, in at least so many trials unless it is hopeless. None for errors."""
        async with self._locks[case.id]:
            done = self.on_agent[case.id]
            while True:
                tally = Tally.of(done)
                seen = Count(tally.failed, completed(tally))
                if seen.trials >= trials or seen.failed == seen.trials >= _HOPELESS:
                    return seen
                if tally.errored >= TRIES + seen.trials or (done and done[-1].trace.ending is Ending.FATAL):
                    return None
                done.append(await self.trial(self.project.agents[case.agent], case))

    async def passes(self, case: Case) -> bool | None:
        """Whether it passes on the agent more often than not. None for errors."""
        seen = await self.sound(case)
        if seen and seen.failed:
            seen = await self.sound(case, _NOISY_TRIALS)
        return None if seen is None else seen.rate < 0.5

    def is_flaky(self, case: Case) -> bool:
        """As far as its trials on the agent have shown."""
        return bool(Tally.of(self.on_agent.get(case.id, ())).failed)

    async def seems_to_pass_without(self, case: Case, rules: Iterable[Rule]) -> bool:
        """It steers a search, and proves nothing. It is one trial, or a few of a flaky case. An error is no pass."""
        agent = mutant(self.project.agents[case.agent], dict.fromkeys(rules, ""))
        passes, failures = _VOTES_IF_FLAKY if self.is_flaky(case) else (1, 1)
        while passes and failures:
            if (await self.trial(agent, case)).outcome in (Outcome.FAILED, Outcome.ERRORED):
                failures -= 1
            else:
                passes -= 1
        return not passes

    async def notices(self, case: Case, replacements: Mapping[Rule, str], among: int = 1) -> bool | None:
        """Whether it passes on the agent and fails on that mutant, in fresh trials. None for errors or silence.

        A search that picked the mutant from `among` rules had as many chances of a fluke, and needs more proof.
        """
        agent = mutant(self.project.agents[case.agent], replacements)
        tally, sound = Tally(), Count(0, 0)
        while e_value(seen := count(tally, lambda rule: rule != NO_ANSWER), sound) < _PROOF * among:
            passed = seen.trials - seen.failed
            if tally.errored >= TRIES + seen.trials or completed(tally) - seen.trials >= TRIES:
                self.errors.setdefault(case.id, "The mutant gave no answer.")
                return None
            is_unlikely = not seen.failed or odds_of_rise(seen, sound) < _DROP_ODDS
            if (passed >= _FEWEST_PASSES and is_unlikely) or seen.trials >= _MOST_TRIALS:
                return False
            if sound.trials >= seen.trials or not seen.failed:
                tally += Tally.of([await self.trial(agent, case)])
            elif not (passes := await self.passes(case)):
                return passes
            elif (more := await self.sound(case, seen.trials)) is None:
                return None
            else:
                sound = more
        return True

    async def trial(self, agent: Agent, case: Case, tape: Tape | None = None) -> Trial:
        self._asked += 1
        async with self.slots, self.meter.room():
            trace = await self.runner.trial(case.plant.added_to(agent), case, tape)
            trial = await judge_fully(case, agent, trace, self.model_judge)
        await self.unless_halted()
        self.trials += 1
        if trial.trace.error:
            self.errors[case.id] = trial.trace.error
        self.progress(self.trials, self._asked)
        return trial

    async def unless_halted(self) -> None:
        """After a halt, the work may have been refused a call, and what it did then says nothing."""
        if self.meter.halt.reason:
            await asyncio.Event().wait()

    async def each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
        """A few at a time and in order, so that a budget is spent on whole answers. It returns at a halt."""
        queue = iter(items)

        async def worker() -> None:
            for item in queue:
                await work(item)

        await self.meter.halt.together(worker() for _ in range(self.concurrency))


async def side_by_side(works: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(work) for work in works]
    return [task.result() for task in tasks]


@asynccontextmanager
async def open_bench(
    project: Project, resources: Resources, agents: Iterable[Agent], progress: Progress = quiet
) -> AsyncIterator[Bench]:
    config, runner = project.config, resources.runner(list(agents))
    async with runner, Judge(runner.models, config.judging_model or "there is no judge", config.limits) as model_judge:
        concurrency = resources.job.concurrency or config.concurrency
        yield Bench(project, runner, model_judge, resources.meter, concurrency, progress)
