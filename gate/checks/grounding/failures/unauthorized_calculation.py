"""The agent's own arithmetic, where the configuration does not allow it."""

from collections.abc import Iterable

from gate.checks.grounding.calculations.arithmetic import Calculation, Computed
from gate.checks.grounding.statements.statement import Statement

TYPE = "unauthorized-calculation"
# What an allowed calculation may show on its way.
_STEPS = {
    Calculation.GROWTH: {Calculation.DIFFERENCE, Calculation.RATIO},
    Calculation.AVERAGE: {Calculation.SUM},
    Calculation.SHARE: {Calculation.SUM, Calculation.RATIO},
}
_SHOWN = 3


def with_steps(allowed: frozenset[Calculation], done: Iterable[Computed]) -> frozenset[Calculation]:
    """The allowed calculations, and the steps of those of them that the answer does."""
    return allowed.union(*(_STEPS.get(result.calculation, ()) for result in done if result.calculation in allowed))


def describe(result: Computed) -> str:
    more = f" and {len(result.operands) - _SHOWN:,} more" if len(result.operands) > _SHOWN else ""
    name = "calculation in several steps, out" if len(result.needs) > 1 else result.calculation
    return f"its own {name} of {' and '.join(map(str, result.operands[:_SHOWN]))}{more}"


def reason(statement: Statement, result: Computed) -> str:
    names = " and ".join(f"`{each}`" for each in Calculation if each in result.needs)
    remedy = f"If that is wanted, add {names} to `calculations`."
    return f"The answer gives {statement.quoted}, {describe(result)}. {remedy}"
