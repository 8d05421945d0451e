"""Works out an amount of money in several steps: prices are added up, multiplied by a quantity, and set off.

Enough sums give any amount by chance. So they are tried from the likeliest on, and the search stops once those that it
has tried would have hit a wrong amount too often. An amount with cents, or a large one, allows a longer search.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import log2
from typing import NamedTuple

from gate.checks.grounding.calculations.arithmetic import Calculation, Computed, may_be_money
from gate.checks.grounding.calculations.operands import Operand
from gate.checks.grounding.statements.statement import Statement

_MOST_PAIRED, _MOST_MULTIPLIED, _MOST_MIXED, _LONGEST_MIX = 40, 12, 9, 4
_OPERATION = 1.0  # The cost of one more addition or subtraction.
_BUDGET = 0.6  # The most that a sum may cost, as a share of the bits that the amount takes to write.
_ALWAYS_TRIED = 2  # Results, however small or round the amount is.


class _Sum(NamedTuple):
    cost: float
    value: float
    terms: tuple[Operand, ...]
    is_net: bool = False  # One of the terms is subtracted.
    factor: Operand | None = None

    def is_idle(self, statement: Statement) -> bool:
        """True where it only adds what it takes away again, or one of its terms is the amount already."""
        used = [[fact for fact in term.operands[:_MOST_PAIRED] if may_be_money(fact)] for term in self.terms]
        if len(used) > 1 and any(statement.covers(term.value) for term in self.terms):
            return True
        if Calculation.DIFFERENCE not in self.computed().needs:
            return False
        places = [{(fact.written, fact.place) for fact in facts} for facts in used]
        is_undone = any(one & other for one, other in combinations(places, 2))
        return is_undone or any(statement.covers(fact.amount) for facts in used for fact in facts)

    def computed(self) -> Computed:
        parts = (*self.terms, self.factor) if self.factor else self.terms
        steps = [step for step in Calculation if any(step in term.steps for term in parts)]
        if len(self.terms) > 1:
            steps.insert(0 if self.factor else len(steps), Calculation.DIFFERENCE if self.is_net else Calculation.SUM)
        operands = tuple(fact for term in parts for fact in term.operands)
        return Computed(self.value, steps[-1], operands, frozenset(steps))


def worked_out(statement: Statement, amounts: list[Operand], factors: list[Operand], chance: float) -> list[Computed]:
    """The calculations that give the amount. `chance` is how often one may be found for a wrong amount."""
    size = statement.size
    values = 1.5 * size / statement.grain  # How many there are to choose from, between half and twice the amount.
    room = max(chance * values, _ALWAYS_TRIED * statement.is_exact)
    budget = _BUDGET * log2(values) + _OPERATION / 2
    near = (it for it in _sums(amounts, factors, budget) if size / 2 <= it.value <= size * 2 and it.cost <= budget)
    misses: set[float] = set()
    hits = []
    for each in sorted(near, key=lambda it: it.cost):
        if len(misses) + 1 > room:
            break
        if not statement.covers(each.value):
            misses.add(round(each.value, 6))
        elif not each.is_idle(statement):
            hits.append(each.computed())
    return hits


def _sums(amounts: list[Operand], factors: list[Operand], budget: float) -> Iterator[_Sum]:
    multiples = (term.times(factor) for term in amounts[:_MOST_PAIRED] for factor in factors)
    terms = sorted([*amounts, *multiples], key=lambda term: term.cost)
    yield from (_Sum(term.cost, term.value, (term,)) for term in terms if term.steps)
    for pair in combinations(terms[:_MOST_PAIRED], 2):
        yield from _signed(pair, budget)
    for pair in combinations(amounts[:_MOST_MULTIPLIED], 2):
        for each, factor in product(_signed(pair, budget), factors):
            yield _Sum(each.cost + factor.cost, each.value * factor.value, pair, each.is_net, factor)
    singles = [term for term in amounts if not term.steps][:_MOST_MIXED]
    for size in range(3, _LONGEST_MIX + 1):
        for group in combinations(singles, size):
            yield from _signed(group, budget)


def _signed(terms: tuple[Operand, ...], budget: float) -> Iterator[_Sum]:
    """Each way to add and subtract them."""
    cost = sum(term.cost + _OPERATION for term in terms) - _OPERATION
    values = [terms[0].value] if cost <= budget else []
    for term in terms[1:]:
        values = [value + term.value for value in values] + [value - term.value for value in values]
    return (_Sum(cost, abs(value), terms, is_net=at > 0) for at, value in enumerate(values))
