"""The periods that a text names, as a label for each part: year, half, quarter, month, week and day."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters

from gate.checks.grounding.fact import Label, LabelKind
from gate.core.patterns import lazy_re
from gate.figures.dates import month_number, read_dates
from gate.figures.language import MONTHS, WEEK

_HINT = lazy_re(
    r"(?:19|20)\d\d|[qthfy] ?'?\d|\d(?:[qth]|[-/.]\d)|quarter|half|mestre|w(?:eek |k ?)?\d|semana \d|"
    + "|".join(name[:3] for name in MONTHS.split("|")),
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
_YEAR = lazy_re(r"(?<![\w$€£-])(?<!\d[.,])(?:19|20)\d\d(?![.,]?\d|\w)|(?<=\d{4}-)20\d\d\b")


@lru_cache(maxsize=4096)
def split_periods(text: str) -> tuple[tuple[Label, ...], str]:
    """The periods, and the rest of the text."""
    if month := month_number(text.strip(" .:")):
        return (period("month", month),), ""
    text = _MONTH_ALONE.sub(_in_full, text)
    if not _HINT.search(text):
        return (), text
    text = _FISCAL.sub(r" 20\1 ", _QUARTER.sub(_spelt_out, _SPAN.sub(r"\1 20\2", text.replace("_", " "))))
    parts = [("half", int(one or two or 1 + word.lower().startswith("s"))) for one, two, word in _HALF.findall(text)]
    parts += [("week", int(week.lstrip(ascii_letters + " "))) for week in _WEEK.findall(text)]
    text = _WEEK.sub(" ", _HALF.sub(" ", text))
    for start, end, readings in list(read_dates(text)):
        text = text[:start] + " " * (end - start) + text[end:]
        for date in readings:
            # A month does not tell its quarter, because a fiscal year can start in any.
            given = date._replace(quarter=None) if date.month else date
            parts += [(part, value) for part, value in given._asdict().items() if value]
    parts += [("year", int(year)) for year in _YEAR.findall(text)]
    return tuple(period(*part) for part in dict.fromkeys(parts)), _YEAR.sub(" ", text)


def period(part: str, value: object) -> Label:
    return Label(LabelKind.PERIOD, part, frozenset({f"{part} {value}"}))


def period_parts(labels: Iterable[Label]) -> dict[str, int]:
    dated = (label for label in labels if label.kind is LabelKind.PERIOD and label.facet != "basis")
    return {label.facet: int(min(label.words).split()[1]) for label in dated}


def period_before(labels: list[Label], step: str | None) -> list[Label]:
    """The year, quarter or month before the one that the labels name. Empty if they name none."""
    parts = period_parts(labels)
    if step not in parts:
        return []
    parts = {facet: value for facet, value in parts.items() if step == "year" or facet in (step, "year")}
    parts[step] -= 1
    if not parts[step]:
        parts[step] = {"quarter": 4, "week": 52}.get(step, 12)
        parts |= {"year": parts["year"] - 1} if "year" in parts else {}
    return [period(*part) for part in parts.items()]


def _in_full(found: re.Match[str]) -> str:
    """The Spanish name in lower case is one that no other word can be taken for."""
    return MONTHS.split("|")[11 + (month_number(found[0]) or 1)]


def _spelt_out(found: re.Match[str]) -> str:
    return f"Q{found['n'] or found['m']} " + (f"20{found['year']}" if found["year"] else "")
