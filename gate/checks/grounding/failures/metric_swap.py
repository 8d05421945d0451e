"""The right customer and period, with another metric's value or name."""

from collections.abc import Callable, Iterator
from itertools import chain

from gate.checks.grounding.calculations.arithmetic import may_be_money
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import KNOWN_METRIC
from gate.checks.grounding.statements.naming import Conflict, Naming
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.glossary import (
    AMOUNTS,
    BALANCES,
    BASES,
    COUNTS,
    EXACT_AMOUNTS,
    KINDRED,
    KINDS_OF_METRIC,
    OPPOSITES,
    OWED,
    PLANS,
    QUALIFIERS,
    RATES,
    TAKINGS,
    VERBS,
)
from gate.checks.grounding.words.labels import Label, LabelKind, metric, of_kind
from gate.checks.grounding.words.symbols import MEASURE_WORDS
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit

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
_REVENUES = frozenset({"revenue", "arr", "mrr", "booking", "gmv", "backlog", "pipeline"})
_INCOME_IN_SPANISH = lazy_re(r"(?i)ingresos? (?:neto|operativo)")  # Said of both revenue and profit.
_RATE = lazy_re(r"(?:\b|_|(?=R))(?i:rate|ratio|tasa)(?![a-z])")
_IS = lazy_re(r"\b(?:is|was|(?:es|fue) del?) $")


def other_metric(naming: Naming, label: Label, fact: Fact) -> Conflict | None:
    """For a metric that the answer names and the fact does not have."""
    own = fact.words(LabelKind.METRIC, label.facet) or fact.words(LabelKind.METRIC)
    if not own or naming.is_also_said(own, label) or _is_fair_name(naming, label, own):
        return None
    rival, is_in_clause = _rival(naming, label, fact, own), label in naming.own.labels
    if rival and naming.statement.unit is Unit.MONEY and _is_no_price(naming, label, rival):
        return None
    if rival and (_could_be(naming.statement, rival) or (is_in_clause and own != {"growth"} and _is_equated(naming))):
        return Conflict(LabelKind.PERIOD if own ^ label.words == {"previous"} else LabelKind.METRIC, label, rival)
    is_other = fact.is_data and is_in_clause and _is_other_by_glossary(naming, label.words, fact, own)
    return Conflict(LabelKind.METRIC, label) if is_other else None


def _is_no_price(naming: Naming, label: Label, rival: Fact) -> bool:
    """The price of a flight is not the number of flights, nor does "size 10, red, $60" call $60 a size."""
    beside = f"{naming.passage.before.rstrip(' ,').rpartition(',')[2]} {naming.passage.after}"
    return rival.is_count or (not may_be_money(rival) and label.words.isdisjoint(naming.index.lexicon.words(beside)))


def _is_fair_name(naming: Naming, label: Label, own: frozenset[str]) -> bool:
    if label.facet == KNOWN_METRIC and own & OWED and naming.own.words & OWED:
        return True  # "Unpaid revenue" is what is owed.
    if own == {"growth"} and naming.statement.unit is Unit.MONEY and naming.passage.direction:
        return True  # "Revenue was up $4.7" names the change.
    if label.facet == KNOWN_METRIC and "profit" in own and _INCOME_IN_SPANISH.search(naming.passage.lead):
        return True
    # Asked about "last month", an answer may mean the data's latest.
    return label.words - own == {"previous"} and "previous" in naming.exchange.question_words


def _rival(naming: Naming, label: Label, fact: Fact, own: frozenset[str]) -> Fact | None:
    """The data may have a metric of the glossary only under a longer name."""
    if label.facet != KNOWN_METRIC:
        return naming.rival(label, fact)
    if label not in naming.own.labels or not own.isdisjoint(label.words):
        return None
    return next(filter(None, (naming.rival(each, fact) for each in naming.index.qualified(label))), None)


def _could_be(statement: Statement, rival: Fact) -> bool:
    """Whether the figure is of the rival's sort. In "revenue jumped 4%", the figure is not called revenue."""
    if statement.unit is Unit.PERCENT:
        is_rate = rival.is_percent or not rival.words(LabelKind.METRIC).isdisjoint(RATES)
        return is_rate or (rival.symbols.unit is None and bool(_RATE.search(" ".join(rival.place[-2:]))))
    is_no_money = rival.words(LabelKind.METRIC) <= RATES.keys() or rival.symbols.unit is Unit.NUMBER or rival.is_count
    return not rival.is_percent and not (is_no_money and statement.unit is Unit.MONEY)


def _is_equated(naming: Naming) -> bool:
    """Whether the clause says no more than "the satisfaction is 93%"."""
    clause, passage = naming.own, naming.passage
    metrics = {label.words for label in of_kind(clause.labels, LabelKind.METRIC)}
    is_bare = len(metrics) == 1 and not clause.unread and clause.words.isdisjoint({"growth", *BASES})
    return is_bare and bool(_IS.search(passage.before)) and not any(map(str.isalpha, passage.after))


def _is_other_by_glossary(naming: Naming, said: frozenset[str], fact: Fact, own: frozenset[str]) -> bool:
    """For a name under which the data has nothing. `said` has its words, and `own` those of the fact's name."""
    unit, is_change = naming.statement.unit, naming.passage.direction
    family = {Unit.PERCENT: RATES, Unit.MONEY: AMOUNTS}.get(unit, AMOUNTS | COUNTS)
    cores = family.keys() - {"growth", "unit"}
    if unit is Unit.MONEY and own == {"gross", "margin"}:
        own = frozenset({"gross", "profit"})  # As an amount, the two are one.
    if said == {"growth"}:
        return bool(is_change and family is RATES and own & cores and "growth" not in own and not own & naming.words)
    if own == {"growth"}:
        # "Churn is 4%" gives a level, which the data's growth rate is not.
        return said <= cores & RATES.keys() and not is_change
    return (_is_plain_amount(naming, fact) and _is_other_amount(naming, said, own)) or _is_other_core(said, own, cores)


def _is_plain_amount(naming: Naming, fact: Fact) -> bool:
    """Whether the figure is a record's sum of money, no change, and has no other noun in its clause."""
    is_change = naming.passage.direction or naming.passage.before.endswith(" by ")
    is_money = naming.statement.unit is Unit.MONEY
    return is_money and not fact.is_prose and not is_change and naming.noun.isdisjoint(naming.own.unread)


def _is_other_amount(naming: Naming, said: frozenset[str], own: frozenset[str]) -> bool:
    """Whatever else its name has: `recognized_revenue` is no EBITDA, and `overdue_balance` no revenue."""
    named = said & EXACT_AMOUNTS
    if not named or named & own or own & PLANS:
        return False
    if named <= _REVENUES:
        # `subscription_revenue` may well be the ARR.
        is_kin = "revenue" in own and named <= {"arr", "mrr"}
        is_balance = not naming.own.unread and not own.isdisjoint(BALANCES)  # "Uncollected revenue" is one.
        return not is_kin and (is_balance or not own.isdisjoint(EXACT_AMOUNTS | {"cost"}))
    if named & {"profit", "ebitda"}:
        is_margin = "margin" in own and "profit" not in named
        return is_margin or not own.isdisjoint(EXACT_AMOUNTS | BALANCES | TAKINGS | {"cost", "flow"})
    return not own.isdisjoint(EXACT_AMOUNTS)


def _is_other_core(said: frozenset[str], own: frozenset[str], cores: set[str]) -> bool:
    """`cores` are the glossary's metrics that a figure in this unit can be."""
    plain = cores | KINDS_OF_METRIC
    if not said <= plain or any((own | said) & cores <= kindred for kindred in KINDRED if own & kindred):
        return False
    if own <= plain:
        return not (own <= said or said <= own)
    # `ad_spend` is no revenue, but "sales and marketing" is a cost.
    is_cost = own & cores == {"cost"} and not said.isdisjoint({"revenue", "profit", "ebitda"})
    is_narrowed = own & cores and own - cores <= QUALIFIERS
    return bool(is_cost or is_narrowed) and "growth" not in own and own.isdisjoint(said)


def other_field(naming: Naming, fact: Fact) -> Conflict | None:
    """The answer describes another field of the value's record, without giving that field's whole name."""
    if naming.is_named(fact) or fact.is_prose or fact.row is None or naming.is_subject:
        return None
    if not (own := fact.words(LabelKind.METRIC) - MEASURE_WORDS):
        return None
    lead = naming.index.lexicon.words(naming.passage.lead)
    said = naming.own.words.union(lead, *(heading.words for heading in naming.outer[1:2]))
    found = chain(_opposites(naming, own, said), _described_fields(naming, fact, own, said))
    return next((conflict for conflict in found if conflict.named.words != naming.yardstick), None)


def _opposites(naming: Naming, own: frozenset[str], said: frozenset[str]) -> Iterator[Conflict]:
    """A cost is said to be earned, or open tickets to be closed."""
    passage = naming.passage
    if own & _OUTGOINGS and said.isdisjoint(own) and _EARNED.search(passage.before[-40:]):
        yield Conflict(LabelKind.METRIC, metric({"revenue"}))
    for pair in () if _NOT_YET.search(f"{passage.before} {passage.after}") else OPPOSITES:
        if len(own & pair) == 1 and (other := (pair - own) & naming.own.unread) and said.isdisjoint(own & pair):
            yield Conflict(LabelKind.METRIC, metric((own - pair) | other))


def _described_fields(naming: Naming, fact: Fact, own: frozenset[str], said: frozenset[str]) -> Iterator[Conflict]:
    """Each field whose name fits the figure's clause better than the fact's."""
    if not said.isdisjoint(own) and len(own) == 1:
        return
    describes = _name_test(naming, fact, own)
    for rival in naming.index.rows[fact.row][:_MOST_FIELDS]:
        for label in rival.named(LabelKind.METRIC) - fact.named(LabelKind.METRIC):
            name = label.words - MEASURE_WORDS
            if not own - name or not said.isdisjoint(own - name):
                continue
            if rival.symbols.measure and not fact.symbols.measure:
                # "Renews in 30 days, for $5,000" does not call the amount `renewal_days`.
                is_described = _is_measured_as(naming.statement, rival) and fact.symbols.unit is not None
            else:
                is_described = describes(name)
            if is_described and _could_be(naming.statement, rival):
                yield Conflict(LabelKind.METRIC, label, rival)


def _name_test(naming: Naming, fact: Fact, own: frozenset[str]) -> Callable[[frozenset[str]], bool]:
    """Tells whether the clause has half of a field's name, with a word that is near the figure and not the fact's."""
    clause, passage = naming.own, naming.passage
    near = [*passage.before.split()[-_NEAR:], ";", *passage.after.split()[:_NEAR]]
    # Where the clause has one word to say what the figure is, that word may stand anywhere.
    is_sole = len(clause.unread) == 1 and not of_kind(clause.labels, LabelKind.METRIC)
    unread = clause.unread if is_sole else clause.unread.intersection(naming.index.lexicon.words(" ".join(near)))
    implied = {VERBS[word] for word in unread if word in VERBS}
    unread, words = (unread | implied) - own - fact.nearby - QUALIFIERS, clause.words | implied
    is_plan_as_fact = own <= PLANS and not passage.is_apart and _HAPPENED.search(passage.before[-30:])
    return lambda name: bool(
        (name & unread and 2 * len(name & words) >= len(name)) or (is_plan_as_fact and "actual" in name)
    )


def _is_measured_as(statement: Statement, fact: Fact) -> bool:
    mine, theirs = statement.symbols.measure, fact.symbols.measure
    return bool(mine and theirs and mine.dimension == theirs.dimension)


def total_instead(naming: Naming, fact: Fact) -> Conflict | None:
    """The word "total" is said of any metric, and names one only beside a subtotal."""
    is_relevant = fact.row is not None and "subtotal" in fact.words(LabelKind.METRIC) | naming.own.words
    if not is_relevant or _IS_PART.search(naming.passage.lead + naming.passage.rest):
        return None
    fields = {each.place[-1].lower(): each for each in naming.index.rows[fact.row][:_MOST_FIELDS] if each.place}
    said = {word.lower() for word in _TOTAL.findall(naming.passage.before)}
    if len(said) != 1 or not fields.keys() >= {"total", "subtotal"}:
        return None
    (name,), (other,) = said, {"total", "subtotal"} - said
    return Conflict(LabelKind.METRIC, metric(said), fields[name]) if fields[other] is fact else None
