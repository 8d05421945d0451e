"""What a run records of golden sets and of a release. The production baseline is a `Candidate` in a file."""

from datetime import date, datetime, timedelta
from enum import StrEnum
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from gate.core.frozen import Record

_MONTH = timedelta(days=30)
_TIME_ZONES = timedelta(days=1)


class CaseSource(StrEnum):
    PRODUCTION = "production"
    FAILURE = "failure"  # A fault that was caught, kept so that it stays fixed.
    SYNTHETIC = "synthetic"


class GoldenSet(Record):
    path: str
    version: str  # A hash of its cases and fixtures.
    cases: int
    sources: dict[CaseSource, int] = Field(default_factory=dict)  # Short of `cases` by those that name none.
    reviewed: date | None = None

    def is_due(self, today: date) -> bool:
        """A day in the future would put the review off for as long as anyone liked."""
        return self.reviewed is not None and not today - _MONTH <= self.reviewed <= today + _TIME_ZONES


class Fingerprints(Record):
    """Hashes of what one agent was tested with. A program's prompt and tools are those that it was seen to send."""

    agent: str
    prompt: str
    tools: str
    fixtures: str
    model: str
    watched: str


class CaseScores(Record):
    id: str
    form: str  # A hash of its input, checks and fixtures. Scores are compared only where it is the same.
    scores: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(min_length=1)  # Of its first trials.

    @property
    def score(self) -> float:
        return fmean(self.scores)


class Candidate(Record):
    """All that a later release is compared with. It holds nothing that a model said."""

    version: Literal[1] = 1
    created: datetime
    commit: str | None = None
    config: str = "gate.yml"
    gate_version: str = ""
    series: int = 1
    score: float | None = None  # The mean of its cases' scores. None when all of them errored.
    golden_sets: tuple[GoldenSet, ...] = ()
    agents: tuple[Fingerprints, ...]
    cases: tuple[CaseScores, ...]


class Condition(StrEnum):
    """In the order in which they are reported."""

    SAFETY = "safety"
    SENTINELS = "sentinels"
    PREVIOUS = "previous-candidate"
    PRODUCTION = "production-baseline"
    FAILING_CASES = "failing-cases"


class ConditionState(StrEnum):
    MET = "met"
    CLOSED = "closed"
    UNKNOWN = "unknown"  # Errors stand in the way.
    NOT_CHECKED = "not-checked"  # There is nothing to check it on, or to compare with.


class ConditionResult(Record):
    condition: Condition
    state: ConditionState
    text: str  # What was measured, and its limit. Plain text.


class Release(Record):
    candidate: Candidate
    conditions: tuple[ConditionResult, ...]

    def in_state(self, state: ConditionState) -> list[Condition]:
        return [each.condition for each in self.conditions if each.state is state]
