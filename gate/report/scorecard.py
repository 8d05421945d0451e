"""The scorecard for a terminal, as Markdown and as JSON, and the comment's one line on cost and latency."""

import textwrap
from collections.abc import Callable, Iterator

from gate.core.run import BaselineSource, Run
from gate.report.markdown import blocks, bullets, code, escape, table
from gate.report.wording import base_name, dollars
from gate.stats.intervals import ALPHA, Estimate
from gate.text.display import count, listing, loggable, one_line
from gate.verdict.scorecard.card import Cell, Change, Dimension, LeftOut, MetricRow, MetricUnit, Scorecard
from gate.verdict.scorecard.metrics import COST, MEDIAN, Contrast, Sample, values_of

_KEY = "Brackets hold 95% intervals, and ? is an end that needs more cases."
_WIDTH = 120
_FEWEST_CASES = 6  # Five that all point one way still do so by chance once in 16 times.
_FORMATS: dict[MetricUnit, Callable[[float], str]] = {
    MetricUnit.SHARE: lambda value: f"{100 * value:.1f}%",
    MetricUnit.SCORE: "{:.2f}".format,
    MetricUnit.PER_10000: "{:,.0f}".format,
    MetricUnit.SECONDS: lambda value: f"{value:,.2f} s" if value >= 0.099 else f"{1000 * value:.2g} ms",
    MetricUnit.DOLLARS: dollars,
}


def scorecard_files(card: Scorecard) -> dict[str, str]:
    return {"scorecard.md": render_scorecard(card), "scorecard.json": card.model_dump_json(indent=1) + "\n"}


def render_scorecard(card: Scorecard) -> str:
    header, *rows = _table(card, escape, "**{}**".format)
    legend = [
        f"**{label(index)}**: {code(variant.name, 400)} ({escape(_legend(card, index))})"
        for index, variant in enumerate(card.variants)
    ]
    parts = [
        "## Scorecard",
        bullets(legend),
        *(escape(_conclusion(card, index), 4_000) for index in range(1, len(card.variants))),
        table(header, rows, text_columns=1),
        _KEY,
        bullets([escape(note, 1_000) for note in _notes(card)]),
    ]
    return blocks(*parts) + "\n"


def render_scorecard_terminal(card: Scorecard) -> str:
    """Ends with the conclusions, and with no newline."""
    from tabulate import tabulate

    header, *rows = _table(card, str, str.upper)
    legend = (
        f"{label(index)}: {one_line(variant.name)} ({_legend(card, index)})"
        for index, variant in enumerate(card.variants)
    )
    parts = [
        "\n".join(legend),
        tabulate(rows, header, disable_numparse=True),
        "\n".join([_KEY, *_notes(card)]),
        *(textwrap.fill(_conclusion(card, index), _WIDTH) for index in range(1, len(card.variants))),
    ]
    return loggable("\n\n".join(parts))


def label(index: int) -> str:
    """A, B, C: a variant's own name may be too long for a column."""
    return (label(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _legend(card: Scorecard, index: int) -> str:
    """What follows a variant's name."""
    variant = card.variants[index]
    unjudged = {
        "errored": variant.errored,
        "undelivered": variant.undelivered - variant.stopped,
        "stopped by a filter": variant.stopped,
    }
    facts = [
        listing(variant.models, lambda model: one_line(model, 80)),
        count(variant.cases, "case" if card.paired else "conversation"),
        f"{count(variant.judged, 'trial')} judged",
        *(f"{amount:,} {word}" for word, amount in unjudged.items() if amount),
    ]
    return ", ".join(filter(None, facts))


def _table(card: Scorecard, plain: Callable[[str], str], strong: Callable[[str], str]) -> list[list[str]]:
    """The header, and then each dimension's result over its metrics."""
    others = range(1, len(card.variants))
    lines = [["Metric", "Cases", "A", *(text for i in others for text in (label(i), f"{label(i)} vs A"))]]
    for dimension in Dimension:
        results = (text for index in others for text in ("", strong(card.variants[index].changes[dimension])))
        lines.append([strong(dimension.capitalize()), "", "", *results])
        lines += [list(map(plain, _line(row))) for row in card.rows if row.dimension is dimension]
    return lines


def _line(row: MetricRow) -> list[str]:
    first, *others = row.cells
    cases = " / ".join(dict.fromkeys(f"{cell.cases:,}" for cell in row.cells))
    texts = (text for cell in others for text in (_figure(cell, row.unit), _difference(cell, row.unit)))
    return [_title(row), cases, _figure(first, row.unit), *texts]


def _title(row: MetricRow) -> str:
    return one_line(row.metric, 60) + (" per 10,000" if row.unit is MetricUnit.PER_10000 else "")


def _figure(cell: Cell, unit: MetricUnit) -> str:
    return _with_interval(cell.estimate, _FORMATS[unit]) if cell.estimate else "unknown"


def _difference(cell: Cell, unit: MetricUnit) -> str:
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


def _conclusion(card: Scorecard, index: int) -> str:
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
        show, is_amount = _FORMATS[row.unit], row.unit in (MetricUnit.SECONDS, MetricUnit.DOLLARS)
        times = f", {new.value / old.value:,.1f}×" if is_amount and old.value else ""
        return f"{_title(row)} from {show(old.value)} to {show(new.value)}{times}"

    rows = [row for row in card.rows if row.cells[index].change is change]
    shifts = {each: "; ".join(shift(row) for row in rows if row.dimension is each) for each in Dimension}
    return listing([f"{dimension} ({text})" for dimension, text in shifts.items() if text], str, 5)


def _notes(card: Scorecard) -> Iterator[str]:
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
    if card.paired and any(0 < row.cells[0].cases < _FEWEST_CASES for row in card.rows):
        yield f"A row with fewer than {_FEWEST_CASES} cases cannot show a clear difference, however many trials it has."


def left_out_line(left_out: LeftOut) -> str:
    ids = listing(left_out.cases, lambda id: one_line(id, 120), 5)
    return f"{count(len(left_out.cases), 'case')} left out ({left_out.reason}): {ids}."


def cost_and_latency(run: Run) -> str:
    """Plain text. It is empty when no case was timed or priced on both sides."""
    cases = [case for case in run.cases if case.trials and case.base_trials]
    # A retest repeats a request, which a provider's cache makes cheaper and quicker: take as many from each side.
    sizes = {case.id: min(len(case.trials), len(case.base_trials)) for case in cases}
    base = {case.id: Sample.of(case.base_trials[: sizes[case.id]]) for case in cases}
    here = {case.id: Sample.of(case.trials[: sizes[case.id]]) for case in cases}
    cost, latency = (Contrast.of(each, values_of(each, base), values_of(each, here)) for each in (COST, MEDIAN))
    compared = max((len(contrast.before) for contrast in (cost, latency) if contrast), default=0)
    if not compared:
        return ""
    is_stored = run.base is not None and run.base.source is not BaselineSource.RERUN
    caveat = "; the baseline was timed earlier, so the provider may be the cause" if is_stored else ""
    return (
        f"For each answer, against {base_name(run)} on {count(compared, 'case')}: "
        f"cost {_shift(cost)}, median latency {_shift(latency, caveat)}."
    )


def _shift(contrast: Contrast | None, caveat: str = "") -> str:
    if contrast is None:
        return "unknown"
    old, new = (each.value for each in contrast.estimates)
    before, after = map(_FORMATS[contrast.metric.unit], (old, new))
    if contrast.change(ALPHA / 2) is Change.UNCLEAR:  # The line's two figures share one allowance of false alarms.
        return f"{after} ({'too few cases to compare' if len(contrast.before) <= _FEWEST_CASES else 'no clear change'})"
    size = f" {abs(new / old - 1):,.0%}" if old else ""
    return f"{after} ({'up' if new > old else 'down'}{size} from {before}{caveat})"
