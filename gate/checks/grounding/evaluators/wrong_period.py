"""One period's figure is given as another's, or a year-on-year change as a month-on-month one."""

from gate.checks.grounding.fact import LabelKind
from gate.checks.grounding.tracing import Tracing

TYPE = "wrong-period"


def evaluate(tracing: Tracing) -> str | None:
    return tracing.mislabelled(LabelKind.PERIOD, "period")
