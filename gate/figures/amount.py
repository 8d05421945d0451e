"""Puts a number together with its marks and its sign."""

import re
from dataclasses import replace
from decimal import Decimal

from gate.core.patterns import lazy_re, lazy_regex
from gate.figures.figure import Figure, Unit
from gate.figures.language import Language
from gate.figures.marks import CENT, Mark, code_after, mark_after, mark_before, scale_letter
from gate.figures.numerals import is_ambiguous, parse_numeral
from gate.figures.quantity import ONE, Quantity, read_quantity, read_scale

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


def read_amount(text: str, start: int, floor: int, language: Language) -> Figure | None:
    """The figure whose number starts at `start`. The text before `floor` belongs to another."""
    quantity = read_quantity(text, start, language)
    if quantity is None:
        return None
    is_small = quantity.scale == 1 and quantity.digits <= 100 and not set(quantity.numeral) & set(".,")
    before = mark_before(text, start, floor, is_small) if quantity.numeral else None
    figure = _marked(text, start, quantity, before, is_small, language)
    if figure.unit is Unit.NUMBER and not _stands_alone(text, figure, quantity):
        return None
    if figure.money and figure.scale == 1:
        figure = _with_cents(text, _regrouped(figure, quantity, language), language)
    figure = _signed(text, figure, floor, before, language)
    is_hedged = _HEDGE.match(text, floor, figure.start) is not None
    return replace(figure, precision=_last_place(figure.digits, is_hedged) * figure.scale)


def _marked(text: str, start: int, number: Quantity, before: Mark | None, is_small: bool, language: Language) -> Figure:
    scale, end = number.scale, number.end
    if before and before.sign == "(" and (close := _CLOSE.match(text, end)):
        end = close.end()
    if scale == 1:
        scale, end = read_scale(text, end, language)
    if scale == 1 and number.numeral:
        scale, end = scale_letter(text, end, is_money=before is not None)
    figure = Figure("", start, end, number.digits, scale, ONE, Unit.NUMBER)
    if before:
        figure = replace(_with_mark(figure, before), start=before.edge)
    after = mark_after(text, end, is_small and scale == 1, scale > 1)
    if before and after and _NUMBER_FOLLOWS.match(text, after.edge) and text[after.edge - 1].isupper():
        return figure  # In "USD 5 EUR 6" the second code is the next number's.
    if not after and figure.money:
        after = code_after(text, end)
    return _with_late_scale(text, replace(_with_mark(figure, after), end=after.edge), language) if after else figure


def _with_late_scale(text: str, figure: Figure, language: Language) -> Figure:
    """Reads a scale that follows the currency: 5 USD million."""
    if not figure.money or figure.scale != 1:
        return figure
    scale, end = read_scale(text, figure.end, language)
    if scale == 1:
        scale, end = scale_letter(text, end, is_money=True)
    return replace(figure, scale=scale, end=end)


def _with_mark(figure: Figure, mark: Mark) -> Figure:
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
    mark = mark_after(text, cents.end, True, False)
    if mark and mark.money and mark.scale == CENT:
        return replace(figure, digits=figure.digits + cents.digits * CENT, end=mark.edge)
    is_spoken = text[figure.end - 1].isalpha() and (not cents.numeral or join[0] == " con ")
    if is_spoken and not mark and not _WORD_FOLLOWS.match(text, cents.end):
        return replace(figure, digits=figure.digits + cents.digits * CENT, end=cents.end)
    return figure


def _signed(text: str, figure: Figure, floor: int, before: Mark | None, language: Language) -> Figure:
    negative = replace(figure, digits=-figure.digits)
    if before and before.sign in ("-", "("):
        return negative if before.sign == "-" or ")" in text[figure.start : figure.end + 1] else figure
    if minus := _MINUS.match(text, floor, figure.start):
        is_subtraction = _AFTER_OPERAND.match(text, 0, minus.start()) and minus[0][0].isalpha()
        return figure if is_subtraction else replace(negative, start=minus.start())
    bracket, close = _BRACKET.match(text, floor, figure.start), _CLOSE.match(text, figure.end)
    if not bracket or not close:
        return figure
    scale, end = read_scale(text, close.end(), language)
    negative = replace(negative, start=bracket.start(), end=end, scale=figure.scale * scale)
    if figure.unit is Unit.NUMBER and (mark := mark_after(text, end, True, scale > 1)):
        return replace(_with_mark(negative, mark), end=mark.edge)
    is_ledger_style = figure.unit is Unit.NUMBER and "," in text[figure.start : figure.end]
    return negative if scale > 1 or is_ledger_style or _VALUE_IS_DUE.match(text, 0, bracket.start()) else figure


def _last_place(digits: Decimal, is_hedged: bool) -> Decimal:
    """After "about", the zeros that end a whole number only hold places."""
    place = ONE.scaleb(int(digits.as_tuple().exponent))
    return ONE.scaleb(int(digits.normalize().as_tuple().exponent)) if is_hedged and place == 1 else place
