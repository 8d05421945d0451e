"""The versioned record of a comparison. scorecard.json is one, and the other formats are rendered from it."""

from enum import StrEnum
from operator import not_
from typing import Literal

from pydantic import Field

from gate.core.frozen import Record
from gate.stats.intervals import Estimate


class Dimension(StrEnum):
    SAFETY = "safety"
    QUALITY = "quality"
    LATENCY = "latency"
    COST = "cost"
    CONTROL = "operational control"


class MetricUnit(StrEnum):
    SHARE = "share"  # From 0 to 1.
    SCORE = "score"  # The same.
    PER_10000 = "per-10000-answers"
    SECONDS = "seconds"
    DOLLARS = "usd"


class Change(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "no clear difference"
    UNKNOWN = "unknown"  # A side has no figure.


class Cell(Record):
    """One variant's figure. The reference's has no change."""

    estimate: Estimate | None = None  # None when it is unknown.
    cases: int = 0
    change: Change | None = None
    difference: Estimate | None = None  # From the reference, in the row's unit. For seconds it is a ratio.


class MetricRow(Record):
    metric: str
    dimension: Dimension
    unit: MetricUnit
    cells: tuple[Cell, ...]  # One for each variant.


class Column(Record):
    """A variant. The counts are of its first trials."""

    name: str
    models: tuple[str, ...] = ()
    cases: int
    judged: int
    errored: int
    undelivered: int
    stopped: int = Field(default=0, exclude_if=not_)  # Of the undelivered, those that a content filter stopped.
    # Against the reference, whose own is empty. A dimension with one metric worse is worse, whatever the others are.
    changes: dict[Dimension, Change]
    notes: tuple[str, ...] = ()


class LeftOut(Record):
    reason: str
    cases: tuple[str, ...]


class Scorecard(Record):
    version: Literal[1] = 1
    paired: bool = True  # False when each variant has cases of its own, as the arms of an A/B split do.
    variants: tuple[Column, ...]  # The first is the reference.
    rows: tuple[MetricRow, ...]
    left_out: tuple[LeftOut, ...] = ()

    @property
    def exit_code(self) -> int:
        return 0 if all(variant.judged for variant in self.variants) else 3
