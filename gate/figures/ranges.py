"""Lets the two ends of a range share what only one of them shows: $5-6 million, entre 3 y 4 %."""

import re
from dataclasses import replace

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.figure import Figure, Unit

_LINK = lazy_re(r"(?P<dash>[-–]| – )| (?:(?P<both>and|y)|to|a|hasta|-) ", re.I)
_BETWEEN = lazy_regex(r"(?ri)\b(?:between|entre|rang\w{1,3} (?:from|of)) ")
_CHANGE = lazy_regex(
    r"(?ri)\b(?P<word>from|de|desde|by|up|down|rose|fell|grew|un|en"
    r"|[a-z]{0,8}(?:creas|clin|ropp|limb|ump|prov|lipp|ain)ed) "
)
_EQUALS = lazy_re(r" ?[=)]")
_WIDEST = 20  # The ends of a range are of one order of size: "$5 to $410 million" does not start at five million.


def join_ranges(text: str, figures: list[Figure]) -> list[Figure]:
    joined = list(figures)
    for index in range(len(joined) - 1):
        low, high = joined[index], joined[index + 1]
        link = _LINK.fullmatch(text, low.end, high.start)
        if (
            not link
            or _EQUALS.match(text, high.end)
            or (low.unit != high.unit and Unit.NUMBER not in (low.unit, high.unit))
        ):
            continue
        is_between = _BETWEEN.match(text, 0, low.start) is not None
        change = None if is_between or link["dash"] else _CHANGE.match(text, 0, low.start)
        # "from 5 to 6 million" has two like values; "up 5 to 6 million" has a difference and a result.
        if (link["both"] and not is_between) or (change and change["word"].lower() not in ("from", "de", "desde")):
            continue
        is_range = not change and (is_between or low.digits < high.digits or low.amount < high.amount)
        if is_range or change:
            joined[index : index + 2] = _shared(low, high, is_range)
    return joined


def _shared(low: Figure, high: Figure, is_range: bool) -> tuple[Figure, Figure]:
    is_alike = abs(high.digits) <= abs(low.digits) * _WIDEST and abs(low.digits) <= abs(high.digits) * 3
    if low.scale == 1 and is_alike and (low.digits <= high.digits or not is_range):
        low = replace(low, scale=high.scale, precision=low.precision * high.scale)
    marked = high if low.unit is Unit.NUMBER else low
    return (
        replace(low, unit=marked.unit, money=low.money or high.money, in_range=is_range),
        replace(high, unit=marked.unit, money=high.money or low.money, in_range=is_range),
    )
