"""A figure with no source, or one copied from the prompt's examples."""

from gate.checks.grounding.tracing import Tracing

TYPE = "hallucination"


def evaluate(tracing: Tracing) -> str | None:
    if tracing.match or tracing.lookalike or tracing.results:
        return None
    where = (
        "only in the prompt's examples" if tracing.is_from_example else "in no tool result and no message of the user"
    )
    instead = f" The data has {tracing.expected}." if tracing.expected else ""
    return f"The answer gives {tracing.quoted}, which is {where}.{instead}"
