"""The right customer and period, with another metric's value or name."""

from gate.checks.grounding.fact import LabelKind
from gate.checks.grounding.tracing import Tracing

TYPE = "metric-swap"


def evaluate(tracing: Tracing) -> str | None:
    return tracing.mislabelled(LabelKind.METRIC, "metric")
