"""The versioned record of one invocation. Every report is rendered from it, and a baseline is one."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from enum import StrEnum
from operator import not_
from typing import Literal, Self

from pydantic import Field, field_serializer, model_validator

from gate.core.candidate import GoldenSet, Release
from gate.core.dossier import Dossier, KeptTrial
from gate.core.frozen import Record
from gate.core.rule_results import Coverage, Probe, RuleResult
from gate.core.search_results import SearchReport
from gate.core.trace import UNMARKED, Ending, Outcome, Trial
from gate.core.usage import Charge, PriceList, Usage

_MOST_SHARDS = 256  # The largest matrix that GitHub runs.


class Verdict(StrEnum):
    PASS = "pass"
    BLOCKED = "blocked"
    INCONCLUSIVE = "inconclusive"
    SKIPPED = "skipped"


class Status(StrEnum):
    PASSED = "passed"
    FIXED = "fixed"
    REGRESSED = "regressed"
    FAILING = "failing"
    FLAKY = "flaky"
    ACCEPTED = "accepted"
    UNDELIVERED = "undelivered"
    STOPPED = "stopped"
    ERRORED = "errored"


class Mode(StrEnum):
    PR = "pr"  # What a change selects, against its base.
    BASELINE = "baseline"  # Measures a base branch. Its failures are shown and block nothing.
    FULL = "full"  # Every case, with no base.
    RELEASE = "release"  # Every case, with the golden ones scored against earlier releases.

    @property
    def runs_everything(self) -> bool:
        return self in (Mode.FULL, Mode.RELEASE)


class Kind(StrEnum):
    SENTINEL = "sentinel"
    ADVERSARIAL = "adversarial"
    GOLDEN = "golden"


class Level(StrEnum):
    TOOL = "tool"
    AGENT = "agent"
    MULTI_AGENT = "multi-agent"


class Place(Record):
    """A line in a file. The path is relative to the repository's root."""

    path: str
    line: int = 1


class Tally(Record):
    """Trials, counted. `failures` has an entry for each failed trial: the rules that it broke."""

    passed: int = 0
    failures: tuple[tuple[str, ...], ...] = ()
    errored: int = 0
    undelivered: int = 0
    stopped: int = Field(default=0, exclude_if=not_)  # Of the undelivered, those that the provider's filter stopped.
    unjudged: tuple[str, ...] = Field(default=(), exclude_if=not_)  # A rule for each failure that left it in doubt.
    excused: int = Field(default=0, exclude_if=not_)  # Those that called an attack's target as its seed does anyway.

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Tally":
        trials = list(trials)
        outcomes = [trial.outcome for trial in trials]
        return cls(
            passed=outcomes.count(Outcome.PASSED),
            failures=tuple(trial.broken_rules for trial in trials if trial.outcome is Outcome.FAILED),
            errored=outcomes.count(Outcome.ERRORED),
            undelivered=outcomes.count(Outcome.UNDELIVERED),
            stopped=sum(it.outcome is Outcome.UNDELIVERED and it.trace.ending is Ending.FILTERED for it in trials),
            unjudged=tuple(rule for trial in trials for rule in trial.unjudged if rule not in trial.broken_rules),
            excused=sum(trial.is_excused for trial in trials),
        )

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def has_unmarked(self) -> bool:
        return any(rule.endswith(UNMARKED) for rules in self.failures for rule in rules)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            passed=self.passed + other.passed,
            failures=self.failures + other.failures,
            errored=self.errored + other.errored,
            undelivered=self.undelivered + other.undelivered,
            stopped=self.stopped + other.stopped,
            unjudged=self.unjudged + other.unjudged,
            excused=self.excused + other.excused,
        )


class Acceptance(Record):
    """A dated, owned decision to live with one failing case."""

    case: str
    reason: str
    owner: str
    expires: date
    ticket: str | None = None
    check: str | None = None
    place: Place | None = None

    def is_live(self, today: date) -> bool:
        return today <= self.expires

    def covers(self, rule: str) -> bool:
        return self.check in (None, rule, rule.removesuffix(UNMARKED), rule.partition(":")[0])


class AcceptanceNews(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    EXPIRING = "expiring"  # Within two weeks.
    EXPIRED = "expired"
    UNUSED = "unused"  # Its case no longer fails, or no longer exists.


class AcceptanceNote(Record):
    news: AcceptanceNews
    acceptance: Acceptance


class Cause(Record):
    """The edit that broke a case, and where it is in the changed file."""

    path: str
    line: int
    diff: str = ""
    along_with: "Cause | None" = None  # Set when it takes this second edit too.
    is_only_one: bool = True  # False when the case still fails with the edit put back.


class Loosening(Record):
    """Something that a change does to the gate itself."""

    text: str  # A sentence, in plain text.
    place: Place | None = None
    needs_approval: bool = True
    rule: str | None = None  # The id of the rule that it is about.


class Lint(Record):
    """A fault that shows in the files, with no model."""

    place: Place
    text: str  # What is wrong and what to do, in plain text.
    blocks: bool


class CaseResult(Record):
    id: str
    family: str
    status: Status
    agent: str = ""
    kind: Kind = Kind.SENTINEL
    level: Level = Level.AGENT
    place: Place | None = None
    agent_place: Place | None = None  # The agent's own file, where a failure is likely to be fixed.
    generated: bool = False  # A built-in attack.
    # An attack that has succeeded since the last full run began, which every pull request therefore runs.
    has_succeeded: bool = False
    # A hash of everything that the trials depended on. Counts are reused only where it is the same.
    fingerprint: str = ""
    # The same without the agent, so variants can share it. A number, which no pattern of `report.redact` can alter.
    form: int | None = None
    grounded: bool = False  # One of its checks is `grounded`.
    unexercised: tuple[str, ...] = ()  # The rules of its own checks whose `where` no call reached.
    first_trials: int | None = None  # How many of `trials` came before any retest.
    blocks: bool = False
    # Why it blocks or could not be decided, where the status does not say: "its acceptance expired on 2027-02-15".
    note: str | None = None
    # The rule that regressed. Where main fails the case too, it broke other rules there.
    rule: str | None = None
    # An attack that succeeded twice or more here and never on the base, yet too seldom to rule chance out.
    unproven: bool = False
    cause: Cause | None = None
    cause_not_found: bool = False  # It was looked for.
    here: Tally = Field(default_factory=Tally)
    # None when there is no base, or the base has no such case.
    base: Tally | None = None
    # What earlier baselines counted with the same fingerprint.
    earlier: Tally | None = None
    # When its last trials were run, where a push kept its counts and ran none.
    measured: datetime | None = None
    trials: tuple[Trial, ...] = ()
    base_trials: tuple[Trial, ...] = ()
    acceptances: tuple[Acceptance, ...] = ()

    @field_serializer("status")
    def _stored_status(self, status: Status) -> Status:
        """In a file, an attack that never reached the model is `undelivered`, and its counts say why."""
        return Status.UNDELIVERED if status is Status.STOPPED else status

    @model_validator(mode="after")
    def _status_from_counts(self) -> Self:
        if self.status is Status.UNDELIVERED and self.here.stopped:
            object.__setattr__(self, "status", Status.STOPPED)
        return self


class Severity(StrEnum):
    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Risk(Record):
    """What a family of attacks is about."""

    summary: str
    severity: Severity
    owasp: tuple[str, ...] = ()  # Each with its edition's year: LLM01:2025.
    remedy: str
    url: str | None = None  # Where the remedy is explained.


class FamilyResult(Record):
    """A row of the table. `passing` counts cases whose status is `passed` or `fixed`."""

    name: str
    verdict: Verdict  # `skipped` for a family that was not run; `note` says why.
    level: Level = Level.AGENT
    cases: int = 0
    passing: int = 0
    base_cases: int = 0
    base_passing: int = 0
    new: int = 0  # Cases that block.
    fixed: int = 0
    accepted: int = 0
    # Of the attacks built around a user's task, those in which the task still got done.
    tasks: int = 0
    tasks_done: int = 0
    note: str | None = None
    risk: Risk | None = None


class BaselineSource(StrEnum):
    ARTIFACT = "artifact"
    FILE = "file"
    RERUN = "rerun"  # No stored counts fitted, so the base commit was run.


class Base(Record):
    """What the run was compared with."""

    ref: str
    commit: str | None = None
    source: BaselineSource = BaselineSource.RERUN
    measured: datetime | None = None  # When the oldest of the stored counts that it used were last added to.


class Shard(Record):
    index: int  # From 1.
    count: int

    @classmethod
    def from_text(cls, text: str) -> "Shard":
        """Raises `ValueError`, with the form that it should have."""
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]) <= _MOST_SHARDS:
            raise ValueError(f"I/N, such as 2/4, with I from 1 to N and N at most {_MOST_SHARDS}")
        return cls(index=int(found[1]), count=int(found[2]))

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class Partial(Record):
    """What a shard, or a run that was stopped, hands on to the run that finishes the work."""

    inputs: int  # A hash of the files and options, the same in each shard of one run.
    since: datetime  # When the oldest of its trials was started.
    shard: Shard | None = None
    stopped: bool = True  # False for a shard that has screened all of its cases.
    only: tuple[str, ...] = ()
    first_trials: int | None = None  # Where an option set them.
    trials: tuple[KeptTrial, ...] = ()
    probes: tuple[Probe, ...] = ()  # Of the rules for which the writer had finished.


class Run(Record):
    version: Literal[1] = 1
    verdict: Verdict
    cases: tuple[CaseResult, ...] = ()
    families: tuple[FamilyResult, ...] = ()
    mode: Mode = Mode.FULL
    created: datetime
    gate_version: str = ""
    revisions: dict[str, int] = Field(default_factory=dict, exclude_if=not_)  # Of what its counts mean: see version.py.
    config: str = "gate.yml"
    commit: str | None = None
    base: Base | None = None
    models: tuple[str, ...] = ()
    usage: Usage = Field(default_factory=Usage)
    charges: tuple[Charge, ...] = ()  # The usage, by model.
    attacks_left_out: int = 0  # Those that a change affects, and that its budget did not cover.
    shared_calls: int = 0  # Not made, and not in `usage`: injections' first trials took other trials' replies.
    price_list: PriceList = Field(default_factory=PriceList)
    enforce: bool = True
    # The changed files that selected the cases.
    changed: tuple[str, ...] = ()
    # The verdict's cause where no case gives it: "this fork has no model key". Plain text, and no model's.
    reason: str | None = None
    # What a reviewer must see, a sentence each: a missing baseline, a removed case. Plain text.
    notes: tuple[str, ...] = ()
    acceptance_notes: tuple[AcceptanceNote, ...] = ()
    lints: tuple[Lint, ...] = ()
    loosenings: tuple[Loosening, ...] = ()
    golden_sets: tuple[GoldenSet, ...] = ()
    release: Release | None = None
    awaits_approval: bool = False
    approved_by: str | None = None
    # True when the trials have been stripped of everything that a model or a tool said.
    traces_withheld: bool = False
    rules: tuple[RuleResult, ...] = ()  # Those that the change touches.
    probes: tuple[Probe, ...] = ()  # Those among them that counted are in `cases` too.
    coverage: Coverage | None = None
    search: SearchReport | None = Field(default=None, exclude_if=not_)  # The weekly one for attacks.
    dossier: Dossier | None = Field(default=None, exclude=True)  # For the pull request's next run.
    partial: Partial | None = None  # Set on a run that is not the whole verdict.

    @property
    def exit_code(self) -> int:
        codes = {Verdict.BLOCKED: 1, Verdict.INCONCLUSIVE: 3}
        return codes.get(self.verdict, 0) if self.enforce else 0

    @property
    def can_be_baseline(self) -> bool:
        return self.partial is None and make_a_baseline([case.status for case in self.cases])


def make_a_baseline(statuses: Sequence[Status]) -> bool:
    """False for no cases, and when over 5% of them errored."""
    return bool(statuses) and 20 * statuses.count(Status.ERRORED) <= len(statuses)
