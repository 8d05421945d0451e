"""One account's or subsidiary's figure is given as another's."""

from gate.checks.grounding.fact import LabelKind
from gate.checks.grounding.tracing import Tracing

TYPE = "wrong-entity"


def evaluate(tracing: Tracing) -> str | None:
    return tracing.mislabelled(LabelKind.ENTITY, "entity")
