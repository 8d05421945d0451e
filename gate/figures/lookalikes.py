"""Numbers that are not figures: dates, times, list numbers, ids and years."""

import re

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.figure import Figure, Unit
from gate.figures.language import MONTHS, WEEK

_MONTH = rf"(?:{MONTHS}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|ene|abr|dic)\b\.?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
# The number ends here, and nothing makes an amount of it.
_BARE = (
    r"(?![.,]?\d|\w| ?[%€]| (?:million|billion|thousand|percent|mil|millones|dollars|dolares|euros|pesos|USD|EUR)\b)"
)
_PATTERNS = (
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
_LOOKALIKE = lazy_re("|".join(_PATTERNS), re.I | re.M)
_COUNTED = lazy_regex(
    r"(?ri)(?:=|\b(?:total of|total de|exactly|approximately|sold|shipped|has|have|had|are|were|hay|tiene|vendio)) "
)
_IS_YEAR = lazy_re(_YEAR)


def blank_lookalikes(text: str) -> str:
    """The same text, of the same length, with its dates, list numbers and ids blanked."""
    return _LOOKALIKE.sub(lambda found: "\0" * len(found[0]), text)


def is_doubtful(text: str, figure: Figure) -> bool:
    """True for what is seldom a count: a year, or the word "one"."""
    if figure.amount == 1 and figure.unit is Unit.NUMBER:
        return text[figure.start].isalpha()
    is_bare = figure.unit is Unit.NUMBER and _IS_YEAR.fullmatch(text, figure.start, figure.end)
    return bool(is_bare) and not _COUNTED.match(text, 0, figure.start)
