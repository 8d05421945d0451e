"""Puts a number together with its sign and with the marks beside it: a currency, a percent sign, a scale letter."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

import regex

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.currencies import find_currency, is_code
from gate.figures.figure import Currency, Figure, Unit
from gate.figures.language import SCALE_LETTERS, Language
from gate.figures.numbers import ONE, Quantity, is_ambiguous, parse_numeral, read_quantity, read_scale

_CENT = Decimal("0.01")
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

# Each of these is matched backwards from a figure's start.
_MINUS = lazy_regex(r"(?ri)(?<![\w%)\-–])[-–]|(?<=[=≈] )[-–] |\b(?:minus|negative) ")
_AFTER_OPERAND = lazy_regex(r"(?r)[\d%)] ?")
_BRACKET = lazy_regex(r"(?r)\( ?")
# In running text brackets hold an aside: "sales ($5M) rose". They mean a loss where a value is due.
_VALUE_IS_DUE = lazy_regex(r"(?ri)(?:^|[\n|:=]|\b(?:is|was|were|are|of|to|at|from|and|es|fue|fueron|de|a|y)) {0,40}")
_HEDGE = lazy_regex(
    r"(?ri)(?:[~≈]|\b(?:about|around|roughly|nearly|almost|approx\.?|approximately|aproximadamente|unos|unas|casi"
    r"|cerca de|alrededor de)) ?"
)
_DETERMINER = lazy_regex(r"(?ri)\b(?:no|the|this|that|which|each|any|cada) ")
_CLOSE = lazy_re(r" ?\)")
_JOIN = lazy_re(r" (?:and |con |y )?", re.I)
_NUMBER_FOLLOWS = lazy_re(r" ?\d")
_WORD_FOLLOWS = lazy_re(r" ?[\w%]")
_PLAIN_UNIT = lazy_re(r"(?:[kmc]?[gm]|[KMGT]i?B|ms|s|h|hrs?|min|x|lbs?|ml|kWh)\b")


@dataclass(frozen=True, slots=True)
class _Mark:
    """`edge` is its far end, seen from the number."""

    edge: int
    unit: Unit = Unit.MONEY
    money: Currency | None = None
    scale: Decimal = ONE
    sign: str = ""  # What stands between a currency and its number: $-5, $(5).


def read_amount(text: str, start: int, floor: int, language: Language) -> Figure | None:
    """The figure whose number starts at `start`. The text before `floor` belongs to another."""
    quantity = read_quantity(text, start, language)
    if quantity is None:
        return None
    is_small = quantity.scale == 1 and quantity.digits <= 100 and not set(quantity.numeral) & set(".,")
    before = _mark_before(text, start, floor, is_small) if quantity.numeral else None
    figure = _marked(text, start, quantity, before, is_small, language)
    if figure.unit is Unit.NUMBER and not _stands_alone(text, figure, quantity):
        return None
    if figure.money and figure.scale == 1:
        figure = _with_cents(text, _regrouped(figure, quantity, language), language)
    figure = _signed(text, figure, floor, before, language)
    is_hedged = _HEDGE.match(text, floor, figure.start) is not None
    return replace(figure, precision=_last_place(figure.digits, is_hedged) * figure.scale)


def _marked(
    text: str, start: int, number: Quantity, before: _Mark | None, is_small: bool, language: Language
) -> Figure:
    scale, end = number.scale, number.end
    if before and before.sign == "(" and (close := _CLOSE.match(text, end)):
        end = close.end()
    if scale == 1:
        scale, end = read_scale(text, end, language)
    if scale == 1 and number.numeral:
        scale, end = _scale_letter(text, end, is_money=before is not None)
    figure = Figure("", start, end, number.digits, scale, ONE, Unit.NUMBER)
    if before:
        figure = replace(_with_mark(figure, before), start=before.edge)
    after = _mark_after(text, end, is_small and scale == 1, scale > 1)
    if before and after and _NUMBER_FOLLOWS.match(text, after.edge) and text[after.edge - 1].isupper():
        return figure  # In "USD 5 EUR 6" the second code is the next number's.
    if not after and figure.money:
        after = _code_after(text, end)
    return _with_late_scale(text, replace(_with_mark(figure, after), end=after.edge), language) if after else figure


def _with_late_scale(text: str, figure: Figure, language: Language) -> Figure:
    """Reads a scale that follows the currency: 5 USD million."""
    if not figure.money or figure.scale != 1:
        return figure
    scale, end = read_scale(text, figure.end, language)
    if scale == 1:
        scale, end = _scale_letter(text, end, is_money=True)
    return replace(figure, scale=scale, end=end)


def _with_mark(figure: Figure, mark: _Mark) -> Figure:
    """The narrower currency wins, so "US$5 dollars" stays American."""
    is_vaguer = figure.money and mark.money and figure.money.codes < mark.money.codes
    return replace(
        figure, unit=mark.unit, money=figure.money if is_vaguer else mark.money, scale=figure.scale * mark.scale
    )


def _stands_alone(text: str, figure: Figure, quantity: Quantity) -> bool:
    """False for a number with no unit that is part of an id, or is an article or a pronoun: "un", "no one"."""
    if not quantity.numeral:
        is_one = text[figure.start : figure.end].lower() in ("one", "uno")
        return figure.amount != 1 or (is_one and not _DETERMINER.match(text, 0, figure.start))
    is_glued_before = text[max(figure.start - 1, 0) : figure.start].isalnum()
    is_glued_after = text[figure.end : figure.end + 1].isalnum() and not _PLAIN_UNIT.match(text, figure.end)
    is_padded = quantity.numeral.isdigit() and len(quantity.numeral) > 1 and quantity.numeral[0] == "0"
    return not (is_glued_before or is_glued_after or is_padded)


def _regrouped(figure: Figure, quantity: Quantity, language: Language) -> Figure:
    """Much of Latin America writes $1,234 for over a thousand, and a price seldom has three decimals."""
    if not language.is_english and figure.currency != "EUR" and is_ambiguous(quantity.numeral):
        return replace(figure, digits=parse_numeral(quantity.numeral, ""))
    return figure


def _with_cents(text: str, figure: Figure, language: Language) -> Figure:
    """Reads on through "3 dollars and 50 cents" and "tres euros con cincuenta"."""
    join = _JOIN.match(text, figure.end) if figure.digits == int(figure.digits) else None
    cents = read_quantity(text, join.end(), language) if join else None
    if not join or not cents or cents.scale != 1 or cents.digits >= 100:
        return figure
    mark = _mark_after(text, cents.end, True, False)
    if mark and mark.money and mark.scale == _CENT:
        return replace(figure, digits=figure.digits + cents.digits * _CENT, end=mark.edge)
    is_spoken = text[figure.end - 1].isalpha() and (not cents.numeral or join[0] == " con ")
    if is_spoken and not mark and not _WORD_FOLLOWS.match(text, cents.end):
        return replace(figure, digits=figure.digits + cents.digits * _CENT, end=cents.end)
    return figure


def _signed(text: str, figure: Figure, floor: int, before: _Mark | None, language: Language) -> Figure:
    negative = replace(figure, digits=-figure.digits)
    if before and before.sign in ("-", "("):
        return negative if before.sign == "-" or ")" in text[figure.start : figure.end + 1] else figure
    if minus := _MINUS.match(text, floor, figure.start):
        is_subtraction = _AFTER_OPERAND.match(text, 0, minus.start()) and minus[0][0].isalpha()
        return figure if is_subtraction else replace(negative, start=minus.start())
    return _bracketed_loss(text, negative, floor, language) or figure


def _bracketed_loss(text: str, figure: Figure, floor: int, language: Language) -> Figure | None:
    """The figure with its brackets and what follows them, if they mean a loss: "(5) million"."""
    bracket, close = _BRACKET.match(text, floor, figure.start), _CLOSE.match(text, figure.end)
    if not bracket or not close:
        return None
    scale, end = read_scale(text, close.end(), language)
    loss = replace(figure, start=bracket.start(), end=end, scale=figure.scale * scale)
    if figure.unit is Unit.NUMBER and (mark := _mark_after(text, end, True, scale > 1)):
        return replace(_with_mark(loss, mark), end=mark.edge)
    is_ledger_style = figure.unit is Unit.NUMBER and "," in text[figure.start : figure.end]
    return loss if scale > 1 or is_ledger_style or _VALUE_IS_DUE.match(text, 0, bracket.start()) else None


def _last_place(digits: Decimal, is_hedged: bool) -> Decimal:
    """After "about", the zeros that end a whole number only hold places."""
    place = ONE.scaleb(int(digits.as_tuple().exponent))
    return ONE.scaleb(int(digits.normalize().as_tuple().exponent)) if is_hedged and place == 1 else place


def _mark_before(text: str, start: int, floor: int, is_small: bool) -> _Mark | None:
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
    return _Mark(edge, money=money, scale=scale, sign=found["sign"]) if money else None


def _mark_after(text: str, end: int, is_small: bool, is_scaled: bool) -> _Mark | None:
    if percent := _PERCENT.match(text, end):
        return _Mark(percent.end(), Unit.PERCENT, scale=_CENT if percent["basis"] else ONE)
    if cents := _CENTS.match(text, end):
        return _cents(text, cents)
    if millions := _MEXICAN_MILLIONS.match(text, end):
        money = find_currency({"p": "pesos", "d": "dollar", "e": "eur"}[millions[1].lower()])
        return _Mark(millions.end(), money=money, scale=SCALE_LETTERS["m"])
    if symbol := _SYMBOL_AFTER.match(text, end):
        money, scale = _named(symbol[1], is_small)
        if money:
            return _Mark(symbol.end(), money=money, scale=scale)
    return _name_after(text, end, is_small, is_scaled)


def _code_after(text: str, end: int) -> _Mark | None:
    """The code that says which dollar is meant: $5 (CAD), $5 in MXN."""
    code = _CODE_AFTER.match(text, end)
    money = _named(code[2], is_small=False)[0] if code else None
    return _Mark(code.end(), money=money) if code and money else None


def _scale_letter(text: str, end: int, is_money: bool) -> tuple[Decimal, int]:
    """Away from money, 5m is a length and 5 B a seat."""
    if letter := _LETTER.match(text, end):
        gap, spelling = letter.groups()
        if is_money or spelling in ("M", "MM", "k") or (not gap and spelling in ("K", "B")):
            return SCALE_LETTERS[spelling.lower()], letter.end()
        if (after := _mark_after(text, letter.end(), False, True)) and after.money:
            return SCALE_LETTERS[spelling.lower()], letter.end()
    return ONE, end


def _dollar(text: str, found: regex.Match[str], floor: int) -> _Mark:
    edge = found.start("mark")
    if prefix := _DOLLAR_PREFIX.match(text, floor, edge):
        letters = prefix["letters"]
        # "cost us $5" and "a $5 fee" name no country; "US $5" does, and so does "us $ 5", which is spaced throughout.
        is_spaced = letters.lower() in ("us", "c") and text[edge + 1] == " "
        is_meant = not prefix["gap"] or is_spaced or "." in letters or (letters.isupper() and len(letters) > 1)
        money = find_currency(f"{letters}$")
        if money and is_meant:
            return _Mark(prefix.start(), money=money, sign=found["sign"])
    return _Mark(edge, money=find_currency("$"), sign=found["sign"])


def _cents(text: str, cents: re.Match[str]) -> _Mark:
    if (whole := _name_after(text, cents.end(), True, False)) and whole.scale == 1:
        return _Mark(whole.edge, money=whole.money, scale=_CENT)
    dollar = find_currency("$")
    codes = (dollar.codes if dollar else frozenset()) | {"EUR"}
    return _Mark(cents.end(), money=find_currency("gbp") if cents["pence"] else Currency("cent", codes), scale=_CENT)


def _name_after(text: str, end: int, is_small: bool, is_scaled: bool) -> _Mark | None:
    found = _WORDS_AFTER.match(text, end)
    words = found[1].split() if found else []
    while found and words:
        name = " ".join(words)
        money, scale = _named(name, is_small)
        edge = found.start(1) + len(name)
        is_weight = name.lower().rstrip("s") in ("pound", "libra") and not is_scaled and _WEIGHT.match(text, edge)
        if money and not is_weight:
            return _Mark(edge, money=money, scale=scale)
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
