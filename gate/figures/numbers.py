"""Reads one number, in digits or words, with its scale: "1.234,5", "dos mil quinientos millones", "half a billion"."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from gate.core.patterns import lazy_re
from gate.figures.language import Language

ONE = Decimal(1)
# Every repeat is bounded, so that a long run of digits costs no more than its length.
NUMERAL = (
    r"(?:[1-9]\d{0,2}(?:(?:,\d\d){0,6}(?:,\d{3}){1,7}(?:\.\d{1,20})?"
    r"|(?:\.\d{3}){1,7}(?:,\d{1,20})?"
    r"|(?:[ ']\d{3}){1,7}(?:[.,]\d{1,20})?)(?!\d)"
    r"|\d{1,24}(?:[.,]\d{1,20})?(?:[eE][+-]?\d{1,2}\b)?|(?<![\w.)])\.\d{1,20})(?!\d)"
)
_AMBIGUOUS = lazy_re(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_MARK = lazy_re(r"\d([.,])\d\d?(?![.,]?\d)")
_HALF = Decimal("0.5")
_NUMERAL = lazy_re(NUMERAL)
_WORD = lazy_re(r"(?: {0,3}|-| ?\n(?=(?-i:[mb]ill)))([a-z]{1,15})\b", re.I)
_NEXT_WORD = lazy_re(r"(?: (?:and|y) | |-)([a-z]{1,15})\b", re.I)
_POINT = lazy_re(r" (?:point|coma|punto)\b", re.I)
_AND_A_HALF = lazy_re(r" (?:and a half|y medi[oa])\b", re.I)
_HUNDRED = lazy_re(r"[ -]hundred\b", re.I)
_THOUSAND_MILLION = lazy_re(r" {0,3}(?:mil|miles de) millones\b", re.I)
# These are numbers only before a scale word.
_SHARES = {"half a": "0.5", "half": "0.5", "medio": "0.5", "a quarter": "0.25", "three quarters": "0.75", "a": "1"}
_SHARE = lazy_re(rf"({'|'.join(_SHARES)})\b(?: of a\b)?", re.I)
_MOST_PARTS = 5


@dataclass(frozen=True, slots=True)
class Quantity:
    digits: Decimal
    scale: Decimal
    end: int
    numeral: str = ""  # Empty for a number in words.


def is_ambiguous(numeral: str) -> bool:
    """True for 1,234 and 1.234, which only a convention can tell apart."""
    return _AMBIGUOUS.fullmatch(numeral) is not None


def parse_numeral(numeral: str, decimal_mark: str) -> Decimal:
    marks = [character for character in numeral if character in ".,"]
    if not is_ambiguous(numeral):
        decimal_mark = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
    return Decimal("".join("." if c == decimal_mark else c for c in numeral if c == decimal_mark or c not in ".,' "))


def shown_decimal_mark(text: str) -> str | None:
    """The mark that a text's own decimals use, if they agree."""
    marks = set(_DECIMAL_MARK.findall(text))
    return marks.pop() if len(marks) == 1 else None


def first_words(language: Language) -> set[str]:
    """The words that a number can start with."""
    return {*language.numbers, *(share.split()[0] for share in _SHARES), "mil"}


def read_quantity(text: str, start: int, language: Language) -> Quantity | None:
    total = _scaled_part(text, start, language)
    for _ in range(_MOST_PARTS):
        if total is None or total.scale == 1 or not (longer := _continued(text, total, language)):
            break
        total = longer
    return total


def read_scale(text: str, start: int, language: Language) -> tuple[Decimal, int]:
    """The scale that the words at `start` name, and where they end: 1 and `start` where they name none."""
    if compound := _THOUSAND_MILLION.match(text, start):
        return Decimal(10**9), compound.end()
    scale = ONE
    while (word := _WORD.match(text, start)) and (factor := language.scales.get(word[1].lower(), ONE)) > scale:
        scale, start = scale * factor, word.end()
    return scale, start


def _continued(text: str, total: Quantity, language: Language) -> Quantity | None:
    """Adds the next part of "2 million 300 thousand", "dos mil quinientos millones" or "un millón y medio"."""
    if half := _AND_A_HALF.match(text, total.end):
        return replace(total, digits=total.digits + _HALF, end=half.end())
    word = None if total.numeral else _NEXT_WORD.match(text, total.end)
    if not word and text[total.end : total.end + 1] != " ":
        return None
    part = _scaled_part(text, word.start(1) if word else total.end + 1, language)
    if part is None or bool(part.numeral) != bool(total.numeral) or (part.numeral and part.scale == 1):
        return None
    if part.digits * part.scale < total.scale:
        return replace(part, digits=total.digits * (total.scale / part.scale) + part.digits)
    if total.scale == 1000 < part.scale and " and " not in text[total.end : part.end]:
        return replace(part, digits=total.digits * total.scale + part.digits)
    return None


def _scaled_part(text: str, start: int, language: Language) -> Quantity | None:
    if numeral := _NUMERAL.match(text, start):
        scale, end = read_scale(text, numeral.end(), language)
        return Quantity(parse_numeral(numeral[0], language.decimal_mark), scale, end, numeral[0])
    if share := _SHARE.match(text, start):
        scale, end = read_scale(text, share.end(), language)
        if scale > 1:
            return Quantity(Decimal(_SHARES[share[1].lower()]), scale, end)
    if small := _small_number(text, start, language):
        digits, end = _with_fraction(text, *small, language)
        return Quantity(digits, *read_scale(text, end, language))
    if not language.is_english and text[start : start + 4].lower() == "mil ":
        return Quantity(ONE, *read_scale(text, start, language))
    return None


def _small_number(text: str, start: int, language: Language) -> tuple[int, int] | None:
    """A number in words with no scale above a hundred, and where it ends."""
    total, room, end = 0, 1000, start
    word = _WORD.match(text, start)
    while word:
        hundred = _HUNDRED.match(text, word.end()) if total < 100 else None
        value = language.numbers.get(word[1].lower(), 1 if hundred and word[1].lower() == "a" else None)
        # English joins only hundreds with "and": "twenty and five" are two numbers.
        if value is None or value >= room or (room < 100 and " and " in word[0]):
            break
        total, end = ((total + value) * 100, hundred.end()) if hundred else (total + value, word.end())
        room = 100 if hundred or value >= 100 else 10 if value >= 20 and value % 10 == 0 else 0
        word = _NEXT_WORD.match(text, end) if total else None
    return (total, end) if end > start else None


def _with_fraction(text: str, whole: int, end: int, language: Language) -> tuple[Decimal, int]:
    if half := _AND_A_HALF.match(text, end):
        return whole + _HALF, half.end()
    decimals = ""
    if point := _POINT.match(text, end):
        at = point.end()
        while len(decimals) < 12 and (group := _small_number(text, at, language)):
            decimals += str(group[0])
            at = end = group[1]
    return Decimal(f"{whole}.{decimals}"), end
