"""One period's figure is given as another's, a quarter's as a month's, or a year-on-year change as month-on-month."""

import re
from collections.abc import Sequence

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.naming import MOST_RIVALS, Conflict, Naming
from gate.checks.grounding.words.labels import Label, LabelKind, of_kind, period, period_parts, split_periods
from gate.checks.grounding.words.passages import Passage
from gate.core.patterns import lazy_re

_LONGEST_SEARCHED = 4000
_ENDED = lazy_re(r"(?i)years? end(?:ed|ing)|(?:terminado|finalizado|cerrado) el")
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
_SEQUENTIAL = lazy_re(r"(?i)\bse[qc]uen[tc]ial")
_LENGTHS = {"a": "year", "y": "year", "q": "quarter", "t": "quarter", "m": "month"}
_SPOKEN_OF = {
    "quarter": lazy_re(r"quarter|trimestr|\b[qt][1-4]|three months|through|\bend|cierre|as of|\bby\b|hasta", re.I),
    "year": lazy_re(r"year|annual|\bano\b|anual|ejercicio|\bfy|fiscal|twelve|through|\bend|cierre|as of|hasta", re.I),
    "month": lazy_re(r"month|\bmes\b|mensual", re.I),
}

# Periods that are named only by their distance: "a year earlier", "the latest month".
_UNITS = {"year": "year|ano|ejercicio", "quarter": "quarter|trimestre", "month": "month|mes", "week": "week|semana"}
_EARLIER = {
    unit: lazy_re(
        rf"(?i)\b(?:(?:last|prior|previous|preceding)[ -](?:{words})|(?:{words})[ -](?:ago|earlier|before|antes"
        rf"|anterior|pasad[oa]|previ[oa])|hace una? (?:{words}))\b"
    )
    for unit, words in _UNITS.items()
}
_THIS = {unit: lazy_re(rf"(?i)\b(?:this|current|est[ea]) (?:fiscal )?(?:{words})\b") for unit, words in _UNITS.items()}
_LATEST = lazy_re(r"(?i)\b(?:latest|most recent|currently|right now|mas reciente|actualmente)\b")
_LOOKS_BACK = lazy_re(
    r"(?i)\b(?:last|prior|previous\w*|ago|earlier|before|start\w*|beg[aiu]n\w*|peak\w*"
    r"|\w+est(?<!latest)|from|after|had been"
    r"|antes|anterior\w*|pasad[oa]|hace|inici\w+|empez\w+|desde|tras|maxim[oa]|minim[oa]|mejor|peor)\b"
)


def other_period(naming: Naming, label: Label, fact: Fact) -> Conflict | None:
    """For a period that the answer names and the fact does not have."""
    if label.facet == "basis" and any(
        f"basis {it}" in label.words for it in fact.words(LabelKind.ENTITY) | fact.nearby
    ):
        return None
    rival, is_in_clause = naming.rival(label, fact), label in naming.own.labels
    if fact.words(LabelKind.PERIOD, label.facet):
        is_doubtful = _is_event(label, fact) or (fact.is_prose and not is_in_clause)
        is_wrong = rival or not is_doubtful or label.facet == "basis"
    else:
        # The fact is of a month or a year, and the quarter has a value of its own.
        is_dated_record = bool(fact.words(LabelKind.PERIOD)) and not fact.is_prose
        is_wrong = rival is not None and label.facet == "quarter" and is_in_clause and is_dated_record
    return Conflict(LabelKind.PERIOD, label, rival) if is_wrong else None


def _is_event(label: Label, fact: Fact) -> bool:
    """The date of an event is seldom the only one that can be said of it: March's rent is paid in April."""
    is_year_end = label.facet == "year" and any(map(_ENDED.search, fact.place))
    return bool(fact.words(LabelKind.PERIOD, "day")) and not is_year_end


def other_basis(naming: Naming, fact: Fact) -> Conflict | None:
    """The answer implies a basis, as "up 4% on Q3 2025" does, and the fact has another."""
    basis = fact.words(LabelKind.PERIOD, "basis")
    if basis == {"basis yearly"} and _SEQUENTIAL.search(naming.passage.clause):
        return _given_as("the period before")
    compared = _COMPARED.match(naming.passage.rest) if basis else None
    if not compared:
        return None
    is_same = _same_parts(split_periods(compared[1])[0], fact)
    for facet, implied in (("month", "monthly"), ("quarter", "quarterly")):
        if is_same.get(facet) and is_same.get("year") is False and "basis yearly" not in basis:
            return _given_as("yearly")
        if is_same.get(facet) is False and is_same.get("year", True) and basis == {"basis yearly"}:
            return _given_as(implied)
    return None


def _same_parts(said: Sequence[Label], fact: Fact) -> dict[str, bool]:
    """For each part of a date that both have, whether they agree on it."""
    return {label.facet: label.words == own for label in said if (own := fact.words(LabelKind.PERIOD, label.facet))}


def other_length(naming: Naming, fact: Fact) -> Conflict | None:
    """The figure's clause names a period of another length than the fact's."""
    has = {label.facet for label in of_kind(fact.labels, LabelKind.PERIOD)}
    if not has or has & {"day", "week", "basis", "half"} or fact.words(LabelKind.METRIC).isdisjoint(_FLOWS):
        return None
    length = next(filter(has.__contains__, ("month", "quarter", "year")))
    said = of_kind(naming.own.labels, LabelKind.PERIOD)
    if length != "year":
        return _other_than_month_or_quarter(naming, said, length)
    month = _sole_month(said)
    return month if month and _is_of_whole_year(naming, fact) else _unknown_quarter(said, naming.index)


def _other_than_month_or_quarter(naming: Naming, said: Sequence[Label], length: str) -> Conflict | None:
    passage = naming.passage
    if _SPOKEN_OF[length].search(f"{passage.lead} {passage.rest}"):
        return None
    adjective = _OF_A_LENGTH.search(passage.before)
    if adjective and (other := _LENGTHS[(adjective[1] or adjective[2]).lower()[0]]) != length:
        return _given_as(f"a {other}")
    if any(label.facet == length for label in said):
        return None
    if _WHOLE_YEAR.search(passage.clause) and not _WHOLE_YEAR.search(naming.index.text):
        return _given_as("the whole year")
    if longer := _half_or_year(said, passage, length):
        return longer
    return _sole_month(said) if length == "quarter" else _unknown_quarter(said, naming.index)


def _half_or_year(said: Sequence[Label], passage: Passage, length: str) -> Conflict | None:
    """The one that the clause names, where nothing around it speaks of a part of that."""
    around = " ".join((passage.lead, passage.rest, *passage.outer[1:]))
    facets = [label.facet for label in split_periods(around)[0]]
    if {"quarter", "month", "week"}.intersection(facets) or _SPOKEN_OF[length].search(around) or _A_PART.search(around):
        return None
    if half := next((label for label in said if label.facet == "half"), None):
        return Conflict(LabelKind.PERIOD, half)
    is_whole = facets == ["year"] and not passage.is_apart and _FOR_A_YEAR.search(passage.clause)
    return _given_as("the whole year") if is_whole else None


def _sole_month(said: Sequence[Label]) -> Conflict | None:
    months = [label for label in said if label.facet == "month"]
    is_sole = len(months) == 1 and not any(label.facet == "day" for label in said)
    return Conflict(LabelKind.PERIOD, months[0]) if is_sole else None


def _unknown_quarter(said: Sequence[Label], index: FactIndex) -> Conflict | None:
    """The quarter that the clause names, if no source speaks of quarters at all."""
    quarter = next((label for label in said if label.facet == "quarter"), None)
    if not quarter or re.search(r"quarter|trimestr|\b[qt][1-4]|three months", index.text):
        return None
    return Conflict(LabelKind.PERIOD, quarter)


def _is_of_whole_year(naming: Naming, fact: Fact) -> bool:
    """A record with only a year may still be of the month that the question or the call names."""
    if fact.is_prose or _SPOKEN_OF["year"].search(f"{naming.passage.lead} {naming.passage.rest}"):
        return False
    return not any(label.facet == "month" for label in split_periods(naming.index.text[:_LONGEST_SEARCHED])[0])


def other_distance(naming: Naming, fact: Fact, anchor: Fact | None) -> Conflict | None:
    """Holds "a year earlier" and "the latest month" to the data. `anchor` is the source of the figure before."""
    if period_parts(naming.own.labels) or not fact.is_data:
        return None
    words = f"{naming.passage.before} {naming.passage.after}"
    if anchor and not fact.is_prose and anchor is not fact and _series(anchor) == _series(fact):
        return _not_earlier(words, period_parts(fact.labels), period_parts(anchor.labels))
    if naming.passage.is_apart or _LOOKS_BACK.search(f"{naming.passage.lead} {naming.passage.rest}"):
        return None
    unit = next((unit for unit, this in _THIS.items() if this.search(words)), None)
    return _not_latest(naming, fact, unit) if unit or _LATEST.search(words) else None


def _not_earlier(words: str, own: dict[str, int], anchor: dict[str, int]) -> Conflict | None:
    said = [unit for unit, earlier in _EARLIER.items() if earlier.search(words)]
    if len(said) != 1 or said[0] not in own or own.keys() != anchor.keys() or "day" in own:
        return None
    is_wrong = own[said[0]] == anchor[said[0]]
    return _given_as(f"a {said[0]} earlier") if is_wrong else None


def _not_latest(naming: Naming, fact: Fact, unit: str | None) -> Conflict | None:
    if (unit and _is_said_of_past(fact, unit)) or fact.words(LabelKind.METRIC) > {"previous"}:
        return _given_as("the latest")
    is_named = any(label in fact.labels for label in of_kind(naming.labels, LabelKind.PERIOD) if label.facet != "year")
    later = None if is_named or fact.is_prose else _later(fact, unit, naming.index)
    return _given_as("the latest", later) if later else None


def _is_said_of_past(fact: Fact, unit: str) -> bool:
    """Whether the fact's own sentence opens with "last quarter", and not as a comparison."""
    opening = fact.place[-1].partition(fact.written)[0] if fact.is_prose else ""
    if not _EARLIER[unit].search(opening) or _THIS[unit].search(fact.place[-1]):
        return False
    return not re.search(r"(?i)\b(?:from|than|on|over|to|vs|que|al?|del?)\b", opening)


def _later(fact: Fact, unit: str | None, index: FactIndex) -> Fact | None:
    """The same measure for a later period. Months with no year may run over a new year, so they have no order."""
    own, series = period_parts(fact.labels), _series(fact)
    if not series or "year" not in own or "day" in own or (unit and unit not in own):
        return None
    order = [part for part in _UNITS if part in own and (unit != "year" or part == "year")]
    for other in min((index.labelled[label] for label in series), key=len)[:MOST_RIVALS]:
        theirs = period_parts(other.labels)
        is_alike = theirs.keys() == own.keys() and _series(other) == series
        if is_alike and [theirs[part] for part in order] > [own[part] for part in order]:
            return other
    return None


def _series(fact: Fact) -> set[Label]:
    return {label for label in fact.labels if label.kind is not LabelKind.PERIOD or label.facet == "basis"}


def _given_as(description: str, rival: Fact | None = None) -> Conflict:
    return Conflict(LabelKind.PERIOD, period("basis", description), rival)
