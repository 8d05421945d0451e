"""The right digits with the wrong currency, unit, scale or sign."""

from itertools import chain, islice

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.failures.mix_ups import MOST_COMPARED, conflicts
from gate.checks.grounding.statements.naming import Naming
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.labels import LabelKind, of_kind, without
from gate.figures.figure import Unit

TYPE = "wrong-symbols"
_SCALES = {0.01: "hundredths", 1e3: "thousands", 1e6: "millions", 1e9: "billions"}


def find_lookalike(naming: Naming) -> Fact | None:
    """The fact that would match at another scale, or in another unit."""
    statement = naming.statement
    others = (fact for fact in statement.candidates(naming.index) if not fact.is_count and not statement.agrees(fact))
    telling = (fact for fact in others if _looks_like(statement, fact) and _is_telling(naming, fact))
    alike = list(islice(telling, MOST_COMPARED))
    # Four of a value's own digits are telling even under another label.
    copied = (fact for fact in alike if statement.significance > 3 and statement.has_digits(fact))
    return next(chain((fact for fact in alike if not conflicts(naming, fact)), copied), None)


def reason(statement: Statement, fact: Fact) -> str:
    scale = f", in {_SCALES[fact.scales[0]]}" if fact.scales[0] in _SCALES and not fact.is_prose else ""
    return f"The answer gives {statement.quoted}, with the wrong {_fault(statement, fact)} for {fact}{scale}."


def _looks_like(statement: Statement, fact: Fact) -> bool:
    is_rate = statement.unit is Unit.PERCENT
    if abs(fact.digits) == abs(float(statement.passage.figure.digits)) or not statement.has_direction(fact):
        return True
    factors = (1, 100, 0.01) if is_rate else (1, 1e3, 1e6, 1e9, 1e12, 1e-3, 1e-6, 1e-9)
    is_rescaled = any(statement.covers(fact.digits * factor) for factor in factors)
    is_rescaled |= statement.significance > 2 and statement.has_digits(fact)
    return is_rescaled and is_rate == fact.is_percent


def _is_telling(naming: Naming, fact: Fact) -> bool:
    """Whether the same digits in another unit are more than an accident."""
    statement, own = naming.statement, fact.words(LabelKind.METRIC)
    # "Pipeline" names `open_pipeline` too.
    is_named = any(label.words <= own for label in of_kind(naming.labels, LabelKind.METRIC))
    if is_named and any(label in fact.labels for label in without(naming.labels, LabelKind.METRIC)):
        return True
    is_close = is_named or statement.has_digits(fact) or statement.significance > 2
    return is_close and not statement.may_be_accident(fact, naming.index)


def _fault(statement: Statement, fact: Fact) -> str:
    if not statement.has_unit(fact):
        return "currency" if statement.symbols.codes and fact.symbols.codes else "unit"
    if statement.has_size(fact):
        return "sign"
    return "unit" if statement.symbols.measure else "scale"
