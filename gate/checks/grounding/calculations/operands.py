"""What an amount may have been worked out from, each with a cost that says how far-fetched it is.

A cost is in bits: a term that costs one more is half as likely to be what the agent used.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import combinations
from math import log, log2
from typing import NamedTuple

from gate.checks.grounding.calculations.arithmetic import Calculation, may_be_money
from gate.checks.grounding.facts.fact import USER, Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.naming import Naming
from gate.checks.grounding.words.labels import Label, LabelKind

_SUM, _PRODUCT = frozenset({Calculation.SUM}), frozenset({Calculation.PRODUCT})
_DIFFERENCE = frozenset({Calculation.DIFFERENCE})
_UNNAMED = 2.0  # The most that a value costs more for being one that the answer is not about.
_EARLIER, _IN_DATA = 1.5, 2.0  # What an amount costs more than one that the answer states.
_MOST_RANKED, _MOST_LISTS, _LONGEST_DIVIDED, _LONGEST_JOINED = 12, 6, 8, 12
_MOST_COMPARED = 200
_UNSPOKEN_TIMES = (2, 3, 4, 5)  # An answer may name the people or the items, and never count them.


class Operand(NamedTuple):
    cost: float
    value: float
    operands: tuple[Fact, ...]
    steps: frozenset[Calculation] = frozenset()

    def times(self, factor: "Operand") -> "Operand":
        cost, value = self.cost + factor.cost, self.value * factor.value
        return Operand(cost, value, self.operands + factor.operands, self.steps | factor.steps)


@dataclass(frozen=True)
class Surroundings:
    """What the agent has said around a figure. Only amounts that have a source are here, the nearest first."""

    figures: list[Fact]  # Of any unit.
    amounts: list[Fact]
    runs: list[list[Fact]]  # Amounts that the answer lists together.
    numbers: list[Fact]  # Counts and rates, which need no source to multiply an amount.
    earlier: list[Fact]  # The amounts of earlier turns.
    earlier_words: frozenset[str]


class OperandFinder:
    def __init__(self, index: FactIndex) -> None:
        self._index = index

    def amounts(self, naming: Naming, around: Surroundings) -> list[Operand]:
        """Single amounts and totals, the cheapest first."""
        weights = self._weights(naming, around)
        fit = {fact: _fit(fact, weights, naming) for fact in reversed(self._money)}
        best = nlargest(4 * _MOST_RANKED, fit, key=fit.__getitem__)
        distinct: dict[object, Fact] = {}
        for fact in best:
            distinct.setdefault((fact.amount, fact.words(LabelKind.METRIC)), fact)
        top = max(fit.values(), default=0) or 1
        relevant = {fact: _IN_DATA + _UNNAMED * (1 - fit[fact] / top) for fact in distinct.values()}
        asked = [fact for fact in reversed(self._money) if fact.origin == USER]
        terms = [
            *_ranked(around.amounts, 0),
            *(_total(run, 1 + _rank(at)) for at, run in enumerate(around.runs)),
            *_ranked(around.earlier, _EARLIER),
            *_ranked(asked, _IN_DATA),
            *(it._replace(cost=it.cost + relevant[it.operands[0]]) for it in _ranked(list(relevant), 0)),
            *_within_metrics(relevant),
        ]
        for rank, line in self._likely_lists(fit):
            terms += self._list_totals(line, _IN_DATA + rank, weights)
        codes = naming.statement.symbols.codes
        return _cheapest(term for term in terms if all(_is_in(codes, fact) for fact in term.operands[:_MOST_RANKED]))

    def factors(self, around: Surroundings) -> list[Operand]:
        """What an amount may be multiplied by: a quantity, or a rate that is taken, added or taken off."""
        spoken = [(0.5 + _rank(at), fact) for at, fact in enumerate(around.numbers[:4])]
        asked = (fact for fact in reversed(self._index.facts) if fact.origin == USER and not may_be_money(fact))
        unspoken = 3.5 if any(fact.digits in _UNSPOKEN_TIMES for fact in around.numbers) else 2
        spoken += [(unspoken + _rank(at), fact) for at, fact in zip(range(3), asked, strict=False)]
        terms = [Operand(unspoken + _rank(2 * at), times, (), _PRODUCT) for at, times in enumerate(_UNSPOKEN_TIMES)]
        for cost, fact in spoken:
            size = abs(fact.amount)
            values = (size / 100, 1 + size / 100, 1 - size / 100) if fact.is_percent else (size,)
            terms += (Operand(cost + log2(len(values)), value, (fact,), _PRODUCT) for value in values if value != 1)
        return _cheapest(terms)

    def _weights(self, naming: Naming, around: Surroundings) -> dict[Label, float]:
        """A label counts for more the nearer it is said, and the fewer facts have it."""
        scopes = ((2, naming.said), (1, naming.exchange.mentions), (0.5, around.earlier_words))
        count = len(self._index.facts)
        return {
            label: next((weight for weight, words in scopes if label.words <= words), 0) * log(1 + count / len(facts))
            for label, facts in self._index.labelled.items()
        }

    @cached_property
    def _money(self) -> list[Fact]:
        return [fact for fact in self._index.facts if fact.digits and may_be_money(fact)]

    @cached_property
    def _lists(self) -> list[list[Fact]]:
        """One field of the records in a list, the latest first."""
        columns = defaultdict(list)
        for fact in self._money:
            columns[fact.column].append(fact)
        return [line for column, line in reversed(columns.items()) if column and len(line) > 1]

    def _likely_lists(self, fit: dict[Fact, float]) -> Iterator[tuple[float, list[Fact]]]:
        """Each with its cost. One field of every list comes before a second field of any."""
        fields = defaultdict(list)
        for line in nlargest(_MOST_COMPARED, self._lists, key=lambda line: sum(map(fit.__getitem__, line)) / len(line)):
            column = line[0].column
            fields[column[0] if isinstance(column, tuple) else column].append(line)
        for at, lines in zip(range(_MOST_LISTS), fields.values(), strict=False):
            yield from ((_rank(2 * at) + 1.5 * place, line) for place, line in enumerate(lines[:2]))

    def _list_totals(self, line: list[Fact], cost: float, weights: dict[Label, float]) -> Iterator[Operand]:
        yield (whole := _total(line, cost))
        if len(line) > _LONGEST_JOINED:
            return
        yield from self._by_quantity(line, cost)
        prices = sorted(self._repriced(line), key=lambda facts: -sum(weights[label] for label in facts[0].labels))
        for at, facts in enumerate(prices):
            yield (other := _total(facts, cost + 0.5 + _rank(2 * at)))
            yield Operand(other.cost + 1, abs(other.value - whole.value), (*line, *facts), _SUM | _DIFFERENCE)
        for size in range(2, len(line) if len(line) <= _LONGEST_DIVIDED else 0):
            yield from (_total(part, cost + len(line)) for part in combinations(line, size))

    def _by_quantity(self, line: list[Fact], cost: float) -> Iterator[Operand]:
        """The total of the prices, each times a count in its own record."""
        counts = defaultdict(list)
        for fact in line:
            for other in self._index.rows[fact.row][:_MOST_RANKED] if fact.row else ():
                if other is not fact and other.digits >= 1 and other.digits.is_integer() and not other.symbols.codes:
                    counts[other.column].append(other)
        for column in (each for each in counts.values() if len(each) == len(line)):
            value = sum(fact.amount * count.digits for fact, count in zip(line, column, strict=True))
            yield Operand(cost + 1, value, (*line, *column), _SUM | _PRODUCT)

    def _repriced(self, line: list[Fact]) -> Iterator[list[Fact]]:
        """The list's items at each of the prices that other results give for all of them."""
        common = set(line[0].labels).intersection(*(fact.labels for fact in line))
        prices = [self._other_prices(fact, common) for fact in line]
        for name in prices[0]:
            if all(name in each for each in prices):
                yield [each[name] for each in prices]

    def _other_prices(self, item: Fact, common: set[Label]) -> dict[frozenset[str], Fact]:
        names = [label for label in item.labels if label.kind is LabelKind.ENTITY and label not in common]
        facets = {label.facet for label in names}
        others = (fact for name in names for fact in self._index.labelled[name][:_MOST_COMPARED])
        same = [
            fact
            for fact in dict.fromkeys(others)
            if fact.column != item.column and may_be_money(fact)
            if all(label in names for label in fact.labels if label.facet in facets)
        ]
        same.sort(key=lambda fact: len(set(fact.labels).intersection(item.labels)))
        return {fact.words(LabelKind.METRIC): fact for fact in same}


def _rank(at: int) -> float:
    return 0.7 * log2(1 + at)


def _ranked(facts: Sequence[Fact], cost: float) -> Iterator[Operand]:
    return (Operand(cost + _rank(at), abs(fact.amount), (fact,)) for at, fact in enumerate(facts[:_MOST_RANKED]))


def _total(facts: Sequence[Fact], cost: float) -> Operand:
    return Operand(cost, abs(sum(fact.amount for fact in facts)), tuple(facts), _SUM)


def _fit(fact: Fact, weights: dict[Label, float], naming: Naming) -> float:
    """Prose has few labels, so the words beside its value count too."""
    shared = len(fact.nearby & naming.exchange.mentions) if fact.is_prose else 0
    return sum(weights[label] for label in fact.labels) + shared * (3 if fact.is_data else 1)


def _within_metrics(relevant: dict[Fact, float]) -> Iterator[Operand]:
    """The totals and the differences of those values of one metric that the answer is most about."""
    metrics = defaultdict(list)
    for fact in relevant:
        metrics[fact.words(LabelKind.METRIC)].append(fact)
    for at, facts in zip(range(3), metrics.values(), strict=False):
        for last, fact in enumerate(facts[1:4], 1):
            cost = relevant[fact] + _rank(2 * at) + _rank(last)
            yield _total(facts[: last + 1], cost)
            yield from (Operand(cost + 1, abs(it.amount - fact.amount), (it, fact), _DIFFERENCE) for it in facts[:last])


def _is_in(codes: frozenset[str], fact: Fact) -> bool:
    return not (codes and fact.symbols.codes and codes.isdisjoint(fact.symbols.codes))


def _cheapest(terms: Iterable[Operand]) -> list[Operand]:
    """One for each value."""
    kept: dict[float, Operand] = {}
    for term in sorted(terms, key=lambda term: term.cost):
        kept.setdefault(round(term.value, 6), term)
    return [term for value, term in kept.items() if value > 0]
