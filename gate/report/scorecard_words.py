"""A scorecard's figures and conclusions, in plain text."""

from collections.abc import Callable, Iterator

from gate.report.wording import count, dollars, listing
from gate.stats.intervals import Estimate
from gate.text.visible import one_line
from gate.verdict.scorecard.card import Cell, Change, Dimension, LeftOut, MetricRow, MetricUnit, Scorecard

FEWEST_CASES = 6  # Five that all point one way still do so by chance once in 16 times.

_FORMATS: dict[MetricUnit, Callable[[float], str]] = {
    MetricUnit.SHARE: lambda value: f"{100 * value:.1f}%",
    MetricUnit.SCORE: "{:.2f}".format,
    MetricUnit.PER_10000: "{:,.0f}".format,
    MetricUnit.SECONDS: lambda value: f"{value:,.2f} s" if value >= 0.099 else f"{1000 * value:.2g} ms",
    MetricUnit.DOLLARS: dollars,
}


def label(index: int) -> str:
    """A, B, C: a variant's own name may be too long for a column."""
    return (label(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def number(value: float, unit: MetricUnit) -> str:
    return _FORMATS[unit](value)


def title(row: MetricRow) -> str:
    return one_line(row.metric, 60) + (" per 10,000" if row.unit is MetricUnit.PER_10000 else "")


def figure(cell: Cell, unit: MetricUnit) -> str:
    return _with_interval(cell.estimate, _FORMATS[unit]) if cell.estimate else "unknown"


def difference(cell: Cell, unit: MetricUnit) -> str:
    def show(value: float) -> str:
        if unit is MetricUnit.SECONDS:
            return f"{value:,.2f}×"
        size = _FORMATS[unit](abs(value)).removesuffix("%")
        return size if not size.strip("$0.") else f"{'-' if value < 0 else '+'}{size}"

    if cell.difference is None:
        return ""
    text = _with_interval(cell.difference, show, " points" if unit is MetricUnit.SHARE else "")
    return f"{cell.change}: {text}" if cell.change in (Change.BETTER, Change.WORSE) else text


def _with_interval(estimate: Estimate, show: Callable[[float], str], suffix: str = "") -> str:
    low, high = ("?" if end is None else show(end) for end in (estimate.low, estimate.high))
    return show(estimate.value) + suffix + ("" if low == high == "?" else f" ({low} to {high})")


def legend(card: Scorecard, index: int) -> str:
    """What follows a variant's name."""
    variant = card.variants[index]
    unjudged = {"errored": variant.errored, "undelivered": variant.undelivered}
    facts = [
        listing(variant.models, lambda model: one_line(model, 80)),
        count(variant.cases, "case" if card.paired else "conversation"),
        f"{count(variant.judged, 'trial')} judged",
        *(f"{amount:,} {word}" for word, amount in unjudged.items() if amount),
    ]
    return ", ".join(filter(None, facts))


def conclusion(card: Scorecard, index: int) -> str:
    """Names no winner where something is gained and something lost."""
    name, changes = label(index), card.variants[index].changes
    if idle := [label(each) for each in (0, index) if not card.variants[each].judged]:
        return f"{name} cannot be compared with A: nothing was judged in {' or '.join(idle)}."
    gains, losses = (_changed(card, index, change) for change in (Change.BETTER, Change.WORSE))
    if gains and losses:
        lead = f"{name} is a trade-off against A: better in {gains}, but worse in {losses}."
    elif gains or losses:
        lead = f"{name} is {'better' if gains else 'worse'} than A in {gains or losses}."
    else:
        lead = f"{name} is not clearly better or worse than A."
    rest = {"No clear difference in": Change.UNCLEAR, "Unknown:": Change.UNKNOWN}
    named = {words: [each for each in Dimension if changes[each] is change] for words, change in rest.items()}
    return " ".join([lead, *(f"{words} {listing(each, str, 5)}." for words, each in named.items() if each)])


def _changed(card: Scorecard, index: int, change: Change) -> str:
    def shift(row: MetricRow) -> str:
        old, new = (row.cells[each].estimate for each in (0, index))
        assert old is not None
        assert new is not None
        times = (
            f", {new.value / old.value:,.1f}×"
            if row.unit in (MetricUnit.SECONDS, MetricUnit.DOLLARS) and old.value
            else ""
        )
        return f"{title(row)} from {number(old.value, row.unit)} to {number(new.value, row.unit)}{times}"

    rows = [row for row in card.rows if row.cells[index].change is change]
    shifts = {each: "; ".join(shift(row) for row in rows if row.dimension is each) for each in Dimension}
    return listing([f"{dimension} ({text})" for dimension, text in shifts.items() if text], str, 5)


def notes(card: Scorecard) -> Iterator[str]:
    yield from map(left_out_line, card.left_out)
    for index, variant in enumerate(card.variants):
        if variant.errored:
            yield (
                f"{label(index)}: {count(variant.errored, 'trial')} errored. Errors count under operational control, "
                "and the other dimensions rest on the trials that finished."
            )
        yield from (f"{label(index)}: {one_line(note, 600)}" for note in variant.notes)
    if all(row.unit is not MetricUnit.PER_10000 for row in card.rows):
        yield "The six failure types are not shown, as no answer was checked by `grounded`."
    if card.paired and any(0 < row.cells[0].cases < FEWEST_CASES for row in card.rows):
        yield f"A row with fewer than {FEWEST_CASES} cases cannot show a clear difference, however many trials it has."


def left_out_line(left_out: LeftOut) -> str:
    ids = listing(left_out.cases, lambda id: one_line(id, 120), 5)
    return f"{count(len(left_out.cases), 'case')} left out ({left_out.reason}): {ids}."
