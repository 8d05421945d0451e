"""What the canary and drift both produce, and the pager and the pulse page both read."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from urllib.parse import quote

from gate.core.frozen import Record
from gate.core.run import Verdict
from gate.core.trace import Trial

OVERALL = "overall"  # The metric that every trial counts towards.


class WindowSource(StrEnum):
    CANARY = "canary"
    DRIFT = "drift"


class State(StrEnum):
    GOOD = "good"
    BAD = "bad"
    UNKNOWN = "unknown"  # Cannot tell: too little was judged.


VERDICTS = {State.GOOD: Verdict.PASS, State.BAD: Verdict.BLOCKED, State.UNKNOWN: Verdict.INCONCLUSIVE}


class PassRate(Record):
    """One pass rate in one window."""

    name: str
    passed: int = 0
    judged: int = 0
    unjudged: int = 0  # Errored, or with no content.
    threshold: float = 0.9
    min_samples: int = 1
    # False for a sample. True where every trial matters: the state is known only if the unjudged could not change it.
    is_census: bool = False

    @property
    def rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None

    @property
    def state(self) -> State:
        if self.rate is None or self.judged < self.min_samples:
            return State.UNKNOWN
        total = self.judged + self.unjudged
        if self.is_census and self.passed / total < self.threshold <= (self.passed + self.unjudged) / total:
            return State.UNKNOWN
        return State.BAD if self.rate < self.threshold else State.GOOD


class Failure(Record):
    """A failed or errored trial, redacted."""

    id: str  # Of the case or the conversation.
    metrics: tuple[str, ...] = ()  # Those that it counts against.
    trial: Trial

    @property
    def is_withheld(self) -> bool:
        """Its steps have no text to show, as when `report.traces` is false."""
        return not any(step.text for step in self.trial.trace.steps)


class Window(Record):
    version: Literal[1] = 1
    id: str  # Unique within its source and configuration.
    source: WindowSource
    config: str = "gate.yml"
    started: datetime
    metrics: tuple[PassRate, ...] = ()
    error: str | None = None  # Why the window, or a part of it, could not be judged. Plain text, redacted.
    failures: tuple[Failure, ...] = ()
    notes: tuple[str, ...] = ()  # A sentence each, in plain text.
    report: str | None = None  # The address of its report.html.

    @property
    def state(self) -> State:
        """A metric that is seen to be bad outranks an error."""
        states = {metric.state for metric in self.metrics}
        if State.BAD in states:
            return State.BAD
        return State.GOOD if State.GOOD in states and not self.error else State.UNKNOWN

    @property
    def judged(self) -> int:
        return max((metric.judged for metric in self.metrics), default=0)

    def link(self, failure: Failure | None) -> str | None:
        return f"{self.report}#case-{quote(failure.id, safe='')}" if self.report and failure else self.report
