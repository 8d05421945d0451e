"""The scorecard for a terminal, as Markdown and as JSON."""

import textwrap
from collections.abc import Callable

from gate.report import scorecard_words as words
from gate.report.markdown import blocks, bullets, code, escape
from gate.text.visible import loggable, one_line
from gate.verdict.scorecard.card import Dimension, MetricRow, Scorecard

_KEY = "Brackets hold 95% intervals, and ? is an end that needs more cases."
_WIDTH = 120


def scorecard_files(card: Scorecard) -> dict[str, str]:
    return {"scorecard.md": render_scorecard(card), "scorecard.json": card.model_dump_json(indent=1) + "\n"}


def render_scorecard(card: Scorecard) -> str:
    header, *rows = _table(card, escape, "**{}**".format)
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    legend = [
        f"**{words.label(index)}**: {code(variant.name, 400)} ({escape(words.legend(card, index))})"
        for index, variant in enumerate(card.variants)
    ]
    parts = [
        "## Scorecard",
        bullets(legend),
        *(escape(text, 4_000) for text in _conclusions(card)),
        "\n".join(f"| {' | '.join(line)} |" for line in lines),
        _KEY,
        bullets([escape(note, 1_000) for note in words.notes(card)]),
    ]
    return blocks(*parts) + "\n"


def render_scorecard_terminal(card: Scorecard) -> str:
    """Ends with the conclusions, and with no newline."""
    from tabulate import tabulate

    header, *rows = _table(card, str, str.upper)
    legend = (
        f"{words.label(index)}: {one_line(variant.name)} ({words.legend(card, index)})"
        for index, variant in enumerate(card.variants)
    )
    parts = [
        "\n".join(legend),
        tabulate(rows, header, disable_numparse=True),
        "\n".join([_KEY, *words.notes(card)]),
        *(textwrap.fill(text, _WIDTH) for text in _conclusions(card)),
    ]
    return loggable("\n\n".join(parts))


def _conclusions(card: Scorecard) -> list[str]:
    return [words.conclusion(card, index) for index in range(1, len(card.variants))]


def _table(card: Scorecard, plain: Callable[[str], str], strong: Callable[[str], str]) -> list[list[str]]:
    """The header, and then each dimension's result over its metrics."""
    others = range(1, len(card.variants))
    lines = [["Metric", "Cases", "A", *(text for i in others for text in (words.label(i), f"{words.label(i)} vs A"))]]
    for dimension in Dimension:
        results = (text for index in others for text in ("", strong(card.variants[index].changes[dimension])))
        lines.append([strong(dimension.capitalize()), "", "", *results])
        lines += [list(map(plain, _line(row))) for row in card.rows if row.dimension is dimension]
    return lines


def _line(row: MetricRow) -> list[str]:
    first, *others = row.cells
    cases = " / ".join(dict.fromkeys(f"{cell.cases:,}" for cell in row.cells))
    texts = (text for cell in others for text in (words.figure(cell, row.unit), words.difference(cell, row.unit)))
    return [words.title(row), cases, words.figure(first, row.unit), *texts]
