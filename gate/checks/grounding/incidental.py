"""Tells the numbers of an answer that claim nothing about the data, and so need no source."""

import re

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, LabelKind
from gate.checks.grounding.naming import Naming
from gate.checks.grounding.passages import Passage
from gate.core.patterns import lazy_re
from gate.figures.conclusion import DENIAL
from gate.figures.figure import Unit

FEW = 12  # Up to here, a number that names no metric is more likely "two options" or "5 stars" than data.
_FACTOR = lazy_re(r"(?:[*/×÷x]|\\times|\\div|\b(?:by|por|entre)) ?$")
_CONSTANTS = {2, 3, 4, 5, 12, 52, 100, 365, 1000}
_OUT_OF = lazy_re(r"(?:\d ?/|\bout of|\d sobre) ?$")
_LISTED = lazy_re(r"^ {0,3}(?:[-*•]|\d+[.)]) ", re.M)
# A plain number in an offer, a question or advice: "Shall I pull the top 20?", "Try again in 15 minutes".
_PROPOSES = lazy_re(
    r"\?\W*$|\b(?:suggest|recommend|let me know|if you|i (?:can|could)\b|try again|retry|sugiero|recomiendo|puedo"
    r"|propo(?:se|ngo)|let's|happy to|i'd (?:book|schedule|set|plan)|next steps?|follow[ -]up|consider|conviene|podemos"
    r"|si (?:quieres|deseas?|lo)|intenta\w*|vuelv[ae] a)",
    re.I,
)
_USUAL_SPANS = {14, 15, 24, 28, 30, 31, 48, 52, 60, 72, 90, 180, 365}
_WITHIN = lazy_re(r"(?i)\b(?:the|within|every|covers?|covering|first|full|l[oa]s|cada|primer[oa]s|cubren?) $")
_CLOCK = lazy_re(r"\d:\d\d")
_DATE = lazy_re(r"\d{4}-\d\d-\d\d")


def is_aside(passage: Passage) -> bool:
    """A figure that is denied, a constant in a formula, or the top of a rating's scale."""
    figure, lead = passage.figure, passage.lead[-40:].lower()
    is_constant = figure.unit is not Unit.MONEY and figure.value in _CONSTANTS and _FACTOR.search(lead)
    is_top = figure.unit is Unit.NUMBER and figure.value in (5, 10, 100) and _OUT_OF.search(lead)
    return bool(
        DENIAL.search(lead) or is_top or (is_constant and (figure.unit is Unit.NUMBER or "by" not in lead[-4:]))
    )


def _is_window(passage: Passage) -> bool:
    """A stretch of the calendar: "the 31 days of October", "a 30-day view"."""
    return passage.rest.startswith("-") or _WITHIN.search(passage.lead[-20:]) is not None


def is_incidental(naming: Naming, expected: Fact | None, evidence: FactIndex, answer: str) -> bool:
    """For a figure with no match. `expected` is what the data has under the figure's name."""
    statement = naming.statement
    size = statement.size
    if statement.unit is not Unit.NUMBER:
        return expected is None and (size == 0 or (size == 100 and statement.unit is Unit.PERCENT))
    if statement.symbols.scales or ("ratio" in naming.own.words and not naming.noun):
        return False
    if _PROPOSES.search(f"{statement.passage.lead[-120:]} {statement.passage.rest}"):
        return True
    is_labelled = expected is not None and (not naming.noun or bool(naming.noun & expected.words(LabelKind.METRIC)))
    if expected and is_labelled:
        # A count of some of a list's items can be anything up to its length.
        return expected.is_count and size < expected.digits
    if measure := statement.symbols.measure:
        if measure.dimension == "time" and size in _USUAL_SPANS and _is_window(statement.passage):
            return True
        # The time between two moments.
        moments = _CLOCK if measure.size < 86400 else _DATE
        is_span = measure.dimension == "time" and moments.search(evidence.text) is not None
        return is_span or (size in evidence.numbers and not any(fact.symbols.measure for fact in evidence.facts))
    if size in evidence.numbers:
        return True
    counts = (fact.digits for fact in evidence.facts if fact.is_count and naming.noun)
    return size.is_integer() and (
        size <= FEW or size == len(_LISTED.findall(answer)) or size <= max(counts, default=0) <= 100
    )
