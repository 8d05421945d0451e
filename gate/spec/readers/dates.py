"""Reads a date in any spelling that can mean only one day."""

import re
from contextlib import suppress
from datetime import date

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re

# Not from `calendar`, whose names follow the machine's locale.
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = lazy_re(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]?\s+")
_TIME = lazy_re(r"(t|,?\s+)\d\d?:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?\s*(z|utc|gmt|[-+]\d\d?(:?\d\d)?)?$")
_ORDINAL = lazy_re(r"(?<=\d)(st|nd|rd|th)\b( of\b)?")
_REMEDY = "Write it as year-month-day, such as 2027-02-15."


def read_date(value: object) -> date:
    text = str(value).strip().lower()[:80]
    for noise in (_WEEKDAY, _TIME, _ORDINAL):
        text = noise.sub("", text)
    days = set()
    for year, month, day in _readings(text):
        with suppress(ValueError, OverflowError):
            days.add(date(int(year), _month(month), int(day)))
    if len(days) > 1:
        raise Problem(f"{quoted(value)} could be {' or '.join(map(str, sorted(days)))}", _REMEDY)
    if not days:
        raise Problem(f"{quoted(value)} is not a date with a day, a month and a four-digit year", _REMEDY)
    return days.pop()


def _readings(text: str) -> list[tuple[str, str, str]]:
    if re.fullmatch(r"20\d{6}", text):
        return [(text[:4], text[4:6], text[6:])]
    match re.split(r"[-/.,\s]+", text.rstrip(".")):
        case [year, month, day] if re.fullmatch(r"\d{4}", year):
            return [(year, month, day)]
        case [first, second, year] if re.fullmatch(r"\d{4}", year):
            return [(year, first, second), (year, second, first)]
    return []


def _month(word: str) -> int:
    named = [number for number, name in enumerate(_MONTHS.split(), 1) if len(word) >= 3 and name.startswith(word)]
    return named[0] if named else int(word)
