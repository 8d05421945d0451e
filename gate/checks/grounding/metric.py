"""Tells when an answer describes another field of a value's record, without giving that field's whole name."""

from collections.abc import Iterator

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.glossary import OPPOSITES, PLANS, QUALIFIERS, VERBS
from gate.checks.grounding.scopes import Scope
from gate.checks.grounding.statement import Statement
from gate.checks.grounding.symbols import MEASURE_WORDS
from gate.core.patterns import lazy_re

_MOST_FIELDS = 200
_NEAR = 4  # Words, on each side of the figure.
_OUTGOINGS = {"cost", "refund", "debt"}
_EARNED = lazy_re(r"(?i)\b(?:generated|earned|brought in|genero|ingreso)(?: about| around| unos)? $")
_TOTAL = lazy_re(r"(?i)\b(?:sub)?total\b")
_IS_PART = lazy_re(
    r"(?i)\b(?:items?|goods|lines?|net[oa]?|base|before|pre|plus|excl\w*|antes|sin|mas|articulos|productos)\b"
)
_NOT_YET = lazy_re(r"(?i)\b(?:be|not|yet|needs?|to|no|por|sin|aun)\b|n't")
_HAPPENED = lazy_re(r"(?i)\b(?:spent|actuals?|achieved|used|gast(?:o|aron|ad[oa]s?)|logr(?:o|aron)|vendi(?:o|eron))\b")


def described(
    statement: Statement, clause: Scope, said: frozenset[str], fact: Fact, evidence: FactIndex
) -> Iterator[tuple[Label, Fact | None]]:
    """Each name that fits the figure's clause better than the fact's. `said` has the words of its sentence too."""
    own, passage = fact.words(LabelKind.METRIC) - MEASURE_WORDS, statement.passage
    if fact.row is None or not own:
        return
    if own & _OUTGOINGS and said.isdisjoint(own) and _EARNED.search(passage.before[-40:]):
        yield Label(LabelKind.METRIC, "key", frozenset({"revenue"})), None
    for pair in () if _NOT_YET.search(f"{passage.before} {passage.after}") else OPPOSITES:
        if len(own & pair) == 1 and (other := (pair - own) & clause.unread) and said.isdisjoint(own & pair):
            yield Label(LabelKind.METRIC, "key", (own - pair) | other), None
    if not said.isdisjoint(own) and len(own) == 1:
        return
    near = [*passage.before.split()[-_NEAR:], ";", *passage.after.split()[:_NEAR]]
    # Where the clause has one word to say what the figure is, that word may stand anywhere.
    is_sole = len(clause.unread) == 1 and not any(label.kind is LabelKind.METRIC for label in clause.labels)
    unread = clause.unread if is_sole else clause.unread.intersection(evidence.lexicon.words(" ".join(near)))
    implied = {VERBS[word] for word in unread if word in VERBS}
    unread, words = (unread | implied) - own - fact.nearby - QUALIFIERS, clause.words | implied
    is_plan_as_fact = own <= PLANS and not passage.is_apart and _HAPPENED.search(passage.before[-30:])
    for rival in evidence.rows[fact.row][:_MOST_FIELDS]:
        for label in rival.named(LabelKind.METRIC) - fact.named(LabelKind.METRIC):
            name = label.words - MEASURE_WORDS
            if not own - name or not said.isdisjoint(own - name):
                continue
            if rival.symbols.measure and not fact.symbols.measure:
                # "Renews in 30 days, for $5,000" does not call the amount `renewal_days`.
                if _is_measured_as(statement, rival) and fact.symbols.unit is not None:
                    yield label, rival
            elif (name & unread and 2 * len(name & words) >= len(name)) or (is_plan_as_fact and "actual" in name):
                yield label, rival


def total_instead(statement: Statement, clause: Scope, fact: Fact, evidence: FactIndex) -> tuple[Label, Fact] | None:
    """ "Total" is said of any metric, and names one only beside a subtotal."""
    is_relevant = fact.row is not None and "subtotal" in fact.words(LabelKind.METRIC) | clause.words
    if not is_relevant or _IS_PART.search(statement.passage.lead + statement.passage.rest):
        return None
    fields = {each.place[-1].lower(): each for each in evidence.rows[fact.row][:_MOST_FIELDS] if each.place}
    said = {word.lower() for word in _TOTAL.findall(statement.passage.before)}
    if len(said) != 1 or not fields.keys() >= {"total", "subtotal"}:
        return None
    (name,), (other,) = said, {"total", "subtotal"} - said
    return (Label(LabelKind.METRIC, "key", frozenset(said)), fields[name]) if fields[other] is fact else None


def _is_measured_as(statement: Statement, fact: Fact) -> bool:
    mine, theirs = statement.symbols.measure, fact.symbols.measure
    return bool(mine and theirs and mine.dimension == theirs.dimension)
