"""The results that simple arithmetic gives from one fact, a pair or a group."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from gate.checks.grounding.facts.fact import PROMPT, Fact
from gate.checks.grounding.words.glossary import AMOUNTS, RATES
from gate.checks.grounding.words.labels import LabelKind
from gate.figures.figure import Unit

_PERIODS_IN_ANOTHER = (12, 4, 3, 30, 52, 365)
_LONGEST_SHARED = 60
_FEW = 20  # Up to here, a whole number that nothing marks as money is more likely a count.


class Calculation(StrEnum):
    SUM = "sum"
    DIFFERENCE = "difference"
    RATIO = "ratio"
    SHARE = "share"
    GROWTH = "growth"
    AVERAGE = "average"
    RUN_RATE = "run-rate"
    PRODUCT = "product"


class Computed(NamedTuple):
    value: float
    calculation: Calculation
    operands: Sequence[Fact]
    steps: frozenset[Calculation] = frozenset()  # Those on the way, where it takes several.

    @property
    def needs(self) -> frozenset[Calculation]:
        return self.steps | {self.calculation}


def of_one(fact: Fact) -> Iterator[Computed]:
    if not fact.is_percent:
        amount, operands = fact.amount, (fact,)
        for times in _PERIODS_IN_ANOTHER:
            yield Computed(amount * times, Calculation.RUN_RATE, operands)
            yield Computed(amount / times, Calculation.RUN_RATE, operands)
        yield from (Computed(amount * times, Calculation.PRODUCT, operands) for times in (3, 7, 30))


def of_rate(fact: Fact) -> Iterator[Computed]:
    """What is left of the whole."""
    if fact.is_percent and 0 < fact.amount < 100 and "growth" not in fact.words(LabelKind.METRIC):
        yield Computed(100 - fact.amount, Calculation.DIFFERENCE, (fact,))


def of_pair(pair: tuple[Fact, Fact], as_percent: bool) -> list[Computed]:
    """`as_percent` says whether the figure that is looked for is a percentage."""
    one, other = pair
    a, b = one.amount, other.amount
    if not a or not b:
        return []
    if one.is_percent != other.is_percent:
        amount, rate = (b, a / 100) if one.is_percent else (a, b / 100)
        factors = () if as_percent else (rate, 1 + rate, 1 - rate, 1 / (1 + abs(rate)))
        return [Computed(amount * factor, Calculation.PRODUCT, pair) for factor in factors]
    sorts = _sort(one), _sort(other)
    is_alike = None in sorts or sorts[0] == sorts[1]
    is_additive = as_percent == one.is_percent or (as_percent and sorts[0] in (None, "rate"))
    results = _added(a, b, pair) if is_alike and is_additive else []
    results += (_percentages if as_percent else _multiples)(a, b, pair, is_alike)
    return results


def _added(a: float, b: float, pair: tuple[Fact, Fact]) -> list[Computed]:
    results = [
        Computed(a - b, Calculation.DIFFERENCE, pair),
        Computed(a + b, Calculation.SUM, pair),
        Computed((a + b) / 2, Calculation.AVERAGE, pair),
    ]
    # Accounts show a cost in brackets, and people still subtract it.
    return [*results, Computed(a + b, Calculation.DIFFERENCE, pair)] if a * b < 0 else results


def _percentages(a: float, b: float, pair: tuple[Fact, Fact], is_alike: bool) -> Iterator[Computed]:
    if not pair[0].is_percent and abs(a) < 1 > abs(b):
        yield Computed((a - b) * 100, Calculation.DIFFERENCE, pair)
    for top, bottom in ((a, b), (b, a)) if is_alike and 1 not in (a, b) else ():
        yield Computed(100 * (top - bottom) / bottom, Calculation.GROWTH, pair)
        yield Computed(100 * top / bottom, Calculation.SHARE if abs(top) < abs(bottom) else Calculation.RATIO, pair)


def _multiples(a: float, b: float, pair: tuple[Fact, Fact], is_alike: bool) -> Iterator[Computed]:
    if 1 in (a, b):
        return
    for top, bottom in ((a, b), (b, a)):
        yield Computed(top / bottom, Calculation.RATIO, pair)
        if is_alike and abs(top - bottom) < abs(bottom):
            yield Computed((top - bottom) / bottom, Calculation.GROWTH, pair)
    one, other = pair
    if not one.is_percent and (one.column != other.column or one.column is None):
        yield Computed(a * b, Calculation.PRODUCT, pair)


def of_group(group: Sequence[Fact], as_percent: bool) -> Iterator[Computed]:
    if len(set(map(_sort, group[:20])) - {None}) > 1:
        return
    total = sum(fact.amount for fact in group)
    if as_percent == group[0].is_percent:
        yield Computed(total, Calculation.SUM, group)
        yield Computed(total / len(group), Calculation.AVERAGE, group)
    elif as_percent and total:
        yield from (Computed(100 * fact.amount / total, Calculation.SHARE, group) for fact in group[:_LONGEST_SHARED])


def may_be_money(fact: Fact) -> bool:
    symbols = fact.symbols
    if symbols.unit is not None or fact.is_count:
        return symbols.unit is Unit.MONEY
    if symbols.codes or symbols.measure:
        return bool(symbols.codes)
    is_few = (abs(fact.digits) <= _FEW or fact.origin == PROMPT) and fact.written.isdigit() and max(fact.scales) == 1
    return not is_few or not fact.words(LabelKind.METRIC).isdisjoint(AMOUNTS)


@lru_cache(maxsize=1024)
def _sort(fact: Fact) -> str | None:
    """Only like things are added up: revenue is not added to seats."""
    words = fact.words(LabelKind.METRIC)
    if fact.is_percent or (not words.isdisjoint(RATES) and abs(fact.amount) < 1):
        return "rate"
    if fact.symbols.unit is Unit.NUMBER or fact.is_count:
        return "count"
    return "amount" if fact.symbols.codes or not words.isdisjoint(AMOUNTS) else None
