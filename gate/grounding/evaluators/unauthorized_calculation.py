"""The agent's own arithmetic, where the configuration does not allow it."""

from gate.grounding.tracing import Tracing

TYPE = "unauthorized-calculation"
_SHOWN = 3


def evaluate(tracing: Tracing) -> str | None:
    if not tracing.results or any(result.calculation in tracing.allowed for result in tracing.results):
        return None
    _, calculation, operands = tracing.results[0]
    more = f" and {len(operands) - _SHOWN:,} more" if len(operands) > _SHOWN else ""
    return (
        f"The answer gives {tracing.quoted}, its own {calculation} of {' and '.join(map(str, operands[:_SHOWN]))}{more}."
        f" If that is wanted, add `{calculation}` to `calculations`."
    )
