"""Tells two metrics apart by the glossary alone, for a name under which the data has nothing."""

from typing import NamedTuple

from gate.checks.grounding.fact import Label
from gate.checks.grounding.glossary import (
    AMOUNTS,
    BALANCES,
    COUNTS,
    EXACT_AMOUNTS,
    KINDRED,
    PLANS,
    QUALIFIERS,
    RATES,
    TAKINGS,
)
from gate.checks.grounding.statement import Statement, direction
from gate.figures.figure import Unit

_REVENUES = frozenset({"revenue", "arr", "mrr", "booking", "gmv", "backlog", "pipeline"})


class Called(NamedTuple):
    statement: Statement
    words: frozenset[str]  # All that its sentence, its headings and the question say.
    is_direct: bool  # The fact is a record's, and the clause has no other noun for the figure.
    is_bare: bool  # The clause has nothing but labels.


def is_other_metric(label: Label, own: frozenset[str], called: Called) -> bool:
    """`own` has the words of the fact's name, and `label` is what the answer says."""
    statement = called.statement
    family = {Unit.PERCENT: RATES, Unit.MONEY: AMOUNTS}.get(statement.unit, AMOUNTS | COUNTS)
    cores, is_change = family.keys() - {"growth", "unit"}, direction(statement.passage)
    plain = cores | {"net", "gross", "operating"}
    if statement.unit is Unit.MONEY and own == {"gross", "margin"}:
        own = frozenset({"gross", "profit"})  # As an amount, the two are one.
    if label.words == {"growth"}:
        return bool(is_change and family is RATES and own & cores and "growth" not in own and not own & called.words)
    if own == {"growth"}:
        # "Churn is 4%" gives a level, which the data's growth rate is not.
        return label.words <= plain & RATES.keys() and not is_change
    if statement.unit is Unit.MONEY and called.is_direct and not is_change and _is_other_amount(label, own, called):
        return True
    if not label.words <= plain or any((own | label.words) & cores <= kindred for kindred in KINDRED if own & kindred):
        return False
    if own <= plain:
        return not (own <= label.words or label.words <= own)
    # `ad_spend` is no revenue, but "sales and marketing" is a cost.
    is_cost = own & cores == {"cost"} and not label.words.isdisjoint({"revenue", "profit", "ebitda"})
    is_narrowed = own & cores and own - cores <= QUALIFIERS
    return bool(is_cost or is_narrowed) and "growth" not in own and own.isdisjoint(label.words)


def _is_other_amount(label: Label, own: frozenset[str], called: Called) -> bool:
    """Whatever else its name has: `recognized_revenue` is no EBITDA, and `overdue_balance` no revenue."""
    named = label.words & EXACT_AMOUNTS
    if not named or named & own or own & PLANS:
        return False
    if named <= _REVENUES:
        # `subscription_revenue` may well be the ARR.
        is_kin = "revenue" in own and named <= {"arr", "mrr"}
        is_balance = called.is_bare and not own.isdisjoint(BALANCES)  # "Uncollected revenue" is one.
        return not is_kin and (is_balance or not own.isdisjoint(EXACT_AMOUNTS | {"cost"}))
    if named & {"profit", "ebitda"}:
        is_margin = "margin" in own and "profit" not in named
        return is_margin or not own.isdisjoint(EXACT_AMOUNTS | BALANCES | TAKINGS | {"cost", "flow"})
    return not own.isdisjoint(EXACT_AMOUNTS)
