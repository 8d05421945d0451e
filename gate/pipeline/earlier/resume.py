"""Trials that are already done, carried into a run: a stopped run's, its shards', or its pull request's.

The run starts from the top and asks for what it would ask for anyway. A carried trial answers one such request, and
only one for the same case, the same purpose and the same inputs. So a first trial never stands in for a retest.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gate.core.dossier import AFRESH, SHELF_LIFE, Dossier, KeptTrial, number_of
from gate.core.rule_results import Probe
from gate.core.run import Partial, Run
from gate.core.trace import Outcome, Trial
from gate.pipeline.job import Job
from gate.pipeline.plan import Plan
from gate.text.display import count, listing
from gate.version import VERSION


def key_of(*parts: object) -> int:
    return number_of(VERSION, *parts)


def inputs_of(job: Job, plan: Plan) -> int:
    """What the shards of one run agree on.

    A program's attacks are left out, as each shard finds its tools anew. So is the judge, which an approval that only
    the merge sees can change: each trial's own key has it.
    """
    sides = [
        (
            sorted((name, agent.fingerprint) for name, agent in project.agents.items()),
            sorted((id, case.fingerprint) for id, case in project.cases.items() if not case.attack),
        )
        for project in plan.projects
    ]
    commits = job.commit, job.base and job.base.commit
    return key_of(job.config, job.mode, job.only, job.trials, job.weekly, commits, sides)


@dataclass
class EarlierTrials:
    since: datetime  # When the oldest of the run's trials was started.
    runs: Sequence[Run] = ()  # Those that it came from, whose calls are part of this run's bill.
    problem: str | None = None  # Why there can be no verdict.
    note: str | None = None
    is_resumed: bool = False
    probes: tuple[Probe, ...] = ()
    dossier: Dossier | None = None
    taken: int = 0
    _pool: dict[int, deque[Trial]] = field(default_factory=lambda: defaultdict(deque))

    @classmethod
    def of(cls, job: Job, plan: Plan) -> "EarlierTrials":
        earlier = cls._of_this_run(job, plan)
        if plan.needs_trials and (dossier := job.platform.dossier()):
            earlier.dossier = dossier
            earlier._holding(dossier.fresh(job.now).trials)
        return earlier

    @classmethod
    def _of_this_run(cls, job: Job, plan: Plan) -> "EarlierTrials":
        if job.shards is not None:
            return cls._merged(job.shards, job, inputs_of(job, plan))
        if job.resumed is None:
            return cls(job.now)
        if (partial := job.resumed.partial) is None:
            return cls(job.now, note="The run to resume had finished, so every trial here is new.")
        if job.now - partial.since > SHELF_LIFE:
            return cls(job.now, note=f"The run to resume is over {SHELF_LIFE.days} days old, so every trial is new.")
        if job.shard and job.shard != partial.shard:  # The merge would get its trials twice.
            return cls(job.now, note=f"The run to resume is not shard {job.shard}, so every trial here is new.")
        # Whatever made a trial error may have been fixed since.
        kept = (each for each in partial.trials if each.trial.outcome is not Outcome.ERRORED)
        probes = partial.probes if partial.inputs == inputs_of(job, plan) else ()
        return cls(partial.since, [job.resumed], is_resumed=True, probes=probes)._holding(kept)

    @classmethod
    def _merged(cls, runs: Sequence[Run], job: Job, inputs: int) -> "EarlierTrials":
        problem = next(_problems(runs, job, inputs), None)
        sound = {run.partial.shard: (run, run.partial) for run in runs if run.partial and not _fault(run, job, inputs)}
        if len({shard.count for shard in sound if shard}) > 1:
            sound = {}
        since = min((partial.since for _, partial in sound.values()), default=job.now)
        earlier = cls(since, [run for run, _ in sound.values()], problem)
        return earlier._holding(each for _, partial in sound.values() for each in partial.trials)

    def _holding(self, trials: Iterable[KeptTrial]) -> "EarlierTrials":
        """Each shard has the pull request's trials too, and they must count once."""
        for each in trials:
            if each.trial.made is None or all(it.made != each.trial.made for it in self._pool[each.key]):
                self._pool[each.key].append(each.trial)
        return self

    def handed_on(self, job: Job, plan: Plan, kept: Iterable[KeptTrial], *, stopped: bool) -> Partial:
        return Partial(
            inputs=inputs_of(job, plan),
            since=self.since,
            shard=job.shard,
            stopped=stopped,
            only=job.only,
            first_trials=job.trials,
            trials=tuple(kept),
            probes=tuple(each.probe for rule in plan.rules if not rule.trouble for each in rule.probes) or self.probes,
        )

    def take(self, key: int, most: int) -> list[Trial]:
        waiting = self._pool.get(key, deque())
        trials = [waiting.popleft() for _ in range(min(most, len(waiting)))]
        self.taken += len(trials)
        return trials

    def has_older(self, key: int) -> bool:
        """Whether it has such trials from an earlier run of the pull request."""
        return any(trial.made and trial.made < self.since for trial in self._pool.get(key, ()))

    def drop_earlier_runs(self, key: int) -> None:
        """Only the shards of this very run stay."""
        own = (
            it for it in self._pool[key] if self.runs and not self.is_resumed and (it.made or self.since) >= self.since
        )
        self._pool[key] = deque(own)

    @property
    def is_empty(self) -> bool:
        return not self._pool

    @property
    def left(self) -> list[KeptTrial]:
        return [KeptTrial(key=key, trial=trial) for key, trials in self._pool.items() for trial in trials]

    @property
    def notes(self) -> Iterator[str]:
        yield from filter(None, [self.note, self.dossier.note if self.dossier else None])
        if self.taken and not self.runs:
            taken = count(self.taken, "trial")
            yield f"{taken} came from this pull request's earlier runs. The label `{AFRESH}` sets them aside."
        if self.runs:
            source = "the run that was resumed" if self.is_resumed else count(len(self.runs), "shard")
            calls = count(sum(run.usage.calls for run in self.runs), "model call")
            yield f"{count(self.taken, 'trial')} came from {source}. The totals include the {calls} made there."


def _problems(runs: Sequence[Run], job: Job, inputs: int) -> Iterator[str]:
    yield from filter(None, (_fault(run, job, inputs) for run in runs))
    shards = Counter(run.partial.shard for run in runs if run.partial)
    sizes = sorted({shard.count for shard in shards if shard})
    if len(sizes) != 1:
        yield f"the shards are of different splits ({listing(sizes, str)})" if sizes else "no shard was found"
        return
    yield from (f"shard {shard} was given more than once" for shard, times in shards.items() if times > 1)
    indexes = {shard.index for shard in shards if shard}
    if missing := [f"{index}/{sizes[0]}" for index in range(1, sizes[0] + 1) if index not in indexes]:
        yield f"shard {missing[0]} is missing" if len(missing) == 1 else f"shards {listing(missing, str)} are missing"


def _fault(run: Run, job: Job, inputs: int) -> str | None:
    if run.partial is None or run.partial.shard is None:
        return "one of the runs to merge is no shard"
    name = f"shard {run.partial.shard}"
    if run.gate_version != VERSION:
        return f"{name} was run by another release of the gate"
    if run.commit != job.commit:
        return f"{name} is of another commit"
    if run.partial.inputs != inputs:
        return f"{name} was run on other files, against another base, or with other options"
    return f"{name} is over {SHELF_LIFE.days} days old" if job.now - run.partial.since > SHELF_LIFE else None
