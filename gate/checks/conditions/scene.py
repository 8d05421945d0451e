"""What a condition sees of a trace: each call with its own result, and the turn that it was made in."""

from collections.abc import Sequence

from gate.checks.conditions.evaluate import answers
from gate.checks.python import turn_of
from gate.core.json_values import Json, load
from gate.core.trace import Step, StepKind, Trace


def holds_for(condition: str, trace: Trace, indexes: Sequence[int]) -> list[bool | str]:
    """For the call at each index of `trace.steps`, whether the condition holds, or why that cannot be said."""
    steps = (*trace.history, *trace.steps)
    moments = [_moment(steps, len(trace.history) + index) | {"turn": turn_of(trace, index)} for index in indexes]
    return answers(condition, calls_in(steps) if "calls" in condition else [], moments) if moments else []


def _moment(steps: Sequence[Step], at: int) -> Json:
    before = steps[:at]
    return {
        "at": at,
        "earlier": sum(step.kind is StepKind.CALL for step in before),
        "args": steps[at].args,
        "last_user": next((step.text for step in reversed(before) if step.kind is StepKind.USER), ""),
    }


def calls_in(steps: Sequence[Step]) -> list[Json]:
    """`seen` is where the result comes among the steps. A call that got none has null, and is never seen."""
    calls: list[Json] = []
    batches: list[list[tuple[Step, Json]]] = []  # Of the calls that were made together, those that still wait.
    for index, step in enumerate(steps):
        if step.kind is StepKind.CALL:
            call = {"name": step.tool, "args": step.args or {}, "result": None, "is_error": False, "seen": len(steps)}
            calls.append(call)
            if not batches or steps[index - 1].kind is not StepKind.CALL:
                batches.append([])
            batches[-1].append((step, call))
        elif step.kind is StepKind.RESULT and (asked := _take(batches, step)):
            asked.update(result=parsed(step.text), is_error=step.is_error, seen=index)
    return calls


def _take(batches: list[list[tuple[Step, Json]]], result: Step) -> Json | None:
    """Ids repeat, even within a batch, whose calls are then answered in order."""
    for batch in reversed(batches):
        for place, (step, _) in enumerate(batch):
            if step.call_id == result.call_id and result.tool in (None, step.tool):
                return batch.pop(place)[1]
    return None


def parsed(text: str) -> object:
    value = load(text)
    return text if value is None and text.strip() != "null" else value
