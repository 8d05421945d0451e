"""Finds the likeliest source of each figure in an answer: a fact, a fact with other symbols, or a calculation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import isclose

from gate.checks.grounding.calculations.arithmetic import Calculation, Computed
from gate.checks.grounding.calculations.search import CalculationSearch
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.failures.hallucination import is_clearly_from, is_incidental
from gate.checks.grounding.failures.mix_ups import MOST_COMPARED, conflicts, expected_fact
from gate.checks.grounding.failures.unauthorized_calculation import describe
from gate.checks.grounding.failures.wrong_period import other_distance
from gate.checks.grounding.failures.wrong_symbols import find_lookalike
from gate.checks.grounding.statements.naming import Conflict, Naming, QuestionAndAnswer
from gate.checks.grounding.statements.statement import Statement, read_statements
from gate.checks.grounding.words.labels import LabelKind
from gate.checks.grounding.words.symbols import Symbols
from gate.figures.figure import Figure, Unit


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

    @property
    def quoted(self) -> str:
        return self.statement.quoted

    @property
    def source(self) -> str:
        """The value that it matched, or the calculation that gives it."""
        return describe(self.results[0]) if self.results else str(self.match or self.lookalike or "no source")


class Tracer:
    def __init__(self, answer: str, question: str, index: FactIndex, allowed: frozenset[Calculation]) -> None:
        self._index = index
        self._exchange = QuestionAndAnswer(question, answer, index)
        self._search = CalculationSearch(index, question, allowed)

    def tracings(self, figures: Iterable[Figure]) -> Iterator[Tracing]:
        """In order, less the figures that need no source."""
        statements = read_statements(self._exchange.answer, figures, self._index)
        namings = [Naming(statement, self._index, self._exchange) for statement in statements]
        direct: list[Tracing] = []
        for naming in namings:
            direct.append(_direct(naming, direct[-1].match if direct else None))
        operands = [tracing.match for tracing in direct]
        rightly_given = {tracing.match for tracing in direct if tracing.match and not tracing.conflict}
        for at, (naming, found) in enumerate(zip(namings, direct, strict=True)):
            # Where what it seems to name has its own figure in the answer, this one is context.
            if found.match and (not found.conflict or found.conflict.rival in rightly_given):
                yield Tracing(found.statement, found.match)
            elif tracing := self._indirect(naming, found, _nearest(operands, at)):
                operands[at] = _as_operand(tracing)
                yield tracing

    def _indirect(self, naming: Naming, direct: Tracing, stated: list[Fact]) -> Tracing | None:
        """For a figure that no fact has under its name. `stated` are the answer's other figures, the nearest first."""
        match, conflict, expected = direct.match, direct.conflict, expected_fact(naming)
        if not (match and is_clearly_from(naming, match)) and is_incidental(naming, expected):
            return None
        if match and conflict and not naming.statement.may_be_accident(match, self._index):
            results = self._instead_of_copy(naming, match, stated, conflict.kind)
            return Tracing(naming.statement, results=results) if results else direct
        return self._unmatched(naming, expected, stated)

    def _unmatched(self, naming: Naming, expected: Fact | None, stated: list[Fact]) -> Tracing:
        """Three of a fact's digits in another unit are likelier than any calculation."""
        statement = naming.statement
        if lookalike := find_lookalike(naming):
            if statement.significance > 2:
                return Tracing(statement, lookalike=lookalike)
            results = self._instead_of_copy(naming, lookalike, stated)
        else:
            results = self._search.results(naming, stated)
            lookalike = expected if expected and statement.copies(expected) and not expected.is_count else None
        if results:
            return Tracing(statement, results=results)
        return Tracing(statement, lookalike=lookalike, expected=expected)

    def _instead_of_copy(
        self, naming: Naming, source: Fact, stated: list[Fact], fault: LabelKind | None = None
    ) -> list[Computed]:
        """The calculations that give the figure, if they are likelier than a faulty copy of `source`."""
        statement = naming.statement
        results, is_copied = self._search.results(naming, stated), statement.copies(source)
        if is_copied:
            # Every digit of a source's value is likelier than a calculation that only rounds to it.
            results = [result for result in results if isclose(abs(result.value), statement.size)]
            results = [result for result in results if not (fault and _shares_fault(naming, result, fault))]
        return results if results and self._search.is_cued(statement, results, is_copied=is_copied) else []


def _direct(naming: Naming, anchor: Fact | None) -> Tracing:
    """The fact with the figure's value whose labels fit best. `anchor` is the source of the figure before."""
    found = naming.statement.matches(naming.index, naming.exchange.scales)
    if not found:
        return Tracing(naming.statement)
    if len(found) > MOST_COMPARED:
        found = sorted(found, key=lambda fact: -len(set(naming.labels).intersection(fact.labels)))[:MOST_COMPARED]
    judged = ((conflicts(naming, fact), fact) for fact in found)
    faults, fact = min(judged, key=lambda pair: (len(pair[0]), not naming.is_named(pair[1]), pair[1].is_count))
    return Tracing(naming.statement, fact, faults[0] if faults else other_distance(naming, fact, anchor))


def _shares_fault(naming: Naming, result: Computed, kind: LabelKind) -> bool:
    """September's total is September's still, when it is reached by adding September's parts."""
    faults = ({conflict.kind for conflict in conflicts(naming, fact)} for fact in result.operands)
    is_one_record = len({id(fact.row) for fact in result.operands}) == 1 < len(result.operands)
    return kind is not LabelKind.METRIC and is_one_record and all(kind in kinds for kinds in faults)


def _nearest(operands: list[Fact | None], own: int) -> list[Fact]:
    """Those of the figures around the one at `own`. Of two as near, the earlier comes first."""
    nearest = sorted(range(max(own - 12, 0), min(own + 13, len(operands))), key=lambda at: abs(at - own + 0.6))
    return list(dict.fromkeys(fact for at in nearest if at != own and (fact := operands[at])))


def _as_operand(tracing: Tracing) -> Fact | None:
    """A result can go into the next step of the working."""
    if not tracing.results:
        return tracing.match
    result, figure = tracing.results[0], tracing.statement.passage.figure
    if figure.unit is Unit.PERCENT:
        return Fact(result.value, figure.text, "the answer", Symbols((1,), Unit.PERCENT))
    first = result.operands[0]
    symbols = Symbols() if result.calculation in (Calculation.RATIO, Calculation.GROWTH) else first.symbols
    return Fact(result.value / (symbols.scales or (1,))[0], figure.text, "the answer", symbols)
