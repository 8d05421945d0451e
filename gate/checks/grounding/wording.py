"""Turns of phrase in which a metric stands near a figure and is not its name."""

from gate.checks.grounding.passages import Passage
from gate.core.patterns import lazy_re

# A plan that the figure is held against, and that does not name it: "over budget at $5M".
_AGAINST_PLAN = lazy_re(
    r"(?i)\b(?:over|under|above|below|within|on|off|beat|missed|exceeded|past|(?:encima|debajo|dentro) del?)"
    r" (?:(?:the|its|their|your|su) )?(budget|target|quota|goal|forecast|presupuesto|objetivo)\b(?! (?:of|de)\b|:| $)"
)
# What an amount is given with or without: "before tax it is $90".
_ADJUSTED_FOR = lazy_re(
    r"(?i)\b(?:before|after|pre|ex|excl\.?|incl\.?|net of|without|with|antes de|despues de|sin|con)[ -]"
    r"(tax(?:es)?|vat|iva|impuestos|discounts?|descuentos?|refunds|devoluciones|fees|shipping)\b"
    r"(?! (?:of|de|at)\b|:| $)"
)
_NEW_CLAUSE = lazy_re(r"[,;] (?:(?:yet|but|and|while|though|although|pero|aunque|y) )?$")
_VERB = lazy_re(r" (?:is|are|was|were|has|have|remains?|estan?|siguen?|quedan?)\b")


def yardstick(passage: Passage) -> str | None:
    """The metric that the figure is held against or adjusted for."""
    found = _AGAINST_PLAN.search(passage.lead) or _ADJUSTED_FOR.search(passage.before)
    found = found or _ADJUSTED_FOR.search(passage.after.rstrip())
    return found[1] if found else None


def is_subject(passage: Passage) -> bool:
    """Whether the figure opens a clause of its own."""
    return bool(_VERB.match(passage.rest) and _NEW_CLAUSE.search(passage.lead[-14:]))
