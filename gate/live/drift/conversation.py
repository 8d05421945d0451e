"""What the readers of live traffic yield."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from gate.core.trace import Trace

# Asked once for each conversation, with its id, before the costly part of reading it.
Keep = Callable[[str], bool]


@dataclass(frozen=True)
class Conversation:
    """As it was recorded: nothing in it has been redacted."""

    id: str  # Its own, or else a hash of its messages.
    place: str  # Where it was read: `day.jsonl:12`.
    trace: Trace  # With the tool results, the system prompt and the usage.
    timestamp: datetime | None = None  # In UTC.
    variant: str | None = None
    # A number is as it was written. A thumb, a word or a boolean is 1 for bad and 5 for good.
    rating: float | None = None
    correction: str | None = None  # The right answer, as a user or a reviewer gave it.
    lang: str | None = None
    expect: object = None  # As `gate score` reads it, and not yet validated.
    # Why the trace is not all that was said, so that no check can pass it: content was not captured, say.
    gap: str | None = None


@dataclass(frozen=True)
class BadLine:
    place: str
    problem: str  # May quote the line.
    was_kept: bool = False  # The fault showed only after `Keep` had said yes.

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"
