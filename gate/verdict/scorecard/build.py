"""From variants to a scorecard."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gate.core.trace import Outcome
from gate.stats.intervals import ALPHA
from gate.verdict.scorecard.card import Cell, Change, Column, Dimension, LeftOut, MetricRow, MetricUnit, Scorecard
from gate.verdict.scorecard.contrast import Contrast, Samples, Values, estimate, values_of
from gate.verdict.scorecard.sample import (
    COST,
    ERRORS,
    FAILURES,
    MEDIAN,
    MISSES,
    OVERRUNS,
    PASS_RATE,
    RESISTED,
    SAFE,
    TAIL,
    Metric,
)

_WORST_FIRST = (Change.WORSE, Change.BETTER, Change.UNCLEAR)


@dataclass(frozen=True)
class Variant:
    name: str
    samples: Samples
    models: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # Sentences, in plain text.


def build_scorecard(variants: Sequence[Variant], *, paired: bool = True, left_out: Iterable[LeftOut] = ()) -> Scorecard:
    """Compares each variant with the first. `paired=False` is for variants that each have cases of their own."""
    values = {metric: _values(metric, variants, paired) for metric in _metrics(variants, paired)}
    rows = [
        row
        for dimension in Dimension
        for row in _rows({metric: each for metric, each in values.items() if metric.dimension is dimension}, paired)
    ]
    columns = (_column(variant, index, rows) for index, variant in enumerate(variants))
    return Scorecard(paired=paired, variants=tuple(columns), rows=tuple(rows), left_out=tuple(left_out))


def _metrics(variants: Sequence[Variant], paired: bool) -> list[Metric]:
    seen = {metric for variant in variants for sample in variant.samples.values() for metric in sample.means}
    scores = sorted((metric for metric in seen if metric.unit is MetricUnit.SCORE), key=lambda metric: metric.name)
    failures = [metric for metric in FAILURES if metric in seen]
    # Live traffic has no attacks, step limit or fixtures of ours.
    limits = [metric for metric in (OVERRUNS, MISSES) if paired or metric in seen]
    return [SAFE if SAFE in seen else RESISTED, PASS_RATE, *scores, *failures, MEDIAN, TAIL, COST, ERRORS, *limits]


def _values(metric: Metric, variants: Sequence[Variant], paired: bool) -> list[Values]:
    """Side by side means on the same cases, or a variant would gain by erroring on the hard ones."""
    sides = [values_of(metric, variant.samples) for variant in variants]
    if not paired or not any(sides):
        return sides
    shared = set.intersection(*(set(side) for side in sides if side))
    return [{id: each for id, each in side.items() if id in shared} for side in sides]


def _rows(values: Mapping[Metric, list[Values]], paired: bool) -> Iterator[MetricRow]:
    """One dimension's. Its metrics share one allowance of false alarms, so that more of them raise no more."""
    contrasts = {
        metric: [Contrast.of(metric, sides[0], side, paired=paired) for side in sides[1:]]
        for metric, sides in values.items()
    }
    tests = [
        sum(bool(each and each.can_be_told) for each in column) for column in zip(*contrasts.values(), strict=True)
    ]
    for metric, sides in values.items():
        scale = 10_000 if metric.unit is MetricUnit.PER_10000 else 1
        figures = [estimate(metric, side).times(scale) if side else None for side in sides]
        cells = [Cell(estimate=figures[0], cases=len(sides[0]))]
        for figure, side, contrast, number in zip(figures[1:], sides[1:], contrasts[metric], tests, strict=True):
            change = contrast.change(ALPHA / max(1, number)) if contrast else Change.UNKNOWN
            difference = contrast.difference.times(scale) if contrast else None
            cells.append(Cell(estimate=figure, cases=len(side), change=change, difference=difference))
        yield MetricRow(metric=metric.name, dimension=metric.dimension, unit=metric.unit, cells=tuple(cells))


def _column(variant: Variant, index: int, rows: Sequence[MetricRow]) -> Column:
    def change(dimension: Dimension) -> Change:
        found = {row.cells[index].change for row in rows if row.dimension is dimension}
        return next((each for each in _WORST_FIRST if each in found), Change.UNKNOWN)

    outcomes = Counter(outcome for sample in variant.samples.values() for outcome in sample.outcomes)
    return Column(
        name=variant.name,
        models=variant.models,
        cases=len(variant.samples),
        judged=outcomes[Outcome.PASSED] + outcomes[Outcome.FAILED],
        errored=outcomes[Outcome.ERRORED],
        undelivered=outcomes[Outcome.UNDELIVERED],
        changes={dimension: change(dimension) for dimension in Dimension} if index else {},
        notes=variant.notes,
    )
