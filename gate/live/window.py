"""What the canary and drift both produce, and the pager and the pulse page both read."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from urllib.parse import quote

from gate.core.frozen import Record
from gate.core.run import Verdict
from gate.core.trace import Trial
from gate.verdict.rates import PassRate, State


class WindowSource(StrEnum):
    CANARY = "canary"
    DRIFT = "drift"


VERDICTS = {State.GOOD: Verdict.PASS, State.BAD: Verdict.BLOCKED, State.UNKNOWN: Verdict.INCONCLUSIVE}


class Failure(Record):
    """A failed or errored trial, redacted."""

    id: str  # Of the case or the conversation.
    metrics: tuple[str, ...] = ()  # Those that it counts against.
    trial: Trial
    is_made_up: bool = False  # Its private values have stand-ins.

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
    read: datetime | None = None  # When drift read its conversations.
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
