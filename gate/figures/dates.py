"""Finds the dates in a text, however much of one is given: a day, a month or a quarter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gate.core.patterns import lazy_re
from gate.figures.language import MONTHS, SPANISH_NUMBERS

_NAMES = MONTHS.split("|")
_MONTHS = {name[:size]: place % 12 + 1 for place, name in enumerate(_NAMES) for size in (3, None)} | {"sept": 9}
_ORDINALS = ("first", "second", "third", "fourth", "primer", "segundo", "tercer", "cuarto")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NTH = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth"
    " sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAYS = {word: day for day, word in enumerate(_NTH.split(), 1)}
_DAYS |= {f"twenty-{word}": 20 + day for word, day in _DAYS.items() if day < 10} | {"thirtieth": 30, "thirty-first": 31}
_DAYS |= {word: day for word, day in SPANISH_NUMBERS.items() if 0 < day <= 30} | {"primero": 1, "treinta y uno": 31}
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|\.?º|ro)?"
_DAY_IN_WORDS = rf"(?P<day>{'|'.join(sorted(_DAYS, key=len, reverse=True))})"
_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})"
_OF_YEAR = rf"(?:\.?,?[ -](?:of |del? )?(?:FY ?)?{_YEAR})?"
# Alone, "may" is a verb, and a name in lower case or cut short is as likely another word.
_ALONE = "|".join([*(name.title() for name in _NAMES[:12] if name != "may"), "(?<=[Ii]n )May", *_NAMES[12:]])
_FORMS = [
    lazy_re(rf"(?<![^\W_])(?<![A-Z]-)(?:{form})(?![^\W_]|[.,]\d| ?%)", re.I)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?:T[\d:.+Z-]+)?",
        rf"(?P<day>\d\d?)[-/.](?P<either>\d\d?)[-/.]{_YEAR}",
        r"(?P<day>\d\d?)/(?P<either>\d\d?)/(?P<year>\d\d)",
        rf"{_YEAR}[- ]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4]) ?['’](?P<year>\d\d)",
        rf"Q(?P<quarter>[1-4]){_OF_YEAR}",
        rf"(?P<quarter>{'|'.join(_ORDINALS)})[ -](?:quarter|trimestre){_OF_YEAR}",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])",
        rf"{_MONTH}\.? (?:the )?{_DAY}{_OF_YEAR}",
        rf"(?<!\d[.,]){_DAY}(?: de | of |[ -])(?!may [a-z]){_MONTH}{_OF_YEAR}",
        rf"{_DAY_IN_WORDS} (?:of|de) {_MONTH}{_OF_YEAR}",
        rf"{_MONTH} (?:the )?{_DAY_IN_WORDS}(?=,? \d{{4}}){_OF_YEAR}",
        rf"{_MONTH}\.?,? (?:of |del? )?{_YEAR}",
        rf"(?-i:(?P<month>{_ALONE}))",
        rf"(?:FY ?){_YEAR}",
    )
]


class Date(NamedTuple):
    """None stands for a part that was not given."""

    year: int | None
    quarter: int | None
    month: int | None
    day: int | None


class Dated(NamedTuple):
    start: int
    end: int
    readings: tuple[Date, ...]  # Two for 3/4/2027.


def read_dates(text: str) -> Iterator[Dated]:
    for form in _FORMS:
        for found in form.finditer(text):
            yield Dated(*found.span(), _readings(found.groupdict()))
        text = form.sub(lambda found: "\0" * len(found[0]), text)


def month_number(name: str) -> int | None:
    return _MONTHS.get(name.lower())


def _readings(parts: dict[str, str | None]) -> tuple[Date, ...]:
    year, quarter, month, day, either = (_number(parts.get(key)) for key in (*Date._fields, "either"))
    year = year + 2000 if year and year < 100 else year
    days = [(either, day), (day, either)] if either else [(month, day)]
    return tuple(Date(year, (month + 2) // 3 if month else quarter, month, day) for month, day in days)


def _number(part: str | None) -> int | None:
    if part is None:
        return None
    word = part.lower()
    if word in _ORDINALS:
        return _ORDINALS.index(word) % 4 + 1
    return int(word) if word.isdigit() else _MONTHS.get(word) or _DAYS.get(word)
