"""Finds the likeliest source of each figure in an answer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import isclose

from gate.checks.grounding.arithmetic import Calculation, Computed
from gate.checks.grounding.derivation import Deriver
from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, LabelKind, Symbols
from gate.checks.grounding.incidental import FEW, is_aside, is_incidental
from gate.checks.grounding.matching import lookalikes, matches
from gate.checks.grounding.naming import Naming
from gate.checks.grounding.passages import read_passages
from gate.checks.grounding.relative import misplaced
from gate.checks.grounding.scopes import Talk
from gate.checks.grounding.statement import Statement
from gate.checks.grounding.tracing import Tracing
from gate.core.patterns import lazy_re
from gate.figures.figure import Figure, Unit

_MOST_CHANCE = 0.1  # Of a match by accident, above which a value under another label is no sign of a mix-up.
_MOST_COMPARED = 50
_RECENT = lazy_re(r"(?i)\b(?:last|past|next|trailing|[uú]ltim[oa]s|pr[oó]xim[oa]s) $")
_SPAN = lazy_re(r"[ -](?:day|week|month|quarter|year|hour|d[ií]a|semana|mes|trimestre|año|hora)")
_LAST_WORD = lazy_re(r"\w+\W$")


class Tracer:
    def __init__(self, answer: str, question: str, evidence: FactIndex, allowed: frozenset[Calculation]) -> None:
        self._answer, self._evidence = answer, evidence
        self._talk = Talk.of(answer, question, evidence)
        self._deriver = Deriver(evidence, question, allowed)

    def tracings(self, figures: list[Figure]) -> Iterator[Tracing]:
        """In order, less the figures that need no source."""
        passages = read_passages(self._answer, [figure for figure in figures if not self._is_in_name(figure)])
        namings = [Naming(Statement.of(each), self._evidence, self._talk) for each in passages if not is_aside(each)]
        direct = [self._direct(naming) for naming in namings]
        for index, (naming, tracing) in enumerate(zip(namings, direct, strict=True)):
            if tracing and tracing.match and not tracing.conflict:
                anchor = previous.match if index and (previous := direct[index - 1]) else None
                direct[index] = replace(tracing, conflict=misplaced(naming, tracing.match, anchor, self._evidence))
        operands = [tracing.match if tracing else None for tracing in direct]
        rightly_given = {tracing.match for tracing in direct if tracing and not tracing.conflict}
        for index, (naming, tracing) in enumerate(zip(namings, direct, strict=True)):
            if tracing and tracing.conflict and tracing.conflict.rival in rightly_given:
                # What it seems to name has its own figure in the answer, so this one is context.
                tracing = replace(tracing, conflict=None)
            elif tracing is None or tracing.conflict:
                tracing = self._indirect(naming, tracing, _nearest(operands, index))
            if tracing:
                operands[index] = _as_operand(tracing)
                yield tracing

    def _direct(self, naming: Naming) -> Tracing | None:
        statement = naming.statement
        found = matches(statement, self._evidence, self._talk.scales)
        if len(found) > _MOST_COMPARED:
            found = sorted(found, key=lambda fact: -len(set(naming.labels).intersection(fact.labels)))[:_MOST_COMPARED]
        judged = [(naming.conflicts(fact), fact) for fact in found]
        if not judged:
            return None
        conflicts, fact = min(judged, key=lambda pair: (len(pair[0]), not naming.is_named(pair[1]), pair[1].is_count))
        return Tracing(statement, fact, conflicts[0] if conflicts else None)

    def _indirect(self, naming: Naming, mislabelled: Tracing | None, stated: list[Fact]) -> Tracing | None:
        statement, expected = naming.statement, self._expected(naming)
        match = mislabelled.match if mislabelled else None
        is_mixed_up = match is not None and self._chance(statement, match) <= _MOST_CHANCE
        is_telling = statement.size > FEW or not statement.size.is_integer()
        is_data = match is not None and not match.is_count and (is_telling or naming.is_named(match))
        if not is_data and is_incidental(naming, expected, self._evidence, self._answer):
            return None
        lookalike = self._lookalike(naming)
        if lookalike and statement.significance > 2 and not is_mixed_up:
            return Tracing(statement, lookalike=lookalike)
        results = self._deriver.derive(statement, naming, stated) if statement.size else []
        copied = match if is_mixed_up else lookalike
        is_copied = copied is not None and statement.has_digits(copied) and statement.significance > 1
        if is_copied:
            # Every digit of a source's value is likelier than a calculation that only rounds to it.
            results = [result for result in results if isclose(abs(result.value), statement.size)]
        if is_copied and is_mixed_up and mislabelled and (conflict := mislabelled.conflict):
            # September's total is September's still, when it is reached by adding September's parts.
            results = [result for result in results if not _shares_fault(naming, result, conflict.kind)]
        if expected and not (lookalike or results or is_mixed_up) and statement.has_digits(expected):
            lookalike = expected if statement.significance > 1 and not expected.is_count else None
        is_cued = bool(results) and self._deriver.is_cued(statement, results, is_copied=is_copied)
        if is_cued or (results and not (is_mixed_up or lookalike)):
            return Tracing(statement, results=results)
        return mislabelled if is_mixed_up else Tracing(statement, lookalike=lookalike, expected=expected)

    def _lookalike(self, naming: Naming) -> Fact | None:
        """Four of a value's own digits are telling even under another label."""
        statement = naming.statement
        telling = (fact for fact in lookalikes(statement, self._evidence) if self._is_telling(naming, fact))
        alike = list(islice(telling, _MOST_COMPARED))
        copied = (fact for fact in alike if statement.significance > 3 and statement.has_digits(fact))
        return next((fact for fact in alike if not naming.conflicts(fact)), None) or next(copied, None)

    def _expected(self, naming: Naming) -> Fact | None:
        """The fact that has all the labels which the answer gives the figure."""
        groups = [self._evidence.labelled.get(label, []) for label in naming.labels if label.kind is not LabelKind.TAG]
        fewest = min(filter(None, groups), key=len, default=[])[:_MOST_COMPARED]
        named = (fact for fact in fewest if fact.is_data and naming.is_named(fact))
        return next((fact for fact in named if not naming.conflicts(fact)), None)

    def _chance(self, statement: Statement, fact: Fact) -> float:
        """How likely the figure is to match some value by accident. Matching every digit is less likely."""
        size = abs(fact.digits)
        chance = self._evidence.crowding(size, size * (statement.high - statement.low) / (statement.size or 1))
        return chance / 4 if statement.has_digits(fact) else chance

    def _is_telling(self, naming: Naming, fact: Fact) -> bool:
        """Whether the same digits in another unit are more than an accident."""
        statement, is_named = naming.statement, naming.is_loosely_named(fact)
        if is_named and any(label in fact.labels for label in naming.labels if label.kind is not LabelKind.METRIC):
            return True
        is_close = is_named or statement.has_digits(fact) or statement.significance > 2
        return is_close and self._chance(statement, fact) <= _MOST_CHANCE

    def _is_in_name(self, figure: Figure) -> bool:
        """True for the number of "Store 12" or of "the last 30 days"."""
        if _RECENT.search(self._answer[max(figure.start - 12, 0) : figure.start]):
            return bool(_SPAN.match(self._answer, figure.end))
        word = _LAST_WORD.search(self._answer[max(figure.start - 30, 0) : figure.start])
        if not word or not figure.text.isdigit():
            return False
        labels = self._evidence.named(self._evidence.lexicon.words(word[0] + figure.text))
        return any(figure.text in label.words and len(label.words) > 1 for label in labels)


def _shares_fault(naming: Naming, result: Computed, kind: LabelKind) -> bool:
    faults = ({conflict.kind for conflict in naming.conflicts(fact)} for fact in result.operands)
    is_one_record = len({id(fact.row) for fact in result.operands}) == 1 < len(result.operands)
    return kind is not LabelKind.METRIC and is_one_record and all(kind in kinds for kinds in faults)


def _nearest(operands: list[Fact | None], index: int) -> list[Fact]:
    places = sorted(range(max(index - 12, 0), min(index + 13, len(operands))), key=lambda at: abs(at - index + 0.6))
    return list(dict.fromkeys(fact for at in places if at != index and (fact := operands[at])))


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
