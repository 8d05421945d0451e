"""Reads scales, currencies and units from keys, headings and notes: `revenue_musd`, "£'000", "(in millions)"."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gate.checks.grounding.words.lexicon import split_words
from gate.core.patterns import lazy_re
from gate.figures.currencies import find_currency, is_code
from gate.figures.figure import Currency, Figure, Unit
from gate.figures.notes import NOTED_SCALES, noted_scale
from gate.text.folding import fold


class Measure(NamedTuple):
    dimension: str
    size: float


@dataclass(frozen=True, slots=True)
class Symbols:
    """What a source says of a value's size and unit. What it leaves unsaid is empty, and agrees with anything."""

    scales: tuple[float, ...] = ()  # The likeliest first.
    unit: Unit | None = None
    codes: frozenset[str] = frozenset()
    measure: Measure | None = None

    def over(self, outer: "Symbols") -> "Symbols":
        """These, completed by those of the row, table or record around them."""
        if self.unit is Unit.PERCENT or outer is NO_SYMBOLS:
            return self
        if self.unit is Unit.NUMBER:
            return Symbols(self.scales or (1, *outer.scales), self.unit, measure=self.measure or outer.measure)
        codes = (self.codes & outer.codes) or self.codes or outer.codes
        return Symbols(self.scales or outer.scales, self.unit or outer.unit, codes, self.measure or outer.measure)


NO_SYMBOLS = Symbols()
_MEASURES = {
    word: Measure(dimension, size)
    for dimension, sizes in {
        "time": {
            0.001: "ms millisecond milisegundo",
            1: "sec second segundo",
            60: "min minute minuto",
            3600: "hr hour hora",
            86400: "day dia",
            604800: "week semana",
            2629800: "month mes mese",
            31557600: "year ano",
        },
        "mass": {0.001: "gram gramo", 1: "kg kilo kilogram kilogramo", 0.45359237: "lb", 1000: "ton tonne tonelada"},
        "length": {0.01: "cm", 1: "meter metre metro", 1000: "km kilometer kilometre kilometro", 1609.344: "mile"},
        "data": {1e3: "kb kilobyte", 1e6: "mb megabyte", 1e9: "gb gigabyte", 1e12: "tb terabyte"},
        "energy": {1: "kwh", 1e3: "mwh", 1e6: "gwh"},
    }.items()
    for size, words in sizes.items()
    for word in words.split()
}
MEASURE_WORDS = frozenset(_MEASURES)
_LEADING_UNITS = {"days", "hours", "minutes", "dias", "horas", "minutos"}
_CODES = "usd|eur|gbp|mxn|jpy|cny|rmb|inr|chf|aud|cad|brl|clp|cop|ars|sek|nok|dkk|sgd|hkd|nzd"
_SIGN = rf"(?:[$€£¥₹]|\b(?:{_CODES}))"
_LETTER = r"(?:mm|mn|bn|[kmb])"
_NOTE = lazy_re(
    r"(?:\b(?:in|en) ?|\()(?:(?:[a-z.]{0,4}[$€£¥₹]|[a-z]{3}|dollars),? ?)?"
    rf"(?P<word>{NOTED_SCALES}|(?<=en )miles)\b"
    r"(?! (?:of|de) (?!u\.?s|dol|eur|pes|pound|share|[a-z]+ dol|[a-z]{3}\b))"
    rf"|{_SIGN} ?(?:['‘]?(?P<zeros>000)s?|(?P<word2>thousands?|[mb]illions?)|(?P<letter>{_LETTER}))(?![\w,]|\.\d)"
    r"|\(['‘]?(?P<zeros2>000)'?s?\)"
)
_IN_HEADING = lazy_re(
    rf"(?<![\d.] )(?<![a-z])(?P<word>{NOTED_SCALES}|miles(?= de))\b"
    rf"|(?<![\d,.])(?P<zeros>000)(?!\d)|(?<![a-z\d])(?P<letter>{_LETTER}) ?(?:[$€£]|(?:{_CODES})\b)"
    rf"|(?:{_SIGN} ?|\()(?P<letter2>{_LETTER})\b|(?<=[a-z] )(?P<letter3>k|mm|mn|bn)$"
)
_CURRENCY = lazy_re(
    rf"(?:\b(?:us|a|c|s|hk|nz))?[$€£¥₹]|(?:(?<![a-z])|(?<=\b[kmb]))(?:{_CODES})(?=[km]?\b)"
    r"|\b(?:[a-z]+ )?(?:dollars|pounds)\b|\b(?:euros|dolares|libras|pesos)\b(?: [a-z]+\b)?"
)
_PERCENT = lazy_re(r"%|\b(?:pct|perc|percent|percentage|porcentaje|pp|(?P<basis>bps|basis points))\b")
_DURATION = lazy_re(r"time|durat|respon|resol|wait|delay|handl|tiempo|duraci|respuesta|espera|\(min\)")
_CENTS = lazy_re(r"\b(?:(?<!per )cents?|centavos|centimos|pence|minor units?)\b")
_NOT_A_NAME = lazy_re(rf"{_NOTE.pattern}|\b[kmb]?(?:{_CODES})(?: ?{_LETTER})?\b|\b(?:{_LETTER}|cents|bps|000s?)\b")


def note_in(prose: str) -> Symbols:
    """What a paragraph says of the table beside it. An amount of its own, such as "$5 million", says nothing."""
    text = fold(prose)
    notes = list(_NOTE.finditer(text))
    if not notes:
        return NO_SYMBOLS
    codes = frozenset[str]().union(*(_codes(text, max(note.start() - 12, 0), note.end() + 16) for note in notes))
    return Symbols(tuple(dict.fromkeys(map(_scale, notes))), codes=codes)


@lru_cache(maxsize=4096)
def heading_symbols(heading: str) -> Symbols:
    text = _spaced(heading)
    scales = tuple(dict.fromkeys(map(_scale, [*_NOTE.finditer(text), *_IN_HEADING.finditer(text)])))
    codes = _codes(text)
    if (percent := _PERCENT.search(text)) and not (scales or codes or re.search(r"\d ?%|except", text)):
        return Symbols((0.01 if percent["basis"] else 1,), Unit.PERCENT)
    if _CENTS.search(text):
        return Symbols((0.01,), Unit.MONEY, codes)
    measure = None if scales else _heading_measure(text, is_money=bool(codes))
    return Symbols(scales, codes=codes, measure=measure) if scales or codes or measure else NO_SYMBOLS


@lru_cache(maxsize=4096)
def without_symbols(heading: str) -> str:
    return _NOT_A_NAME.sub(" ", _spaced(heading))


def currency_symbols(name: str) -> Symbols | None:
    """For the value of a field that holds nothing but a currency."""
    money = find_currency(fold(name)) if len(name) == 1 or is_code(name.upper()) or name.endswith("s") else None
    return Symbols(codes=money.codes) if money else None


def shown_symbols(figure: Figure, following: str = "") -> Symbols:
    words = split_words(following[:16]) if figure.unit is Unit.NUMBER else []
    return Symbols(
        (float(figure.scale),) if figure.scale != 1 or figure.unit is Unit.PERCENT else (),
        None if figure.unit is Unit.NUMBER else figure.unit,
        figure.money.codes if figure.money else frozenset(),
        measure_of(words[0]) if words and following.lstrip(" -")[:1].isalpha() else None,
    )


def measure_of(word: str) -> Measure | None:
    return _MEASURES.get(word) or _MEASURES.get(word.removesuffix("s"))


def _heading_measure(text: str, *, is_money: bool) -> Measure | None:
    """The unit that ends a heading, as in `weight_kg`, or that starts it, as in `days_overdue`."""
    if not (words := split_words(text)) or words[-2:-1] in (["per"], ["por"]):  # `price_per_gb` is no size.
        return None
    last = words[-1]
    is_minimum = last == "min" and not _DURATION.search(text)
    if (last.endswith("s") or len(last) < 4) and not is_minimum and (measure := measure_of(last)):
        return measure
    return measure_of(words[0]) if not is_money and words[0] in _LEADING_UNITS and "per" not in words else None


def _spaced(heading: str) -> str:
    return fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", heading)).strip()


def _scale(note: re.Match[str]) -> float:
    return float(noted_scale(next(filter(None, note.groups()))))


def _currency(spelling: str) -> Currency | None:
    """The word beside a currency's name may say which it is: "Canadian dollars", but not "of dollars"."""
    nouns = (word for word in spelling.split() if word.endswith("s") and len(word) > 4)
    return find_currency(spelling) or next(filter(None, map(find_currency, nouns)), None)


def _codes(text: str, start: int = 0, end: int = 400) -> frozenset[str]:
    found = (_currency(spelling) for spelling in _CURRENCY.findall(text, start, end))
    return frozenset().union(*(money.codes for money in found if money))
