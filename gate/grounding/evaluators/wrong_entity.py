"""One account's or subsidiary's figure is given as another's."""

from gate.grounding.fact import Kind
from gate.grounding.tracing import Tracing

TYPE = "wrong-entity"


def evaluate(tracing: Tracing) -> str | None:
    return tracing.mislabelled(Kind.ENTITY, "entity")
