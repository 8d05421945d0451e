"""The right customer and period, with another metric's value or name."""

from gate.grounding.fact import Kind
from gate.grounding.tracing import Tracing

TYPE = "metric-swap"


def evaluate(tracing: Tracing) -> str | None:
    return tracing.mislabelled(Kind.METRIC, "metric")
