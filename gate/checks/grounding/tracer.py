"""Finds the likeliest source of each figure in an answer: a fact, a fact with other symbols, or a calculation."""

from collections.abc import Callable, Iterable, Sequence
from math import isclose
from typing import NamedTuple

from gate.checks.grounding.calculations.arithmetic import Calculation, Computed
from gate.checks.grounding.calculations.operands import Surroundings
from gate.checks.grounding.calculations.search import CalculationSearch
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.failures.hallucination import is_clearly_from, is_identifier, is_incidental
from gate.checks.grounding.failures.mix_ups import MOST_COMPARED, conflicts, expected_fact
from gate.checks.grounding.failures.wrong_period import other_distance
from gate.checks.grounding.failures.wrong_symbols import find_lookalike
from gate.checks.grounding.statements.naming import Naming, QuestionAndAnswer
from gate.checks.grounding.statements.statement import read_statements
from gate.checks.grounding.words.labels import LabelKind
from gate.checks.grounding.worksheet import Tracing, Worksheet
from gate.figures.figure import Figure

Figures = Sequence[Figure]


class Turn(NamedTuple):
    question: str
    answer: str


class Tracer:
    """`earlier` are the agent's turns before the answer. A figure of theirs counts only if it has a source itself."""

    def __init__(
        self, index: FactIndex, allowed: frozenset[Calculation], earlier: Iterable[tuple[Turn, Figures]]
    ) -> None:
        self._index, self._search = index, CalculationSearch(index, allowed)
        self._untraced = iter(earlier)
        self._earlier: list[Tracing] = []  # The latest first.
        self._earlier_words = frozenset[str]()

    def tracings(self, turn: Turn, figures: Figures) -> list[Tracing]:
        """In order, less the figures that need no source. Earlier turns are read only if a figure lacks one."""
        return self._traced(turn, figures, self._catch_up)

    def _catch_up(self) -> None:
        for turn, figures in self._untraced:
            self._earlier[:0] = [
                each for each in reversed(self._traced(turn, figures, lambda: None)) if each.has_source
            ]
            self._earlier_words |= frozenset(self._index.lexicon.words(f"{turn.question} ; {turn.answer}"))

    def _traced(self, turn: Turn, figures: Figures, catch_up: Callable[[], None]) -> list[Tracing]:
        exchange = QuestionAndAnswer(turn.question, turn.answer, self._index)
        namings = [Naming(it, self._index, exchange) for it in read_statements(turn.answer, figures, self._index)]
        direct: list[Tracing] = []
        for naming in namings:
            direct.append(_direct(naming, direct[-1].match if direct else None))
        rightly_given = {tracing.match for tracing in direct if tracing.match and not tracing.conflict}
        sheet = Worksheet(turn.answer, figures, direct)
        waiting = []
        for at, (naming, found) in enumerate(zip(namings, direct, strict=True)):
            if (working := sheet.working(at)) and working.is_false:
                sheet.tracings[at] = Tracing(found.statement, false_working=working)
            # Where what it seems to name has its own figure in the answer, this one is context.
            elif found.match and (not found.conflict or found.conflict.rival in rightly_given):
                sheet.tracings[at] = Tracing(found.statement, found.match)
            elif _needs_no_source(naming, found.match):
                sheet.needless.add(at)
            else:
                waiting.append(at)
        # A total may come before the results that it adds up.
        for _ in range(2):
            for at in waiting:
                catch_up()
                sheet.tracings[at] = self._indirect(namings[at], direct[at], sheet, at)
            solved = [at for at in waiting if sheet.tracings[at].results]
            waiting = [at for at in waiting if not sheet.tracings[at].has_source and at < max(solved, default=0)]
        return [each for at, each in enumerate(sheet.tracings) if at not in sheet.needless]

    def _indirect(self, naming: Naming, direct: Tracing, sheet: Worksheet, at: int) -> Tracing:
        """For a figure that no fact has under its name."""
        statement, match, conflict = naming.statement, direct.match, direct.conflict
        if results := sheet.shown(at) or sheet.repeated(at, self._earlier):
            return Tracing(statement, results=results)
        around = sheet.around(at, self._earlier, self._earlier_words)
        if match and conflict and not statement.may_be_accident(match, self._index):
            results = self._instead_of_copy(naming, match, around, conflict.kind)
            return Tracing(statement, results=results) if results else direct
        return self._unmatched(naming, around)

    def _unmatched(self, naming: Naming, around: Surroundings) -> Tracing:
        """Three of a fact's digits in another unit are likelier than any calculation."""
        statement, expected = naming.statement, expected_fact(naming)
        if lookalike := find_lookalike(naming):
            if statement.significance > 2:
                return Tracing(statement, lookalike=lookalike)
            results = self._instead_of_copy(naming, lookalike, around)
        else:
            results = self._search.results(naming, around)
            lookalike = expected if expected and statement.copies(expected) and not expected.is_count else None
        if results:
            return Tracing(statement, results=results)
        return Tracing(statement, lookalike=lookalike, expected=expected)

    def _instead_of_copy(
        self, naming: Naming, source: Fact, around: Surroundings, fault: LabelKind | None = None
    ) -> list[Computed]:
        """The calculations that give the figure, if they are likelier than a faulty copy of `source`."""
        statement = naming.statement
        results, is_copied = self._search.results(naming, around), statement.copies(source)
        if is_copied:
            # Every digit of a source's value is likelier than a calculation that only rounds to it.
            results = [result for result in results if isclose(abs(result.value), statement.size)]
            results = [result for result in results if not (fault and _shares_fault(naming, result, fault))]
        return results if results and self._search.is_cued(naming, results, is_copied=is_copied) else []


def _needs_no_source(naming: Naming, match: Fact | None) -> bool:
    if is_identifier(naming):
        return True
    return not (match and is_clearly_from(naming, match)) and is_incidental(naming, expected_fact(naming))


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
