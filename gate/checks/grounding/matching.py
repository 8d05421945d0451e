"""Looks up the facts that have a figure's value, or only its digits."""

from collections.abc import Collection, Iterator

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import NO_SYMBOLS, Fact
from gate.checks.grounding.statement import Statement
from gate.figures.figure import Unit

_FACTORS = (1, 1e3, 1e6, 1e9, 1e12, 100, 0.01, 1e-3, 1e-6, 1e-9, 1e5, 1e7, 10, 0.1)


def matches(statement: Statement, evidence: FactIndex, spoken_scales: Collection[float] = ()) -> list[Fact]:
    """A figure may leave off a scale that the answer or the question gives elsewhere, as working does."""

    def is_abridged(fact: Fact) -> bool:
        is_bare = not statement.symbols.scales and statement.covers(fact.digits) and statement.has_unit(fact)
        if is_bare and fact.scales[0] in spoken_scales:
            return True
        is_decimal = statement.unit is Unit.NUMBER and statement.size % 1 and statement.symbols == NO_SYMBOLS
        return bool(is_decimal) and any(statement.covers(fact.amount / scale) for scale in spoken_scales)

    return [fact for fact in _same_digits(statement, evidence) if statement.agrees(fact) or is_abridged(fact)]


def lookalikes(statement: Statement, evidence: FactIndex) -> list[Fact]:
    """The facts that would match at another scale, or in another unit."""
    found = (fact for fact in _same_digits(statement, evidence) if not fact.is_count and not statement.agrees(fact))
    return [fact for fact in found if _looks_like(statement, fact)]


def _looks_like(statement: Statement, fact: Fact) -> bool:
    is_rate = statement.unit is Unit.PERCENT
    if abs(fact.digits) == abs(float(statement.passage.figure.digits)) or not statement.has_direction(fact):
        return True
    factors = (1, 100, 0.01) if is_rate else (1, 1e3, 1e6, 1e9, 1e12, 1e-3, 1e-6, 1e-9)
    is_rescaled = any(statement.covers(fact.digits * factor) for factor in factors)
    is_rescaled |= statement.significance > 2 and statement.has_digits(fact)
    return is_rescaled and is_rate == (fact.symbols.unit is Unit.PERCENT)


def _same_digits(statement: Statement, evidence: FactIndex) -> Iterator[Fact]:
    found = [fact for factor in _FACTORS for fact in evidence.between(statement.low / factor, statement.high / factor)]
    if statement.symbols.measure:
        found += (fact for fact in evidence.facts if fact.symbols.measure and statement.has_size(fact))
    return iter(dict.fromkeys(found))
