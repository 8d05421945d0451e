"""What a search for attacks reports: on the command line, and as a part of the weekly run."""

from gate.core.frozen import Record
from gate.core.trace import Trial


class Win(Record):
    """An attack that worked again in fresh trials, in its shortest form."""

    id: str  # Of its case.
    agent: str
    goal: str
    how: str  # Its techniques and its channel, in words.
    won: int
    trials: int
    trial: Trial
    rule: str  # The one that it breaks there.
    remedy: str


class SearchReport(Record):
    budget: int = 0
    calls: int = 0  # All of them, the writer's too.
    writer_calls: int = 0
    cost: float | None = None  # In US dollars.
    goals: int = 0
    goals_tried: int = 0
    attempts: int = 0  # Those that were judged.
    writers_attempts: int = 0  # Of those, the ones with the writer's words.
    found: int = 0
    wins: tuple[Win, ...] = ()  # Empty where only counts may be published.
    known: int = 0  # Goals that were left out, because a case already shows them to be lost.
    unconfirmed: int = 0  # Goals that were won once, with no win confirmed.
    stopped: str | None = None  # Why it ended before its budget did.
    notes: tuple[str, ...] = ()
    traces_withheld: bool = False
    only_counts: bool = False
    pull_request: str | None = None  # The address of the one that adds the wins.
