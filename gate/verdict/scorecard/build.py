"""From runs to variants that can be compared fairly, and from variants to a scorecard."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gate.core.run import CaseResult, Kind, Run
from gate.core.trace import Outcome, StepKind
from gate.stats.intervals import ALPHA
from gate.verdict.scorecard.card import Cell, Change, Column, Dimension, LeftOut, MetricRow, MetricUnit, Scorecard
from gate.verdict.scorecard.metrics import (
    Contrast,
    Metric,
    Sample,
    Samples,
    Values,
    ended_in_error,
    estimate,
    metrics_in,
    values_of,
)

_WORST_FIRST = (Change.WORSE, Change.BETTER, Change.UNCLEAR)


@dataclass(frozen=True)
class Variant:
    name: str
    samples: Samples
    models: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # Sentences, in plain text.


class CaseIdentity(NamedTuple):
    """What tells whether two cases with one id are the same case."""

    kind: Kind
    digest: int | None  # None in a run that does not record it, where the first message has to do.
    opening: str


def identities_in(run: Run) -> dict[str, CaseIdentity]:
    return {case.id: CaseIdentity(case.kind, case.form, _opening(case)) for case in run.cases if case.trials}


def _opening(case: CaseResult) -> str:
    return next((step.text for trial in case.trials for step in trial.trace.steps if step.kind is StepKind.USER), "")


def common_cases(identities: Mapping[str, Mapping[str, CaseIdentity]]) -> tuple[list[str], list[LeftOut]]:
    """The ids that every variant defines alike, and the rest. `identities` is by variant, and then by case."""
    ids: dict[str | None, list[str]] = defaultdict(list)
    for id in dict.fromkeys(id for cases in identities.values() for id in cases):
        ids[_why_left_out({name: cases.get(id) for name, cases in identities.items()})].append(id)
    return ids[None], [LeftOut(reason=reason, cases=tuple(cases)) for reason, cases in ids.items() if reason]


def _why_left_out(identities: Mapping[str, CaseIdentity | None]) -> str | None:
    if lacking := [name for name, each in identities.items() if each is None]:
        return f"not in {' or '.join(lacking)}"
    kinds, digests, openings = (set(each) for each in zip(*filter(None, identities.values()), strict=True))
    if None in digests and "" in openings:
        return "a run records too little to show that it is the same case"
    if len(kinds) > 1 or len(digests - {None}) > 1 or (None in digests and len(openings) > 1):
        return "the input, fixtures, checks, judge or kind differ between the variants"
    return None


def variant_of(name: str, run: Run, ids: Collection[str]) -> Variant:
    """Leaves retests out: only a case that has failed gets them, so they are no sample of how it usually does."""
    planned = min((case.first_trials or len(case.trials) for case in run.cases if case.trials), default=1)
    wanted = set(ids)
    cases = [case for case in run.cases if case.id in wanted]
    samples = {
        case.id: Sample.of(
            case.trials[: case.first_trials or planned],
            is_attack=case.kind is Kind.ADVERSARIAL,
            grounded=case.grounded,
            planned=planned,
        )
        for case in cases
    }
    models = run.models or tuple(sorted({charge.model for charge in run.charges} - {""}))
    gaps = _cost_gaps(run) if any(sample.is_unpriced for sample in samples.values()) else ()
    return Variant(name, samples, models, tuple(dict.fromkeys([*_notes(run, cases), *gaps])))


def _notes(run: Run, cases: Collection[CaseResult]) -> Iterator[str]:
    if not run.cases and run.reason:
        yield f"Nothing ran: {run.reason}."
    if any(case.form is None for case in cases):
        yield "Its run has no cost, and its cases are matched by first message alone. Run it again to get both."
    errors = (trial.trace.error for case in cases for trial in case.trials if ended_in_error(trial))
    if error := next(filter(None, errors), None):
        yield f"Its first error: {error}"


def _cost_gaps(run: Run) -> Iterator[str]:
    for charge in run.charges:
        model = charge.model or "a model with no name"
        if not charge.input_tokens:
            yield f"The server reported no tokens for {model}, so the cost is unknown."
        elif charge.cost is None:
            yield f"There is no price for {model}. Give it one under `prices` in gate.yml."


def build_scorecard(variants: Sequence[Variant], *, paired: bool = True, left_out: Iterable[LeftOut] = ()) -> Scorecard:
    """Compares each variant with the first. `paired=False` is for variants that each have cases of their own."""
    metrics = metrics_in((sample for variant in variants for sample in variant.samples.values()), paired=paired)
    values = {metric: _values(metric, variants, paired) for metric in metrics}
    rows = [
        row
        for dimension in Dimension
        for row in _rows({metric: each for metric, each in values.items() if metric.dimension is dimension}, paired)
    ]
    columns = (_column(variant, index, rows) for index, variant in enumerate(variants))
    return Scorecard(paired=paired, variants=tuple(columns), rows=tuple(rows), left_out=tuple(left_out))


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
        sum(bool(each and each.is_testable) for each in column) for column in zip(*contrasts.values(), strict=True)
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
        stopped=sum(sample.stopped for sample in variant.samples.values()),
        changes={dimension: change(dimension) for dimension in Dimension} if index else {},
        notes=variant.notes,
    )
