"""The figures of one answer with the sources found so far, which can go into the working of the others."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from gate.checks.grounding.calculations.arithmetic import Calculation, Computed
from gate.checks.grounding.calculations.operands import Surroundings
from gate.checks.grounding.calculations.working import Working, shown_working
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.failures.unauthorized_calculation import describe
from gate.checks.grounding.statements.naming import Conflict
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.symbols import Symbols, shown_symbols
from gate.figures.figure import Figure, Unit

_ANSWER = "the answer"
_NEAR, _REACH = 12, 60  # In figures: how far away an operand can be, and an item of a total.
_MOST_TIMES = 1000


@dataclass(frozen=True)
class Tracing:
    """At most one of `match`, `lookalike` and `results` is set. With none, the figure has no source."""

    statement: Statement
    match: Fact | None = None  # The same value.
    conflict: Conflict | None = None  # How the answer mislabels the match.
    lookalike: Fact | None = None  # The same digits.
    results: list[Computed] = field(default_factory=list)
    expected: Fact | None = None  # What the data has under the name that the answer uses.
    is_from_example: bool = False
    false_working: Working | None = None  # What the answer says it equals, and it does not.

    @property
    def has_source(self) -> bool:
        return bool(self.match or self.results)

    @property
    def quoted(self) -> str:
        return self.statement.quoted

    @property
    def source(self) -> str:
        """The value that it matched, or the calculation that gives it."""
        return describe(self.results[0]) if self.results else str(self.match or self.lookalike or "no source")

    @cached_property
    def operand(self) -> Fact | None:
        """A result can go into the next step of the working."""
        if not self.results:
            return self.match
        result, figure = self.results[0], self.statement.passage.figure
        if figure.unit is Unit.PERCENT:
            return Fact(result.value, figure.text, _ANSWER, Symbols((1,), Unit.PERCENT))
        first = result.operands[0]
        symbols = Symbols() if result.calculation in (Calculation.RATIO, Calculation.GROWTH) else first.symbols
        if figure.unit is Unit.MONEY:
            symbols = Symbols(symbols.scales, Unit.MONEY, self.statement.symbols.codes)
        return Fact(result.value / (symbols.scales or (1,))[0], figure.text, _ANSWER, symbols)

    @cached_property
    def amount(self) -> Fact | None:
        """The operand, if it is money, at the scale that the answer gives it."""
        if not (self.operand and self.statement.is_amount):
            return None
        is_same = self.statement.covers(self.operand.amount)
        size = abs(self.operand.amount) if is_same else self.statement.size
        return replace(self.operand, digits=size, symbols=replace(self.operand.symbols, scales=()))


class Worksheet:
    def __init__(self, answer: str, figures: Sequence[Figure], tracings: Iterable[Tracing]) -> None:
        self._answer, self._figures = answer, figures
        self._starts = [figure.start for figure in figures]
        self.tracings = list(tracings)
        self.needless: set[int] = set()  # The places of those that need no source.

    def working(self, at: int) -> Working | None:
        is_amount = self.tracings[at].statement.is_amount
        return shown_working(self._answer, self._figures, self._place(at)) if is_amount else None

    def shown(self, at: int) -> list[Computed]:
        """The answer's own working for a figure, if it is right and what goes into it has a source."""
        working = self.working(at)
        if not working or not self.tracings[at].statement.covers(working.value):
            return []
        places = (place for place in range(max(at - _REACH, 0), at) if place not in self.needless)
        known = {self.tracings[place].statement.passage.figure: self.tracings[place].operand for place in places}
        operands = [fact for figure in working.operands if (fact := known.get(figure, _as_fact(figure)))]
        is_grounded = len(operands) == len(working.operands) and not known.keys().isdisjoint(working.operands)
        return [Computed(working.value, working.steps[0], operands, frozenset(working.steps))] if is_grounded else []

    def repeated(self, at: int, earlier: Sequence[Tracing]) -> list[Computed]:
        """The calculations behind the same figure, where the agent has given it before."""
        own = self.tracings[at].statement
        others = (*(self.tracings[place] for place in self._nearest(at, _REACH)), *earlier)
        return next((it.results for it in others if it.results and _is_same(own, it.statement)), [])

    def around(self, at: int, earlier: Sequence[Tracing], earlier_words: frozenset[str]) -> Surroundings:
        near = [self.tracings[place] for place in self._nearest(at, _NEAR)]
        figures = (self._figures[place] for place in _outward(self._place(at), _NEAR, len(self._figures)))
        numbers = {it.value: it for it in figures if it.unit is not Unit.MONEY and 1 < abs(it.value) <= _MOST_TIMES}
        return Surroundings(
            list(dict.fromkeys(each.operand for each in near if each.operand)),
            _amounts(near),
            [run for run in self._runs(at) if len(run) > 2],
            [_as_fact(figure) for figure in numbers.values()],
            _amounts(earlier),
            earlier_words,
        )

    def _runs(self, at: int) -> list[list[Fact]]:
        """The amounts that lead up to the figure or follow it, and those that the answer calls by one name."""
        before = [each.amount for each in self.tracings[max(at - _REACH, 0) : at][::-1] if each.amount]
        after = [each.amount for each in self.tracings[at + 1 : at + _REACH] if each.amount]
        alike = defaultdict(list)
        for each in (self.tracings[place] for place in self._nearest(at, _REACH)):
            if each.amount:
                alike[re.sub(r"[\W\d]", "", each.statement.passage.before)].append(each.amount)
        sizes = range(3, _NEAR + 1)
        return [
            *alike.values(),
            before,
            *self._columns(at),
            *(side[:size] for size in sizes for side in (before, after) if size <= len(side)),
        ]

    def _columns(self, at: int) -> list[list[Fact]]:
        """The last and the first amount of each line above the figure, as in a list of old and new prices."""
        top = self._answer.rfind("\n", 0, self.tracings[at].statement.passage.figure.start)
        lines = defaultdict(list)
        for each in self.tracings[max(at - _REACH, 0) : at]:
            if each.amount and (start := self._answer.rfind("\n", 0, each.statement.passage.figure.start)) < top:
                lines[start].append(each.amount)
        rows = list(lines.values())
        rows = rows[next((place for place, row in enumerate(rows) if len(row) > 1), len(rows)) :]
        return [[row[side] for row in rows] for side in (-1, 0)]

    def _nearest(self, at: int, reach: int) -> list[int]:
        return _outward(at, reach, len(self.tracings))

    def _place(self, at: int) -> int:
        """Among all the figures, of which some are not traced."""
        return bisect_left(self._starts, self.tracings[at].statement.passage.figure.start)


def _outward(own: int, reach: int, count: int) -> list[int]:
    """The places around one, the nearest first. Of two as near, the earlier comes first."""
    places = (at for at in range(max(own - reach, 0), min(own + reach + 1, count)) if at != own)
    return sorted(places, key=lambda at: abs(at - own + 0.6))


def _amounts(tracings: Iterable[Tracing]) -> list[Fact]:
    """A result is likelier to be used again than the items that went into it."""
    found = [(each.amount, 3 if each.results else 1) for each in tracings if each.amount]
    ranked = (amount for _, (amount, _) in sorted(enumerate(found), key=lambda it: it[0] / it[1][1]))
    return list({amount.digits: amount for amount in ranked}.values())


def _as_fact(figure: Figure) -> Fact:
    return Fact(float(figure.digits), figure.text, _ANSWER, shown_symbols(figure))


def _is_same(one: Statement, other: Statement) -> bool:
    is_alike = one.unit is other.unit and one.symbols.codes == other.symbols.codes
    return is_alike and (one.unit is not Unit.NUMBER or one.is_amount) and one.covers(other.size)
