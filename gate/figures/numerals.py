"""Numbers in digits, under either decimal convention."""

from decimal import Decimal

from gate.core.patterns import lazy_re

# Every repeat is bounded, so that a long run of digits costs no more than its length.
NUMERAL = (
    r"(?:[1-9]\d{0,2}(?:(?:,\d\d){0,6}(?:,\d{3}){1,7}(?:\.\d{1,20})?"
    r"|(?:\.\d{3}){1,7}(?:,\d{1,20})?"
    r"|(?:[ ']\d{3}){1,7}(?:[.,]\d{1,20})?)(?!\d)"
    r"|\d{1,24}(?:[.,]\d{1,20})?(?:[eE][+-]?\d{1,2}\b)?|(?<![\w.)])\.\d{1,20})(?!\d)"
)
_AMBIGUOUS = lazy_re(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_MARK = lazy_re(r"\d([.,])\d\d?(?![.,]?\d)")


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
