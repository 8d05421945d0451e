"""The agent's own arithmetic, where the configuration does not allow it."""

from gate.checks.grounding.tracing import Tracing

TYPE = "unauthorized-calculation"


def evaluate(tracing: Tracing) -> str | None:
    if not tracing.results or any(result.calculation in tracing.allowed for result in tracing.results):
        return None
    kind = tracing.results[0].calculation
    return f"The answer gives {tracing.quoted}, {tracing.source}. If that is wanted, add `{kind}` to `calculations`."
