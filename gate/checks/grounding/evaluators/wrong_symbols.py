"""The right digits with the wrong currency, unit, scale or sign."""

from gate.checks.grounding.fact import Fact
from gate.checks.grounding.statement import Statement
from gate.checks.grounding.tracing import Tracing

TYPE = "wrong-symbols"
_SCALES = {0.01: "hundredths", 1e3: "thousands", 1e6: "millions", 1e9: "billions"}


def evaluate(tracing: Tracing) -> str | None:
    if (fact := tracing.lookalike) is None:
        return None
    scale = f", in {_SCALES[fact.scales[0]]}" if fact.scales[0] in _SCALES and not fact.is_prose else ""
    return f"The answer gives {tracing.quoted}, with the wrong {_fault(tracing.statement, fact)} for {fact}{scale}."


def _fault(statement: Statement, fact: Fact) -> str:
    if not statement.has_unit(fact):
        return "currency" if statement.symbols.codes and fact.symbols.codes else "unit"
    if statement.has_size(fact):
        return "sign"
    return "unit" if statement.symbols.measure else "scale"
