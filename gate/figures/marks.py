"""Reads what stands on either side of a number: a currency, a percent sign, a scale letter."""

import re
from dataclasses import dataclass
from decimal import Decimal

import regex

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.currencies import find_currency, is_code
from gate.figures.figure import Currency, Unit
from gate.figures.language import SCALE_LETTERS
from gate.figures.quantity import ONE

CENT = Decimal("0.01")
# Codes and names that are also ordinary words or brands: ALL 5 tests, 3 won the prize.
_EVERYDAY = lazy_re(
    r"ALL|TOP|TRY|CUP|PEN|MAD|SOS|BOB|GEL|COP|PHP|AMD|MOP|BAM|SDG|STD|ESP|DEM|ATS|ROL|SIT|CVE|ISK|won|rand|sol|soles|som"
)
_NEVER_MONEY = lazy_re(
    r"real|reales|marks?|marcos?|gold|oro|nuev[oa]s?|soberanos?|digital|colon|sum|drams?|leones?"
    r"|leon|leonas?|lei|tala|cordoba|super|antiguos?|bats?|sums|lats|riel(?:es)?|corona"
)
_ANY_CASE_CODES = lazy_re(r"usd|eur|gbp|mxn|jpy|cny|inr|chf|aud|brl|clp|btc", re.I)
_BEFORE = lazy_regex(
    r"(?r)(?:(?<![\w$])(?P<mark>U\$[SD]|S/\.?|Rs\.?|kr\.?|[A-Za-z]{3,4})|(?P<mark>\p{Sc})) {0,3}(?P<sign>[-+(]?)"
)
_DOLLAR_PREFIX = lazy_regex(r"(?r)(?<![\w.'])(?P<letters>[Uu]\.[Ss]\.?|[A-Za-z]{1,3})(?P<gap> ?)")
_SYMBOL_AFTER = lazy_regex(r" {0,3}(U\$[SD]|[A-Z]{0,3}\p{Sc}|[元円])(?![\d(]|(?<= .) ?\.?\d(?![\d.,]{0,24} ?\1))")
_WORDS_AFTER = lazy_re(r"(?:-| {0,3}(?:de |of )?)((?:u\.s\.|[^\W\d]{1,20})(?: [^\W\d]{1,20}){0,3})(?!\w)", re.I)
_CODE_AFTER = lazy_re(r" ?(?:(\()|in |en )?([A-Z]{3})\b(?(1)\))")
_PERCENT = lazy_re(
    r"(?: {0,3}|-)(?:%|(?:per ?cent|pct|por ?ciento|percentage points?|puntos? porcentual(?:es)?|pp"
    r"|(?P<basis>basis points?|bps|puntos basicos))\b)",
    re.I,
)
_CENTS = lazy_re(r"(?: {0,3}|-)(?:¢|(?:cents?|centavos?|centimos?|(?P<pence>pence|peniques))\b)", re.I)
_LETTER = lazy_re(rf"( ?)({'|'.join(SCALE_LETTERS)})(?![\w&']|-[a-z]{{5}})", re.I)
_MEXICAN_MILLIONS = lazy_re(r" ?md([pde])\b", re.I)
_WEIGHT = lazy_re(r" (?:of|de) (?!revenue|sales|ingresos|ventas)", re.I)


@dataclass(frozen=True, slots=True)
class Mark:
    """`edge` is its far end, seen from the number."""

    edge: int
    unit: Unit = Unit.MONEY
    money: Currency | None = None
    scale: Decimal = ONE
    sign: str = ""  # What stands between a currency and its number: $-5, $(5).


def mark_before(text: str, start: int, floor: int, is_small: bool) -> Mark | None:
    """Reads no further back than `floor`. An ordinary word is no currency beside a small whole number."""
    found = _BEFORE.match(text, floor, start)
    if not found:
        return None
    spelling, edge = found["mark"], found.start("mark")
    if spelling == "$":
        return _dollar(text, found, floor)
    if spelling.isalpha() and len(spelling) > 2:
        if found["sign"] == "-" and found.end("mark") == found.start("sign"):
            return None  # CVE-2024 is an id.
        if not (is_code(spelling[-3:].upper()) or is_code(spelling) or spelling == "RMB"):
            return None
    money, scale = _named(spelling, is_small)
    return Mark(edge, money=money, scale=scale, sign=found["sign"]) if money else None


def mark_after(text: str, end: int, is_small: bool, is_scaled: bool) -> Mark | None:
    if percent := _PERCENT.match(text, end):
        return Mark(percent.end(), Unit.PERCENT, scale=CENT if percent["basis"] else ONE)
    if cents := _CENTS.match(text, end):
        return _cents(text, cents)
    if millions := _MEXICAN_MILLIONS.match(text, end):
        money = find_currency({"p": "pesos", "d": "dollar", "e": "eur"}[millions[1].lower()])
        return Mark(millions.end(), money=money, scale=SCALE_LETTERS["m"])
    if symbol := _SYMBOL_AFTER.match(text, end):
        money, scale = _named(symbol[1], is_small)
        if money:
            return Mark(symbol.end(), money=money, scale=scale)
    return _name_after(text, end, is_small, is_scaled)


def code_after(text: str, end: int) -> Mark | None:
    """The code that says which dollar is meant: $5 (CAD), $5 in MXN."""
    code = _CODE_AFTER.match(text, end)
    money = _named(code[2], is_small=False)[0] if code else None
    return Mark(code.end(), money=money) if code and money else None


def scale_letter(text: str, end: int, is_money: bool) -> tuple[Decimal, int]:
    """Away from money, 5m is a length and 5 B a seat."""
    if letter := _LETTER.match(text, end):
        gap, spelling = letter.groups()
        if is_money or spelling in ("M", "MM", "k") or (not gap and spelling in ("K", "B")):
            return SCALE_LETTERS[spelling.lower()], letter.end()
        if (after := mark_after(text, letter.end(), False, True)) and after.money:
            return SCALE_LETTERS[spelling.lower()], letter.end()
    return ONE, end


def _dollar(text: str, found: regex.Match[str], floor: int) -> Mark:
    edge = found.start("mark")
    if prefix := _DOLLAR_PREFIX.match(text, floor, edge):
        letters = prefix["letters"]
        # "cost us $5" and "a $5 fee" name no country; "US $5" does, and so does "us $ 5", which is spaced throughout.
        is_spaced = letters.lower() in ("us", "c") and text[edge + 1] == " "
        is_meant = not prefix["gap"] or is_spaced or "." in letters or (letters.isupper() and len(letters) > 1)
        money = find_currency(f"{letters}$")
        if money and is_meant:
            return Mark(prefix.start(), money=money, sign=found["sign"])
    return Mark(edge, money=find_currency("$"), sign=found["sign"])


def _cents(text: str, cents: re.Match[str]) -> Mark:
    if (whole := _name_after(text, cents.end(), True, False)) and whole.scale == 1:
        return Mark(whole.edge, money=whole.money, scale=CENT)
    dollar = find_currency("$")
    codes = (dollar.codes if dollar else frozenset()) | {"EUR"}
    return Mark(cents.end(), money=find_currency("gbp") if cents["pence"] else Currency("cent", codes), scale=CENT)


def _name_after(text: str, end: int, is_small: bool, is_scaled: bool) -> Mark | None:
    found = _WORDS_AFTER.match(text, end)
    words = found[1].split() if found else []
    while found and words:
        name = " ".join(words)
        money, scale = _named(name, is_small)
        edge = found.start(1) + len(name)
        is_weight = name.lower().rstrip("s") in ("pound", "libra") and not is_scaled and _WEIGHT.match(text, edge)
        if money and not is_weight:
            return Mark(edge, money=money, scale=scale)
        words.pop()
    return None


def _named(spelling: str, is_small: bool) -> tuple[Currency | None, Decimal]:
    """The currency, and the scale that a letter before it gives: MUSD, k€."""
    if _NEVER_MONEY.fullmatch(spelling.lower()) or (is_small and _EVERYDAY.fullmatch(spelling)):
        return None, ONE
    is_lower_code = is_code(spelling.upper()) and not spelling.isupper()
    if is_lower_code and not _ANY_CASE_CODES.fullmatch(spelling):
        return None, ONE
    if money := find_currency(spelling):
        return money, ONE
    letter, rest = spelling[0], spelling[1:]
    if letter in "kKMB" and (len(rest) == 1 or is_code(rest)) and not _EVERYDAY.fullmatch(rest):
        return find_currency(rest), SCALE_LETTERS[letter.lower()]
    return None, ONE
