"""Finds the likeliest source of each figure in an answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gate.figures.figure import Figure, Unit
from gate.figures.reader import read_figures
from gate.grounding.derivation import Deriver
from gate.grounding.evidence import Evidence
from gate.grounding.fact import Fact, Kind, Symbols
from gate.grounding.incidental import is_aside, is_incidental
from gate.grounding.matching import lookalikes, matches
from gate.grounding.naming import Naming, read_scope
from gate.grounding.passages import read_passages, without_references
from gate.grounding.statement import Statement
from gate.grounding.tracing import Tracing

_MOST_CHANCE = 0.1  # Of a match by accident, above which a value under another label is no sign of a mix-up.
_MOST_COMPARED = 50
_LAST_WORD = re.compile(r"\w+\W$")


class Tracer:
    def __init__(self, answer: str, question: str, lang: str, evidence: Evidence) -> None:
        self._answer, self._evidence = answer, evidence
        figures = [figure for figure in read_figures(answer, lang) if not self._is_in_name(figure)]
        self._statements = [Statement.of(each) for each in read_passages(answer, figures) if not is_aside(each)]
        asked, words = read_scope(without_references(question), evidence), frozenset(evidence.lexicon.words(answer))
        asked = asked._replace(words=asked.words | {word for each in read_scope(question, evidence).labels for word in each.words})
        self._namings = {each: Naming(each, evidence, asked, words) for each in self._statements}
        self._matches = {each: matches(each, evidence, f"{question} {answer}") for each in self._statements}
        self._deriver = Deriver(evidence, question)

    def tracings(self) -> Iterator[Tracing]:
        """In order, less the figures that need no source."""
        direct = [self._direct(statement) for statement in self._statements]
        operands = [tracing.match if tracing else None for tracing in direct]
        given = set(operands)
        for index, (statement, tracing) in enumerate(zip(self._statements, direct, strict=True)):
            if tracing is None or (tracing.conflict and tracing.conflict.rival not in given - {None}):
                tracing = self._indirect(statement, tracing, _nearest(operands, index))
            elif tracing.conflict:
                # What it seems to name has its own figure in the answer, so this one is context.
                tracing = replace(tracing, conflict=None)
            if tracing:
                operands[index] = _as_operand(tracing)
                yield tracing

    def _direct(self, statement: Statement) -> Tracing | None:
        naming, found = self._namings[statement], self._matches[statement]
        if len(found) > _MOST_COMPARED:
            found = sorted(found, key=lambda fact: -len(set(naming.labels).intersection(fact.labels)))[:_MOST_COMPARED]
        judged = [(naming.conflicts(fact), fact) for fact in found]
        if not judged:
            return None
        conflicts, fact = min(judged, key=lambda pair: (len(pair[0]), not naming.is_named(pair[1]), pair[1].is_count))
        return Tracing(statement, fact, conflicts[0] if conflicts else None)

    def _indirect(self, statement: Statement, mislabelled: Tracing | None, stated: list[Fact]) -> Tracing | None:
        naming = self._namings[statement]
        expected = self._expected(statement, naming)
        if is_incidental(statement, naming, expected, self._evidence, self._answer):
            return None
        alike = [fact for fact in lookalikes(statement, self._evidence) if self._is_telling(statement, fact, naming)]
        lookalike = next((fact for fact in alike[:_MOST_COMPARED] if not naming.conflicts(fact)), None)
        is_mixed_up = mislabelled and mislabelled.match and self._chance(statement, mislabelled.match) <= _MOST_CHANCE
        if lookalike and statement.significance > 2 and not is_mixed_up:
            return Tracing(statement, lookalike=lookalike)
        results = self._deriver.derive(statement, naming, stated) if statement.size else []
        if results and not (is_mixed_up and expected and not self._deriver.is_cued(statement, results)):
            return Tracing(statement, results=results)
        if is_mixed_up:
            return mislabelled
        return Tracing(statement, lookalike=lookalike, expected=expected)

    def _expected(self, statement: Statement, naming: Naming) -> Fact | None:
        """The fact that has all the labels which the answer gives the figure."""
        groups = [self._evidence.labelled.get(label, []) for label in naming.labels if label.kind is not Kind.TAG]
        fewest = min(filter(None, groups), key=len, default=[])[:_MOST_COMPARED]
        return next((fact for fact in fewest if naming.is_named(fact) and not naming.conflicts(fact)), None)

    def _chance(self, statement: Statement, fact: Fact) -> float:
        size = abs(fact.digits)
        if statement.covers(fact.amount) and abs(abs(fact.amount) - statement.size) < 1e-9 * statement.size:
            return self._evidence.crowding(size, size * (statement.high - statement.low) / statement.size) / 4
        return self._evidence.crowding(size, size * (statement.high - statement.low) / (statement.size or 1))

    def _is_telling(self, statement: Statement, fact: Fact, naming: Naming) -> bool:
        """Whether the same digits in another unit are more than an accident."""
        is_copied = abs(fact.digits) == abs(float(statement.passage.figure.digits))
        if not (naming.is_named(fact) or is_copied or statement.significance > 2):
            return False
        is_owned = naming.is_named(fact) and any(each in fact.labels for each in naming.labels if each.kind is not Kind.METRIC)
        return is_owned or self._chance(statement, fact) <= _MOST_CHANCE

    def _is_in_name(self, figure: Figure) -> bool:
        """True for the number of "Store 12"."""
        word = _LAST_WORD.search(self._answer[max(figure.start - 30, 0) : figure.start])
        if not word or not figure.text.isdigit():
            return False
        labels = self._evidence.named(self._evidence.lexicon.words(word[0] + figure.text))
        return any(figure.text in label.words and len(label.words) > 1 for label in labels)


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
    symbols = Symbols() if result.calculation in ("ratio", "growth") else first.symbols
    return Fact(result.value / (symbols.scales or (1,))[0], figure.text, "the answer", symbols)
