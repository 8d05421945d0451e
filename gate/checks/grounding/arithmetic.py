"""The results that simple arithmetic gives from a set of facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gate.checks.grounding.fact import Fact, LabelKind
from gate.checks.grounding.glossary import AMOUNTS, RATES
from gate.figures.figure import Unit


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


_PERIODS_IN_ANOTHER = (12, 4, 3, 30, 52, 365)
_LONGEST_RUN = 8
_LONGEST_SHARED = 60


def is_percent(fact: Fact) -> bool:
    return fact.symbols.unit is Unit.PERCENT


@lru_cache(maxsize=1024)
def _sort(fact: Fact) -> str | None:
    """Only like things are added up: revenue is not added to seats."""
    words = fact.words(LabelKind.METRIC)
    if is_percent(fact) or (not words.isdisjoint(RATES) and abs(fact.amount) < 1):
        return "rate"
    if fact.symbols.unit is Unit.NUMBER or fact.is_count:
        return "count"
    return "amount" if fact.symbols.codes or not words.isdisjoint(AMOUNTS) else None


def _can_add(facts: Sequence[Fact]) -> bool:
    return len(set(map(_sort, facts)) - {None}) < 2


def of_one(fact: Fact) -> Iterator[Computed]:
    if not is_percent(fact):
        amount, operands = fact.amount, (fact,)
        for times in _PERIODS_IN_ANOTHER:
            yield Computed(amount * times, Calculation.RUN_RATE, operands)
            yield Computed(amount / times, Calculation.RUN_RATE, operands)
        yield from (Computed(amount * times, Calculation.PRODUCT, operands) for times in (3, 7, 30))


def of_rate(fact: Fact) -> Iterator[Computed]:
    """What is left of the whole."""
    if is_percent(fact) and 0 < fact.amount < 100 and "growth" not in fact.words(LabelKind.METRIC):
        yield Computed(100 - fact.amount, Calculation.DIFFERENCE, (fact,))


def of_pair(pair: tuple[Fact, Fact], as_percent: bool) -> Iterator[Computed]:
    one, other = pair
    a, b = one.amount, other.amount
    if not a or not b:
        return
    is_rate = is_percent(one)
    if is_rate != is_percent(other):
        amount, rate = (b, a / 100) if is_rate else (a, b / 100)
        for factor in () if as_percent else (rate, 1 + rate, 1 - rate, 1 / (1 + abs(rate))):
            yield Computed(amount * factor, Calculation.PRODUCT, pair)
        return
    sorts = _sort(one), _sort(other)
    is_alike = None in sorts or sorts[0] == sorts[1]
    if is_alike and (as_percent == is_rate or (as_percent and sorts[0] in (None, "rate"))):
        yield Computed(a - b, Calculation.DIFFERENCE, pair)
        yield Computed(a + b, Calculation.SUM, pair)
        yield Computed((a + b) / 2, Calculation.AVERAGE, pair)
        if a * b < 0:  # Accounts show a cost in brackets, and people still subtract it.
            yield Computed(a + b, Calculation.DIFFERENCE, pair)
    if as_percent and not is_rate and abs(a) < 1 > abs(b):
        yield Computed((a - b) * 100, Calculation.DIFFERENCE, pair)
    for top, bottom in ((a, b), (b, a)) if 1 not in (a, b) else ():
        if as_percent and is_alike:
            yield Computed(100 * (top - bottom) / bottom, Calculation.GROWTH, pair)
            yield Computed(100 * top / bottom, Calculation.SHARE if abs(top) < abs(bottom) else Calculation.RATIO, pair)
        elif not as_percent:
            yield Computed(top / bottom, Calculation.RATIO, pair)
            if is_alike and abs(top - bottom) < abs(bottom):
                yield Computed((top - bottom) / bottom, Calculation.GROWTH, pair)
    if not as_percent and not is_rate and 1 not in (a, b) and (one.column != other.column or one.column is None):
        yield Computed(a * b, Calculation.PRODUCT, pair)


def of_group(group: Sequence[Fact], as_percent: bool) -> Iterator[Computed]:
    if not _can_add(group[:20]):
        return
    total = sum(fact.amount for fact in group)
    if as_percent == is_percent(group[0]):
        yield Computed(total, Calculation.SUM, group)
        yield Computed(total / len(group), Calculation.AVERAGE, group)
    elif as_percent and total:
        yield from (Computed(100 * fact.amount / total, Calculation.SHARE, group) for fact in group[:_LONGEST_SHARED])


def lines(facts: Iterable[Fact]) -> list[list[Fact]]:
    """The sets of facts that belong together: a row, a column, and one metric across results."""
    found: dict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        for key in (fact.row, fact.column, fact.words(LabelKind.METRIC)):
            if key:
                found[key, is_percent(fact)].append(fact)
    return list({tuple(map(id, line)): line for line in found.values() if len(line) > 1}.values())


def selections(line: list[Fact]) -> Iterator[list[Fact]]:
    """The whole line, and the part of it that has each label: one customer's, one year's, the unpaid ones."""
    parts = defaultdict(list)
    for fact in line:
        for label in fact.labels:
            parts[label].append(fact)
    yield line
    yield from (part for part in parts.values() if 1 < len(part) < len(line))


def runs(line: list[Fact]) -> Iterator[list[Fact]]:
    for size in range(3, min(len(line), _LONGEST_RUN + 1)):
        yield from (line[start : start + size] for start in range(len(line) - size + 1))


def subsets(facts: list[Fact]) -> Iterator[Sequence[Fact]]:
    for is_rate in (False, True):
        alike = [fact for fact in facts if is_percent(fact) == is_rate]
        for size in range(3, len(alike) + 1):
            if size < 5 or size == len(alike):
                yield from combinations(alike, size)
