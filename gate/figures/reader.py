"""Finds the figures in a text, and leaves out the numbers that are none: dates, times, list numbers, ids and years."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.amount import read_amount
from gate.figures.figure import Figure, Unit
from gate.figures.language import MONTHS, WEEK, Language, language
from gate.figures.notes import apply_notes
from gate.figures.numbers import first_words, shown_decimal_mark
from gate.figures.respelling import Respelt, respelt
from gate.text.folding import Unformatted

_TOKEN = lazy_re(r"(?P<word>[A-Za-z]+)|(?<![\w.)])\.\d+|\d+(?:\.\d+)?")

# Numbers that only look like figures.
_MONTH = rf"(?:{MONTHS}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|ene|abr|dic)\b\.?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
# The number ends here, and nothing makes an amount of it.
_BARE = (
    r"(?![.,]?\d|\w| ?[%€]| (?:million|billion|thousand|percent|mil|millones|dollars|dolares|euros|pesos|USD|EUR)\b)"
)
_LOOKALIKES = (
    r"\b(?:https?://|www\.)[^\s)|]+",
    r"(?<![\w.+-])[\w.+-]{1,64}@[a-z][\w.-]{1,255}",
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    # Dates and times.
    rf"(?<![\w.,$€£])(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.+Z-]{{5,24}})?|\d\d?[-/.]\d\d?[-/.]{_YEAR}){_BARE}",
    rf"(?<![\w.,$€£])(?:\d\d?/\d\d?/\d\d|{_YEAR}[-/–]\d\d|\d\d?/{_YEAR}){_BARE}",
    rf"\b{_MONTH} {_DAY}(?: ?[-–] ?{_DAY})?{_BARE}",
    rf"(?<![\w.,$€£]){_DAY}(?: de | of |[ -])(?!may [a-z]){_MONTH}",
    r"\b\d\d?:\d\d(?::\d\d)?\b|(?<![\w.,$€£])\d\d? ?[ap]\.?m\b",
    rf"\b(?:FY|fiscal) ?'?\d\d{_BARE}|(?<!\w)'\d\d\b|\b\d{{1,3}}\.?º|\b{_YEAR}s\b",
    WEEK,
    # List numbers and citations.
    r"^[ >#]{0,12}(?:\d{1,3}[.)]|\(\d\d?\))(?= +[^\s\d])|\[\^?\d{1,3}\]",
    r"(?<=[:;.] )(?:\d\)|\(\d\))(?= [a-z])",
    # Versions, addresses, telephone numbers and other ids.
    r"\bv\d{1,4}(?:\.\d{1,4}){1,7}",
    r"(?<![\w.,])(?!\d{1,3}(?:\.\d{3}){1,7}(?!\.?\d))\d{1,4}(?:\.\d{1,4}){2,7}",
    r"(?<![\w.,])(?:\+\d{1,3}(?:[ -]\d{2,4}){3,5}|\(\d{3}\) ?\d{3}-\d{4}|\d{1,5}(?:-\d{2,5}){2,5})" + _BARE,
    rf"(?:(?<![\w-])[a-z][a-z\d]{{0,20}}(?:[-_]\d{{1,20}}){{1,6}}|#\d{{1,20}}|\b10-[KQ]|\b8-K|\b401\(?k\)?|\b24/7){_BARE}",
    r"\b(?:ticket|invoice|order|case|account|step|page|item|note|section|table|row|line|version|room|chapter|option"
    r"|factura|pedido|cuenta|paso|pagina|nota|seccion|tabla|version|ISO|ASC|IFRS|HTTP|port|flight|vuelo|Fortune|S&P)"
    rf" (?:(?:number|numero|no\.?) )?\d{{1,20}}{_BARE}",
    r"(?<![\w.,])\d{3}-0\d{3}\b",
    rf"\b(?:id|ref|sku|zip|code|codigo|no\.|nº|num\.)[:.]? \d{{1,20}}{_BARE}",
)
_ANY_LOOKALIKE = lazy_re("|".join(_LOOKALIKES), re.I | re.M)
_COUNTED = lazy_regex(
    r"(?ri)(?:=|\b(?:total of|total de|exactly|approximately|sold|shipped|has|have|had|are|were|hay|tiene|vendio)) "
)
_SET_OFF = lazy_re(r"(?:(?<=\b[ie]s )|(?<=\b(?:are|son) ))[(\[](\d{1,3})[)\]](?=[.,;!]|\s*$)")
_IS_YEAR = lazy_re(_YEAR)

# Ranges and changes.
_LINK = lazy_re(r"(?P<dash>[-–]| – )| (?:(?P<both>and|y)|to|a|hasta|-) ", re.I)
_BETWEEN = lazy_regex(r"(?ri)\b(?:between|entre|rang\w{1,3} (?:from|of)) ")
_CHANGE = lazy_regex(
    r"(?ri)\b(?P<word>from|de|desde|by|up|down|rose|fell|grew|un|en"
    r"|[a-z]{0,8}(?:creas|clin|ropp|limb|ump|prov|lipp|ain)ed) "
)
_EQUALS = lazy_re(r" ?[=)]")
_WIDEST = 20  # The ends of a range are of one order of size: "$5 to $410 million" does not start at five million.


def read_figures(text: str, lang: str = "en", *, count: float | None = None) -> list[Figure]:
    """The money, percentages and counts in a text, in order. Years, dates, list numbers and ids are left out.

    `lang` is a locale, such as `en` or `pt-BR`; an unknown one raises ValueError. `count` is a number that the caller
    is looking for, and is kept even though it looks like a year, a loss or a citation, or is the word "one".
    """
    plain, spoken = readable(text, lang), language(lang)
    opened = _SET_OFF.sub(lambda found: f" {found[1]} " if int(found[1]) == count else found[0], plain.text)
    blanked = _ANY_LOOKALIKE.sub(lambda found: "\0" * len(found[0]), opened)
    # Spanish is written with either decimal mark, so the text's own habit outranks the locale's.
    if not (spoken.is_english or spoken.is_respelt) and (mark := shown_decimal_mark(blanked)):
        spoken = replace(spoken, decimal_mark=mark)
    figures = [each for each in _scan(blanked, spoken) if each.value == count or not _is_doubtful(blanked, each)]
    return [_located(figure, text, plain) for figure in apply_notes(plain.text, _join_ranges(blanked, figures))]


def readable(text: str, lang: str) -> Unformatted:
    """The text as the readers of figures and dates take it."""
    return respelt(text, lang) if language(lang).is_respelt else Unformatted.of(text)


def _scan(text: str, spoken: Language) -> Iterator[Figure]:
    openers = first_words(spoken)
    at = floor = 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        may_open = not token["word"] or token["word"].lower() in openers
        if may_open and (figure := read_amount(text, token.start(), floor, spoken)):
            at = floor = figure.end
            yield figure


def _is_doubtful(text: str, figure: Figure) -> bool:
    """True for what is seldom a count: a year, or the word "one"."""
    if figure.amount == 1 and figure.unit is Unit.NUMBER:
        return text[figure.start].isalpha()
    is_bare = figure.unit is Unit.NUMBER and _IS_YEAR.fullmatch(text, figure.start, figure.end)
    return bool(is_bare) and not _COUNTED.match(text, 0, figure.start)


def _join_ranges(text: str, figures: list[Figure]) -> list[Figure]:
    """Lets the two ends of a range or a change share what only one of them shows: $5-6 million, entre 3 y 4 %."""
    joined = list(figures)
    for at in range(len(joined) - 1):
        joined[at : at + 2] = _joined(text, joined[at], joined[at + 1])
    return joined


def _joined(text: str, low: Figure, high: Figure) -> tuple[Figure, Figure]:
    link = _LINK.fullmatch(text, low.end, high.start)
    if not link or _EQUALS.match(text, high.end) or {low.unit, high.unit} == {Unit.MONEY, Unit.PERCENT}:
        return low, high
    if _BETWEEN.match(text, 0, low.start):
        return _shared(low, high, is_range=True)
    if link["both"]:
        return low, high
    if not link["dash"] and (change := _CHANGE.match(text, 0, low.start)):
        # "from 5 to 6 million" has two like values; "up 5 to 6 million" has a difference and a result.
        return _shared(low, high, is_range=False) if change["word"].lower() in ("from", "de", "desde") else (low, high)
    is_rising = low.digits < high.digits or low.amount < high.amount
    return _shared(low, high, is_range=True) if is_rising else (low, high)


def _shared(low: Figure, high: Figure, *, is_range: bool) -> tuple[Figure, Figure]:
    is_alike = abs(high.digits) <= abs(low.digits) * _WIDEST and abs(low.digits) <= abs(high.digits) * 3
    if low.scale == 1 and is_alike and (low.digits <= high.digits or not is_range):
        low = replace(low, scale=high.scale, precision=low.precision * high.scale)
    marked = high if low.unit is Unit.NUMBER else low
    return (
        replace(low, unit=marked.unit, money=low.money or high.money, in_range=is_range),
        replace(high, unit=marked.unit, money=high.money or low.money, in_range=is_range),
    )


def _located(figure: Figure, text: str, plain: Unformatted) -> Figure:
    start, end = plain.span(figure.start, figure.end)
    if isinstance(plain, Respelt) and figure.money:
        figure = replace(figure, money=plain.currencies.get(end, figure.money))
    return replace(figure, text=text[start:end], start=start, end=end)
