"""What a door asks of the pipeline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gate.core.run import BaselineSource, Mode, Run, Shard
from gate.core.snapshot import Snapshot
from gate.model.settings import Budget
from gate.verdict.release.conditions import Reference


@dataclass(frozen=True)
class Baseline:
    """A stored run, or None and a sentence on why there is none."""

    run: Run | None = None
    source: BaselineSource = BaselineSource.FILE
    note: str | None = None

    @property
    def successful_attacks(self) -> frozenset[str]:
        """Worth running again, whatever inputs they succeeded on."""
        return frozenset(case.id for case in self.run.cases if case.has_succeeded) if self.run else frozenset()


@dataclass(frozen=True)
class Comparison:
    """The base of a change."""

    ref: str
    commit: str | None
    # None when the base's files cannot be had: everything runs, and the run cannot pass.
    snapshot: Snapshot | None
    # Set when it is not certain what the change touches, to say why. Everything then runs.
    doubt: str | None = None


@dataclass(frozen=True)
class Job:
    mode: Mode
    snapshot: Snapshot
    now: datetime
    env: Mapping[str, str] = field(default_factory=dict)
    config: str = "gate.yml"  # Relative to the repository's root.
    commit: str | None = None
    base: Comparison | None = None
    # Called at most once, and only when something will run.
    find_baseline: Callable[[], Baseline] = Baseline
    # The last release that passed. Called at most once, and only for a release. May raise `UsageError`.
    find_previous: Callable[[], Reference] = Reference
    # Who, other than its author, approved the change. Called at most once, and only when it loosens the gate.
    find_approver: Callable[[], str | None] = lambda: None
    # Called once before the first of the user's programs starts, to install what they need. May raise `UsageError`.
    prepare: Callable[[], None] = lambda: None
    only: tuple[str, ...] = ()  # Case ids.
    trials: int | None = None
    concurrency: int | None = None
    weekly: bool = False  # A full run with the weekly number of trials.
    from_fork: bool = False
    shares_steps: bool = True  # False where each trial's own cost and time are being measured.
    budget: Budget = field(default_factory=Budget)  # Each limit that it sets replaces that of gate.yml.
    shard: Shard | None = None  # Only screens that share of the cases. The run is partial, and never a pass.
    # The shards' runs, to be merged. None when this is no merge; with any of them missing, it is inconclusive.
    shards: Sequence[Run] | None = None
    resumed: Run | None = None  # A partial run, whose trials are not run again.
