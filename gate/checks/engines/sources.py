"""Finds the figures, dates and ids in an answer that none of its sources gave."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from gate.checks.exposure import json_or_text
from gate.core.patterns import lazy_re
from gate.figures.claims import read_claims
from gate.figures.currencies import is_code
from gate.figures.dates import Date, read_dates
from gate.figures.expected import Expected
from gate.figures.figure import Figure, Unit
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures

_SHORTEST_ID = 3  # Digits. A shorter number is in almost any id or date by chance.
_TOKEN = lazy_re(r"[^\W_]+(?:[-_.@/:+][^\W_]+)*")
_IS_ID = lazy_re(r"\d|@")
# List numbers, footnotes and ordinals are the answer's own.
_LAYOUT = lazy_re(r"^[ >#*|]*\d{1,3}(?:[.)](?!\d)| \|)|\(\d\d?\)|\[\^?\d{1,3}\]|\b\d+(?:st|nd|rd|th|\.?º)\b", re.M)


def unsupported(answer: str, question: str, given: Iterable[str]) -> list[str]:
    """The figures, dates and ids of the answer that are in none of the given texts, in the language that has fewest."""
    sources = _Sources(given)
    readings = (sorted(_unsupported_spans(answer, lang, sources)) for lang in guess_languages(answer, question))
    return list(dict.fromkeys(answer[start:end] for start, end in min(readings, key=len)))


def _unsupported_spans(answer: str, lang: str, sources: "_Sources") -> Iterator[tuple[int, int]]:
    """Dates first, then figures. Whatever still has a digit or an `@` is an id."""
    rest = list(_LAYOUT.sub(lambda found: " " * len(found[0]), answer))

    def take(start: int, end: int) -> bool:
        is_new = any(char.isalnum() for char in rest[start:end])
        rest[start:end] = " " * (end - start)
        return is_new

    for start, end, readings in read_dates(answer):
        if take(start, end) and not any(map(sources.has_date, readings)):
            yield start, end
    for figure, amounts in _signed_figures(answer, lang):
        if take(figure.start, figure.end) and not sources.has_figure(figure, amounts):
            yield figure.start, figure.end
    for token in _TOKEN.finditer("".join(rest)):
        if _IS_ID.search(token[0]) and not sources.has_id(token[0]):
            yield token.span()


def _signed_figures(text: str, lang: str) -> Iterator[tuple[Figure, set[Decimal]]]:
    """Each figure with the amounts that it can stand for: "fell by 4%" is 4 and -4."""
    for claim in read_claims(text, read_figures(text, lang)):
        figure = claim.figure
        clause = f"{claim.before}{figure.text}{claim.after}"
        is_fall = Expected(-figure.amount, figure.unit, figure.currency).mismatch(clause, "", lang) is None
        yield figure, {figure.amount, -figure.amount} if is_fall else {figure.amount}


class _Sources:
    def __init__(self, texts: Iterable[str]) -> None:
        self._numbers: set[Decimal] = set()  # Those with no unit.
        self._percents: set[Decimal] = set()
        self._money: set[tuple[Decimal, frozenset[str]]] = set()
        prose = []
        parsed = (json_or_text(text, parse_float=Decimal, parse_int=Decimal) for text in texts)
        for value in dict.fromkeys(value for whole in parsed for value in _parts(whole)):
            if isinstance(value, Decimal):
                self._numbers.add(value)
            else:
                self._read(value)
            prose.append(str(value))
        self._text = "\n".join(prose)
        self._dates = {date for dated in read_dates(self._text) for date in dated.readings}
        self._codes = {word for word in re.findall(r"\b[A-Z]{3}\b", self._text) if is_code(word)}

    def _read(self, text: str) -> None:
        for figure, amounts in (each for lang in guess_languages(text, "") for each in _signed_figures(text, lang)):
            if figure.money:
                self._money.update((amount, figure.money.codes) for amount in amounts)
            else:
                (self._percents if figure.unit is Unit.PERCENT else self._numbers).update(amounts)

    def has_figure(self, figure: Figure, amounts: set[Decimal]) -> bool:
        def fits(exact: Decimal) -> bool:
            return figure.rounds(exact) or (-figure.amount in amounts and figure.rounds(-exact))

        if figure.unit is Unit.PERCENT:
            return any(map(fits, (*self._percents, *self._numbers, *(n * 100 for n in self._numbers if n % 1))))
        currencies = [codes for amount, codes in self._money if fits(amount)]
        is_given = any(map(fits, self._numbers))
        if figure.money is None:
            is_id = figure.text.isdigit() and len(figure.text) >= _SHORTEST_ID and self.has_id(figure.text)
            return is_given or is_id or bool(currencies)
        if currencies:
            return any(codes & figure.money.codes or codes == figure.money.codes for codes in currencies)
        # In JSON, the currency is another field than the amount.
        return is_given and (not self._codes or not self._codes.isdisjoint(figure.money.codes))

    def has_date(self, date: Date) -> bool:
        """A source that leaves out the year takes any that another gives."""
        years = {date.year, None} if self.has_id(str(date.year)) else {date.year}
        if date.quarter is None:
            return None in years
        return any(
            (date.year is None or known.year in years)
            and all(part in (None, other) for part, other in zip(date[1:], known[1:], strict=True))
            for known in self._dates
        )

    def has_id(self, token: str) -> bool:
        """Whatever its case and separators, but never as the start or the end of a longer number."""
        pieces = re.findall(r"\d+|[^\W\d_]+", token)
        before, after = (r"\d" if piece.isdigit() else r"[^\W\d_]" for piece in (pieces[0], pieces[-1]))
        pattern = rf"(?<!{before})(?<!\d[.,]){r'[^0-9a-z]{0,3}'.join(pieces)}(?!{after})"
        return re.search(pattern, self._text, re.I) is not None


def _parts(whole: object) -> Iterator[str | Decimal]:
    """Every key, text and number of a JSON value, and the length of each list, which an answer may count."""
    pending = [whole]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += [*value, Decimal(len(value))]
        elif isinstance(value, str) or (isinstance(value, Decimal) and abs(value.adjusted()) < 24):
            yield value
