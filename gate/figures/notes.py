"""Notes that give figures their scale or unit: "(in millions)" in a sentence, "Revenue ($M)" above a column."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

import regex

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.currencies import find_currency
from gate.figures.figure import Currency, Figure, Unit
from gate.figures.language import SCALE_LETTERS, SCALE_WORDS
from gate.figures.numbers import ONE

# "Miles" is left out. Only its neighbours can tell Spanish thousands from an English distance.
NOTED_SCALES = r"miles de millones|thousands?|[mb]illions?|[mb]illones|lakhs|crores"
_WORD = rf"{NOTED_SCALES}|(?<=en |\()miles"
_MONEY = r"(?-i:[A-Z]{0,2}\p{Sc}|[A-Z]{3})|dollars|dolares|euros|pesos|pounds"
_NOTE = lazy_regex(
    rf"(?<!\b(?:not|no) )\b(?:in|en) (?:(?P<money>{_MONEY}) ?)?(?P<scale>{_WORD})\b"
    rf"(?: (?:of |de )?(?P<money>{_MONEY})\b|(?! (?:of|de) (?!U\.?S)))"
    rf"|\((?:in |en )?(?:(?P<money>{_MONEY}),? ?)?(?P<scale>{_WORD}|'?000s?|(?<!\()(?:[kmb]|mm|mn|bn)|(?-i:[KM]|MM))?"
    rf"(?: ?(?:of |de )?(?P<money>{_MONEY}))?(?P<percent>%)?\)",
    regex.I,
)
_ENDS_IN_PERCENT = lazy_re(r"^ *%|% *$")
_SENTENCE = lazy_re(r"(?:[^.;!?]|\.(?! ))+")
_CELL = lazy_re(r"[^|]+")
_LINE = lazy_re(r".+")
_ITEM = lazy_re(r" *(?:[-*•]|\d+[.)]) ")


@dataclass(frozen=True, slots=True)
class Note:
    scale: Decimal = ONE
    money: Currency | None = None
    is_percent: bool = False

    def applied_to(self, figure: Figure) -> Figure:
        """What a figure shows for itself stands."""
        if figure.unit is Unit.NUMBER and self.is_percent:
            return replace(figure, unit=Unit.PERCENT)
        if figure.unit is Unit.PERCENT:
            return figure
        if self.money and (not figure.money or self.money.codes < figure.money.codes):
            figure = replace(figure, unit=Unit.MONEY, money=self.money)
        if figure.scale == 1:
            figure = replace(figure, scale=self.scale, precision=figure.precision * self.scale)
        return figure


def noted_scale(spelling: str) -> Decimal:
    """The scale that a note's word, letter or zeros stand for. They are in lower case."""
    if spelling == "miles de millones":
        return Decimal(10**9)
    return SCALE_WORDS.get(spelling) or SCALE_LETTERS.get(spelling) or Decimal(1000 if "000" in spelling else 1)


def find_note(text: str) -> Note | None:
    """The first note in a text that has no accents."""
    return next((note for note, _ in _notes(text)), None)


def apply_notes(text: str, figures: list[Figure]) -> list[Figure]:
    noted, starts = list(figures), [figure.start for figure in figures]
    for note, start, end in _reaches(text, figures, starts):
        for index in range(bisect_right(starts, start - 1), bisect_right(starts, end - 1)):
            noted[index] = note.applied_to(noted[index])
    return noted


def _notes(text: str) -> Iterator[tuple[Note, int]]:
    for found in _NOTE.finditer(text):
        money = find_currency(found["money"]) if found["money"] else None
        note = Note(noted_scale((found["scale"] or "").lower()), money, bool(found["percent"]))
        if note != Note():
            yield note, found.start()


def _reaches(text: str, figures: list[Figure], starts: list[int]) -> Iterator[tuple[Note, int, int]]:
    """Each note with a span that it governs, the nearest note first."""
    caption: Note | None = None
    columns: list[Note | None] | None = None
    for line in _LINE.finditer(text):
        if line[0].count("|") >= 2:
            cells = list(_CELL.finditer(text, *line.span()))
            columns = [_heading(cell[0]) for cell in cells] if columns is None else columns
            yield from _row(cells, columns, caption)
            continue
        columns = None
        yield from _sentences(line, figures, starts)
        if _ITEM.match(line[0]) and caption:
            yield caption, *line.span()
        elif line[0].strip():
            has_figures = bisect_right(starts, line.start() - 1) < bisect_right(starts, line.end())
            caption = None if has_figures else find_note(line[0])


def _heading(cell: str) -> Note | None:
    return (
        find_note(cell)
        or find_note(f"({cell.strip()})")
        or (Note(is_percent=True) if _ENDS_IN_PERCENT.search(cell.strip()) else None)
    )


def _row(
    cells: list[re.Match[str]], columns: list[Note | None], caption: Note | None
) -> Iterator[tuple[Note, int, int]]:
    label = find_note(cells[0][0]) if cells else None
    for cell, column in zip(cells, columns, strict=False):
        corner = columns[0] if cells[0][0].strip()[:1].isalpha() else None
        yield from ((note, *cell.span()) for note in (find_note(cell[0]), label, column, corner, caption) if note)


def _sentences(line: re.Match[str], figures: list[Figure], starts: list[int]) -> Iterator[tuple[Note, int, int]]:
    """A note reaches from the figure just before it to the next note, or to the end of its sentence."""
    for sentence in _SENTENCE.finditer(line.string, *line.span()):
        end = sentence.end()
        for note, offset in reversed(list(_notes(sentence[0]))):
            start = sentence.start() + offset
            last = bisect_right(starts, start) - 1
            if last >= 0 and starts[last] >= sentence.start() and start - figures[last].end <= len(", ("):
                start = starts[last]
            yield note, start, end
            end = start
