"""Finds the figures in a text."""

from collections.abc import Iterator
from dataclasses import replace

from gate.core.patterns import lazy_re
from gate.figures.amount import read_amount
from gate.figures.figure import Figure
from gate.figures.language import Language, language
from gate.figures.lookalikes import blank_lookalikes, is_doubtful
from gate.figures.notes import apply_notes
from gate.figures.numerals import shown_decimal_mark
from gate.figures.quantity import first_words
from gate.figures.ranges import join_ranges
from gate.text.plain import Plain

_TOKEN = lazy_re(r"(?P<word>[A-Za-z]+)|(?<![\w.)])\.\d+|\d+(?:\.\d+)?")


def read_figures(text: str, lang: str = "en", *, count: float | None = None) -> list[Figure]:
    """The money, percentages and counts in a text, in order. Years, dates, list numbers and ids are left out.

    `lang` is `en` or `es`, with an optional region; any other raises ValueError. `count` is a number that the caller
    is looking for, and is kept even though it looks like a year or is the word "one".
    """
    plain, spoken = Plain.of(text), language(lang)
    blanked = blank_lookalikes(plain.text)
    # Spanish is written with either decimal mark, so the text's own habit outranks the locale's.
    if not spoken.is_english and (mark := shown_decimal_mark(blanked)):
        spoken = replace(spoken, decimal_mark=mark)
    figures = [figure for figure in _scan(blanked, spoken) if figure.value == count or not is_doubtful(blanked, figure)]
    return [_located(figure, text, plain) for figure in apply_notes(plain.text, join_ranges(blanked, figures))]


def _scan(text: str, spoken: Language) -> Iterator[Figure]:
    openers = first_words(spoken)
    at = floor = 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        may_open = not token["word"] or token["word"].lower() in openers
        if may_open and (figure := read_amount(text, token.start(), floor, spoken)):
            at = floor = figure.end
            yield figure


def _located(figure: Figure, text: str, plain: Plain) -> Figure:
    start, end = plain.span(figure.start, figure.end)
    return replace(figure, text=text[start:end], start=start, end=end)
