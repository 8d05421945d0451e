"""Looks up the facts that have a figure's value, or only its digits."""

import re
from collections.abc import Iterator

from gate.figures.figure import Unit
from gate.grounding.evidence import Evidence
from gate.grounding.fact import Fact
from gate.grounding.statement import Statement

_FACTORS = (1, 1e3, 1e6, 1e9, 1e12, 100, 0.01, 1e-3, 1e-6, 1e-9, 1e5, 1e7)
_SCALE_WORDS = {
    1e3: re.compile(r"thousand|\bmil(?:es)?\b|\dk\b|000s?\b(?<![\d,]000)", re.I),
    1e6: re.compile(r"mill[ioó]|\dm{1,2}\b", re.I),
    1e9: re.compile(r"billion|mil millones|\dbn?\b", re.I),
}


def matches(statement: Statement, evidence: Evidence, conversation: str = "") -> list[Fact]:
    """A figure may leave off a scale that `conversation` gives elsewhere, as the steps of a calculation do."""

    def is_abridged(fact: Fact) -> bool:
        word = _SCALE_WORDS.get(fact.scales[0])
        is_bare = not statement.symbols.scales and statement.covers(fact.digits) and statement.has_unit(fact)
        return bool(is_bare and word and word.search(conversation))

    return [fact for fact in _same_digits(statement, evidence) if statement.agrees(fact) or is_abridged(fact)]


def lookalikes(statement: Statement, evidence: Evidence) -> list[Fact]:
    """The facts that would match at another scale, or in another unit."""
    is_rate = statement.unit is Unit.PERCENT
    digits = abs(float(statement.passage.figure.digits))
    return [
        fact
        for fact in _same_digits(statement, evidence)
        if not fact.is_count
        and not statement.agrees(fact)
        and (abs(fact.digits) == digits or (is_rate == (fact.symbols.unit is Unit.PERCENT) and _is_rescaled(statement, fact)))
    ]


def _is_rescaled(statement: Statement, fact: Fact) -> bool:
    factors = (1, 100, 0.01) if statement.unit is Unit.PERCENT else (1, 1e3, 1e6, 1e9, 1e12, 1e-3, 1e-6, 1e-9)
    return any(statement.covers(fact.digits * factor) for factor in factors)


def _same_digits(statement: Statement, evidence: Evidence) -> Iterator[Fact]:
    found = [fact for factor in _FACTORS for fact in evidence.between(statement.low / factor, statement.high / factor)]
    if statement.symbols.measure:
        found += (fact for fact in evidence.facts if fact.symbols.measure and statement.has_size(fact))
    return iter(dict.fromkeys(found))
