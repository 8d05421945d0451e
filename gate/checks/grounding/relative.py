"""Holds a period that is named only by its distance, as "a year earlier" and "the latest month" are, to the data."""

import re

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.naming import Conflict, Naming
from gate.checks.grounding.periods import period, period_parts
from gate.core.patterns import lazy_re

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
_MOST_SEARCHED = 200


def misplaced(naming: Naming, fact: Fact, anchor: Fact | None, evidence: FactIndex) -> Conflict | None:
    """`anchor` is the source of the figure before this one."""
    passage = naming.statement.passage
    if (
        any(label.kind is LabelKind.PERIOD and label.facet != "basis" for label in naming.own.labels)
        or not fact.is_data
    ):
        return None
    words = f"{passage.before} {passage.after}"
    if anchor and not fact.is_prose and anchor is not fact and _series(anchor) == _series(fact):
        return _at_other_distance(words, period_parts(fact.labels), period_parts(anchor.labels))
    if passage.is_apart or _LOOKS_BACK.search(f"{passage.lead} {passage.rest}"):
        return None
    unit = next((unit for unit, this in _THIS.items() if this.search(words)), None)
    if not unit and not _LATEST.search(words):
        return None
    opening = fact.place[-1].partition(fact.written)[0] if fact.is_prose else ""
    is_past = unit and _EARLIER[unit].search(opening) and not _THIS[unit].search(fact.place[-1] if opening else "")
    is_past = is_past and not re.search(r"(?i)\b(?:from|than|on|over|to|vs|que|al?|del?)\b", opening)
    if is_past or fact.words(LabelKind.METRIC) > {"previous"}:
        return Conflict(LabelKind.PERIOD, period("basis", "the latest"), None)
    is_named = any(
        label.kind is LabelKind.PERIOD and label in fact.labels for label in naming.labels if label.facet != "year"
    )
    later = None if is_named or fact.is_prose else _later(fact, unit, evidence)
    return Conflict(LabelKind.PERIOD, period("basis", "the latest"), later) if later else None


def _at_other_distance(words: str, own: dict[str, int], anchor: dict[str, int]) -> Conflict | None:
    said = [unit for unit, earlier in _EARLIER.items() if earlier.search(words)]
    if len(said) != 1 or said[0] not in own or own.keys() != anchor.keys() or "day" in own:
        return None
    is_wrong = own[said[0]] == anchor[said[0]]
    return Conflict(LabelKind.PERIOD, period("basis", f"a {said[0]} earlier"), None) if is_wrong else None


def _later(fact: Fact, unit: str | None, evidence: FactIndex) -> Fact | None:
    """The same measure for a later period. Months with no year may run over a new year, so they have no order."""
    own, series = period_parts(fact.labels), _series(fact)
    if not series or "year" not in own or "day" in own or (unit and unit not in own):
        return None
    order = [part for part in _UNITS if part in own and (unit != "year" or part == "year")]
    for other in min((evidence.labelled[label] for label in series), key=len)[:_MOST_SEARCHED]:
        theirs = period_parts(other.labels)
        is_alike = theirs.keys() == own.keys() and _series(other) == series
        if is_alike and [theirs[part] for part in order] > [own[part] for part in order]:
            return other
    return None


def _series(fact: Fact) -> set[Label]:
    return {label for label in fact.labels if label.kind is not LabelKind.PERIOD or label.facet == "basis"}
