"""What each source of failures yields."""

from dataclasses import dataclass

from gate.core.candidate import CaseSource
from gate.core.trace import Finding, Trace


@dataclass(frozen=True)
class FailedTrace:
    """It failed a check, was rated badly or was picked by hand. It may hold secrets and personal data."""

    id: str  # Of its case or conversation.
    trace: Trace
    source: CaseSource = CaseSource.PRODUCTION
    findings: tuple[Finding, ...] = ()
    expect: tuple[object, ...] = ()  # Its own checks, as a suite would write them.
    correction: str | None = None  # The right answer.
    lang: str | None = None
    agent: str | None = None


class NoCase(Exception):
    """Why a failed trace cannot become a case, and what to do about it."""
