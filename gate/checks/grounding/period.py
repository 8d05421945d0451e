"""Tells when a quarter's amount or change is given as a month's or a year's, or the other way round."""

import re
from collections.abc import Sequence

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.passages import Passage
from gate.checks.grounding.periods import period, split_periods
from gate.checks.grounding.statement import Statement
from gate.core.patterns import lazy_re

# These build up over a period. A balance at a quarter's end is also the balance of its last month.
_FLOWS = frozenset({"revenue", "profit", "cost", "ebitda", "booking", "refund", "gmv", "capex"})
_WHOLE_YEAR = lazy_re(
    r"\b(?:(?:full|whole|entire)[ -]year|year[ -]to[ -]date|ytd|all of 20\d\d|todo el ano|ano completo|va de ano)\b",
    re.I,
)
_COMPARED = lazy_re(
    r"(?: \w+)? (?:on|from|since|over|than|vs\.?|versus|compared \w+|(?:con )?respecto|frente|desde|sobre|que)"
    r" ((?:(?! and | y )[^,;.$€£%]){1,30})",
    re.I,
)
_OF_A_LENGTH = lazy_re(
    r"\b(annual|yearly|quarterly|monthly) (?:net |gross |total )?(?:revenue|sales|profit|income|costs|bookings|spend)"
    r"|(?:ingresos|ventas|facturacion|beneficios?|gastos) (anual|trimestral|mensual)",
    re.I,
)
_FOR_A_YEAR = lazy_re(r"(?i)\b(?:for|in|en|de) (?:fiscal (?:year )?|FY ?|el (?:ano|ejercicio) )?20\d\d\b(?! so far)")
_A_PART = lazy_re(
    r"(?i)period|\b(?:only|solo|best|worst|peak\w*|high\w*|low\w*|latest|start\w*|open\w*|mejor|peor|maxim\w+)\b"
)
_MOST_SEARCHED = 4000
_SEQUENTIAL = lazy_re(r"(?i)\bse[qc]uen[tc]ial")
_LENGTHS = {"a": "year", "y": "year", "q": "quarter", "t": "quarter", "m": "month"}
_SPOKEN_OF = {
    "quarter": lazy_re(r"quarter|trimestr|\b[qt][1-4]|three months|through|\bend|cierre|as of|\bby\b|hasta", re.I),
    "year": lazy_re(r"year|annual|\bano\b|anual|ejercicio|\bfy|fiscal|twelve|through|\bend|cierre|as of|hasta", re.I),
    "month": lazy_re(r"month|\bmes\b|mensual", re.I),
}


def other_basis(statement: Statement, fact: Fact) -> Label | None:
    """The basis that "up 4% on Q3 2025" implies, if the fact has another."""
    basis = fact.words(LabelKind.PERIOD, "basis")
    if basis == {"basis yearly"} and _SEQUENTIAL.search(statement.passage.clause):
        return period("basis", "the period before")
    compared = _COMPARED.match(statement.passage.rest) if basis else None
    if not compared:
        return None
    said = {label.facet: label.words for label in split_periods(compared[1])[0]}
    is_same = {facet: words == own for facet, words in said.items() if (own := fact.words(LabelKind.PERIOD, facet))}
    for facet, implied in (("month", "monthly"), ("quarter", "quarterly")):
        if is_same.get(facet) and is_same.get("year") is False and "basis yearly" not in basis:
            return period("basis", "yearly")
        if is_same.get(facet) is False and is_same.get("year", True) and basis == {"basis yearly"}:
            return period("basis", implied)
    return None


def other_grain(statement: Statement, named: Sequence[Label], fact: Fact, evidence: FactIndex) -> Label | None:
    """The period that the figure's clause names, if it is of another length than the fact's."""
    has = {label.facet for label in fact.labels if label.kind is LabelKind.PERIOD}
    if not has or has & {"day", "week", "basis", "half"} or fact.words(LabelKind.METRIC).isdisjoint(_FLOWS):
        return None
    passage, grain = statement.passage, next(filter(has.__contains__, ("month", "quarter", "year")))
    said = [label for label in named if label.kind is LabelKind.PERIOD]
    facets = [label.facet for label in said]
    sentence = f"{passage.lead} {passage.rest}"
    if adjective := _OF_A_LENGTH.search(passage.before):
        length = _LENGTHS[(adjective[1] or adjective[2]).lower()[0]]
        if length != grain and grain != "year" and not _SPOKEN_OF[grain].search(sentence):
            return period("basis", f"a {length}")
    if grain in facets and grain != "year":
        return None
    if grain != "year" and _SPOKEN_OF[grain].search(sentence):
        return None
    if grain != "year" and _WHOLE_YEAR.search(passage.clause) and not _WHOLE_YEAR.search(evidence.text):
        return period("basis", "the whole year")
    if grain != "year" and (longer := _longer(said, passage, grain)):
        return longer
    is_month = facets.count("month") == 1 and "day" not in facets
    if is_month and (grain == "quarter" or (grain == "year" and _is_yearly(fact, sentence, evidence))):
        return said[facets.index("month")]
    if grain == "quarter":
        return None
    if "quarter" not in facets or re.search(r"quarter|trimestr|\b[qt][1-4]|three months", evidence.text):
        return None
    return said[facets.index("quarter")]


def _is_yearly(fact: Fact, sentence: str, evidence: FactIndex) -> bool:
    """A record with only a year may still be of the month that the question or the call names."""
    if fact.is_prose or _SPOKEN_OF["year"].search(sentence):
        return False
    return not any(label.facet == "month" for label in split_periods(evidence.text[:_MOST_SEARCHED])[0])


def _longer(said: list[Label], passage: Passage, grain: str) -> Label | None:
    """The half or the year that the clause names, where nothing around it speaks of a part of that."""
    around = " ".join((passage.lead, passage.rest, *passage.outer[1:]))
    periods = split_periods(around)[0]
    facets = [label.facet for label in periods]
    if {"quarter", "month", "week"}.intersection(facets) or _SPOKEN_OF[grain].search(around) or _A_PART.search(around):
        return None
    if half := next((label for label in said if label.facet == "half"), None):
        return half
    is_whole = facets == ["year"] and not passage.is_apart and _FOR_A_YEAR.search(passage.clause)
    return period("basis", "the whole year") if is_whole else None
