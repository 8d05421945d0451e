"""Tells when an answer describes another field of a value's record, without giving that field's whole name."""

from collections.abc import Iterator

from gate.grounding.evidence import Evidence
from gate.grounding.fact import Fact, Kind, Label
from gate.grounding.glossary import OPPOSITES, PLANS, QUALIFIERS
from gate.grounding.scopes import Scope
from gate.grounding.statement import Statement
from gate.grounding.symbols import MEASURE_WORDS
from gate.patterns import lazy_re

_MOST_FIELDS = 200
_NEAR = 4  # Words, on each side of the figure.
_OUTGOINGS = {"cost", "refund", "debt"}
_EARNED = lazy_re(r"(?i)\b(?:generated|earned|brought in|genero|ingreso)(?: about| around| unos)? $")
_NOT_YET = lazy_re(r"(?i)\b(?:be|not|yet|needs?|to|no|por|sin|aun)\b|n't")
_HAPPENED = lazy_re(r"(?i)\b(?:spent|actuals?|achieved|used|gast(?:o|aron|ad[oa]s?)|logr(?:o|aron)|vendi(?:o|eron))\b")


def described(
    statement: Statement, clause: Scope, said: frozenset[str], fact: Fact, evidence: Evidence
) -> Iterator[tuple[Label, Fact | None]]:
    """Each name that fits the figure's clause better than the fact's. `said` has the words of its sentence too."""
    own, passage = fact.words(Kind.METRIC) - MEASURE_WORDS, statement.passage
    if fact.row is None or not own:
        return
    if own & _OUTGOINGS and said.isdisjoint(own) and _EARNED.search(passage.before[-40:]):
        yield Label(Kind.METRIC, "key", frozenset({"revenue"})), None
    for pair in () if _NOT_YET.search(f"{passage.before} {passage.after}") else OPPOSITES:
        if len(own & pair) == 1 and pair - own <= clause.unread and said.isdisjoint(own & pair):
            yield Label(Kind.METRIC, "key", (own - pair) | (pair - own)), None
    if not said.isdisjoint(own) and len(own) == 1:
        return
    near = [*passage.before.split()[-_NEAR:], ";", *passage.after.split()[:_NEAR]]
    unread = clause.unread.intersection(evidence.lexicon.words(" ".join(near))) - own - fact.nearby - QUALIFIERS
    is_plan_as_fact = own <= PLANS and not passage.is_apart and _HAPPENED.search(passage.before[-30:])
    for rival in evidence.rows[fact.row][:_MOST_FIELDS]:
        for label in rival.named(Kind.METRIC) - fact.named(Kind.METRIC):
            name = label.words - MEASURE_WORDS
            if not own - name or not said.isdisjoint(own - name):
                continue
            if rival.symbols.measure and not fact.symbols.measure:
                # "Renews in 30 days, for $5,000" does not call the amount `renewal_days`.
                if _is_measured_as(statement, rival) and fact.symbols.unit is not None:
                    yield label, rival
            elif (name & unread and 2 * len(name & clause.words) >= len(name)) or (
                is_plan_as_fact and "actual" in name
            ):
                yield label, rival


def _is_measured_as(statement: Statement, fact: Fact) -> bool:
    mine, theirs = statement.symbols.measure, fact.symbols.measure
    return bool(mine and theirs and mine.dimension == theirs.dimension)
