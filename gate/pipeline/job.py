"""What the command line or the Action asks of the pipeline."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from gate.changes.sides import Comparison
from gate.core.dossier import Dossier
from gate.core.repository.snapshot import Snapshot
from gate.core.rule_results import Probe
from gate.core.run import Mode, Run, Shard
from gate.model.settings import Budget
from gate.pipeline.earlier.baseline import Baseline, read_baseline
from gate.verdict.release.bar import Reference


class Platform(Protocol):
    """The inputs that cost something to get, and that most runs never need. None of these runs the pipeline."""

    def baseline(self) -> Baseline:
        """Asked for only when something will run."""

    def previous_release(self) -> Reference:
        """The last one that passed. May raise `UsageError`."""

    def approver(self) -> str | None:
        """Who, other than its author, approved the change. Asked only if it loosens the gate, and always the same."""

    def dossier(self) -> Dossier | None:
        """What the change's earlier runs left, always the same. None where this run leaves nothing either."""

    def set_up(self, secrets: Collection[str]) -> None:
        """Installs what the user's programs need, without those variables, unless it has. May raise `UsageError`."""


@dataclass(frozen=True)
class Local:
    """A platform with only what it was given."""

    given_baseline: Baseline | Path = field(default_factory=Baseline)
    given_release: Reference = field(default_factory=Reference)
    approved_by: str | None = None
    given_dossier: Dossier | None = None

    def baseline(self) -> Baseline:
        return read_baseline(self.given_baseline) if isinstance(self.given_baseline, Path) else self.given_baseline

    def previous_release(self) -> Reference:
        return self.given_release

    def approver(self) -> str | None:
        return self.approved_by

    def dossier(self) -> Dossier | None:
        return self.given_dossier

    def set_up(self, secrets: Collection[str]) -> None:
        """On their own machine, users install what their programs need."""


@dataclass(frozen=True)
class Job:
    mode: Mode
    snapshot: Snapshot
    now: datetime
    env: Mapping[str, str] = field(default_factory=dict)
    config: str = "gate.yml"  # Relative to the repository's root.
    commit: str | None = None
    base: Comparison | None = None
    platform: Platform = field(default_factory=Local)
    only: tuple[str, ...] = ()  # Case ids.
    probes: tuple[Probe, ...] = ()  # An earlier run's, which `only` may name.
    trials: int | None = None
    concurrency: int | None = None
    weekly: bool = False  # A full run with the weekly number of trials.
    is_canary: bool = False  # A full run of the sentinels alone, judged by its pass rates.
    own_files: Collection[str] = ()  # Files and folders in the repository that a canary writes.
    from_fork: bool = False
    shares_steps: bool = True  # False where each trial's own cost and time are being measured.
    budget: Budget = field(default_factory=Budget)  # Each limit that it sets replaces that of gate.yml.
    shard: Shard | None = None  # Runs only the first trials of that share of the cases, and never passes.
    # The shards' runs, to be merged. None when this is no merge; with any of them missing, it is inconclusive.
    shards: Sequence[Run] | None = None
    resumed: Run | None = None  # A partial run, whose trials are not run again.
