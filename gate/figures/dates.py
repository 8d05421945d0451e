"""Finds the dates in a text, however much of one is given, and the periods of a report: FY26, H1, week 41."""

import re
from collections.abc import Iterator
from string import ascii_letters
from typing import NamedTuple

from gate.core.patterns import lazy_re
from gate.figures.language import MONTHS, SPANISH_NUMBERS, WEEK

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

# A report's spellings of a period, beyond those of a date.
_MAY_HAVE_PERIOD = lazy_re(
    r"(?:19|20)\d\d|[qthfy] ?'?\d|\d(?:[qth]|[-/.]\d)|quarter|half|mestre|w(?:eek |k ?)?\d|semana \d|"
    + "|".join(name[:3] for name in _NAMES),
    re.I,
)
_MONTH_ALONE = lazy_re(
    r"\b(?:Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec|(?<![Ii]n )May(?! (?:I|we|be|have)\b)"
    rf"|{'|'.join(MONTHS.title().split('|')[12:])})\b(?!\.?,?[ -]?\d)(?<!\d[ -]...)"
)
_SHORT_YEAR = r"(?: ?(?:FY)?['-]?(?P<year>\d\d)(?![.,]?\d))?"
_QUARTER = lazy_re(
    rf"\b(?:[QT](?P<n>[1-4])|(?P<m>[1-4])(?:[QT]|(?:st|nd|rd|th|er|\.?º)[ -](?:quarter|trimestre))){_SHORT_YEAR}"
    r"(?![a-z])",
    re.I,
)
_FISCAL = lazy_re(r"\b(?:FY ?'?|F(?=\d\d\b))(?:20)?(\d\d)(?!\d)", re.I)
_HALF = lazy_re(r"\b(?:H([12])|([12])H|(first|primer|second|segundo)[ -](?:half|semestre))\b", re.I)
_WEEK = lazy_re(WEEK, re.I)
_SPAN = lazy_re(r"\b(20\d\d)[/–](\d\d)\b(?!/)")
_YEAR_ALONE = lazy_re(r"(?<![\w$€£-])(?<!\d[.,])(?:19|20)\d\d(?![.,]?\d|\w)|(?<=\d{4}-)20\d\d\b")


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


def read_periods(text: str) -> tuple[list[tuple[str, int]], str]:
    """Each year, half, quarter, month, week and day that the text names, as ("quarter", 3); and the rest of it."""
    if month := _MONTHS.get(text.strip(" .:").lower()):
        return [("month", month)], ""
    text = _MONTH_ALONE.sub(_in_full, text)
    if not _MAY_HAVE_PERIOD.search(text):
        return [], text
    text = _FISCAL.sub(r" 20\1 ", _QUARTER.sub(_spelt_out, _SPAN.sub(r"\1 20\2", text.replace("_", " "))))
    parts = [("half", int(one or two or 1 + word.lower().startswith("s"))) for one, two, word in _HALF.findall(text)]
    parts += [("week", int(week.lstrip(ascii_letters + " "))) for week in _WEEK.findall(text)]
    text = _WEEK.sub(" ", _HALF.sub(" ", text))
    for start, end, readings in list(read_dates(text)):
        text = text[:start] + " " * (end - start) + text[end:]
        parts += (part for date in readings for part in _parts(date))
    parts += [("year", int(year)) for year in _YEAR_ALONE.findall(text)]
    return list(dict.fromkeys(parts)), _YEAR_ALONE.sub(" ", text)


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


def _parts(date: Date) -> list[tuple[str, int]]:
    """A month does not tell its quarter, because a fiscal year can start in any."""
    given = date._replace(quarter=None) if date.month else date
    return [(part, value) for part, value in given._asdict().items() if value]


def _in_full(found: re.Match[str]) -> str:
    """The Spanish name in lower case is one that no other word can be taken for."""
    return _NAMES[11 + _MONTHS[found[0].lower()]]


def _spelt_out(found: re.Match[str]) -> str:
    return f"Q{found['n'] or found['m']} " + (f"20{found['year']}" if found["year"] else "")
