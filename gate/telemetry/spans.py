"""One trial by the GenAI conventions: a tree of spans, and an event for each check. Plain records, with no SDK."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from gate.checks.base import Check
from gate.checks.judged import Judged
from gate.core.trace import Ending, Outcome, Request, Step, StepKind, Trace, Trial
from gate.telemetry import names

_REPLY = (StepKind.SAY, StepKind.CALL, StepKind.DELEGATE)
_ROLES = {StepKind.USER: "user", StepKind.RESULT: "tool"}
_NOT_JUDGED = "not-judged"


@dataclass
class Span:
    name: str
    start: float  # In seconds since 1970.
    end: float
    attributes: dict[str, Any]  # One that is None is left out.
    content: dict[str, Any] = field(default_factory=dict)  # Exported only by the opt-in.
    children: list["Span"] = field(default_factory=list)


def trial_span(agent: str, trace: Trace, start: float, end: float) -> Span:
    """The agent's span, over its model calls, its tool calls and the spans of the agents that it asked."""
    own = [step for step in trace.steps if step.agent is None]
    answer = trace.steps[-1:] if trace.answer_index is not None else ()
    asked = own[:-1] if own and answer and own[-1] is answer[0] else own
    content = {names.INPUT: _input_messages(asked), names.OUTPUT: _output_messages(answer) if answer else None}
    root = Span(f"{names.INVOKE_AGENT} {agent}", start, end, _agent(agent), content)
    root.attributes |= {
        names.INPUT_TOKENS[0]: trace.usage.input_tokens or None,
        names.OUTPUT_TOKENS[0]: trace.usage.output_tokens or None,
        names.ERROR: None if answer and trace.ending == "answered" else trace.ending.value,
    }
    parents: dict[str | None, Span] = {}
    parts = sorted([*_model_spans(trace), *_call_spans(trace, start, end)], key=lambda part: part[0])
    for _, asker, span in parts:
        parents.get(asker, root).children.append(span)
        if delegate := span.attributes.get(names.AGENT[0]):
            parents[delegate] = span
    return root


def _agent(name: str | None) -> dict[str, Any]:
    return {names.OPERATION: names.INVOKE_AGENT, names.PROVIDER[0]: "openai", names.AGENT[0]: name}


def _model_spans(trace: Trace) -> Iterator[tuple[int, str | None, Span]]:
    """Each with the index of its step, and the agent that made it."""
    starts = [request.step for request in trace.requests]
    for request, until in zip(trace.requests, [*starts[1:], len(trace.steps)], strict=False):
        reply = list(takewhile(lambda step: step.kind in _REPLY, trace.steps[request.step : until]))
        asker = reply[0].agent if reply else None
        span = _model_span(request)
        span.content = {
            names.INPUT: _input_messages(_history(trace.steps[: request.step], asker)),
            names.OUTPUT: _output_messages(reply),
        }
        yield request.step, asker, span


def _model_span(request: Request) -> Span:
    charge = request.usage.charges[0]
    attributes = {
        names.OPERATION: names.CHAT,
        # The conventions ask for the API that the client speaks, whoever serves it.
        names.PROVIDER[0]: "anthropic" if charge.asked.startswith("claude") else "openai",
        names.REQUEST_MODEL[0]: charge.asked or None,
        names.RESPONSE_MODEL[0]: charge.answered or None,
        names.INPUT_TOKENS[0]: charge.input_tokens or None,
        names.OUTPUT_TOKENS[0]: charge.output_tokens or None,
        names.CACHE_READ[0]: charge.cached_tokens or None,
        names.CACHE_WRITE[0]: charge.cache_write_tokens or None,
    }
    return Span(f"{names.CHAT} {charge.asked}".strip(), _start(request), request.ended, attributes)


def _history(steps: Sequence[Step], agent: str | None) -> list[Step]:
    """A delegate starts from its latest task."""
    tasks = [index for index, step in enumerate(steps) if step.kind is StepKind.DELEGATE and step.tool == agent]
    if not tasks:
        return [step for step in steps if step.agent == agent or step.kind is StepKind.USER]
    task = Step(kind=StepKind.USER, text=steps[tasks[-1]].text)
    return [task, *(step for step in steps[tasks[-1] :] if step.agent == agent)]


def _call_spans(trace: Trace, start: float, end: float) -> Iterator[tuple[int, str | None, Span]]:
    """A call lasts from the reply that asked for it until the request that carries its result."""
    for index, call in enumerate(trace.steps):
        if call.kind not in (StepKind.CALL, StepKind.DELEGATE):
            continue
        later = enumerate(trace.steps[index:], index)
        answers = ((at, step) for at, step in later if step.kind is StepKind.RESULT and step.call_id == call.call_id)
        at, result = next(answers, (len(trace.steps), None))
        began = max((request.ended for request in trace.requests if request.step <= index), default=start)
        ended = max(began, min((_start(request) for request in trace.requests if request.step > at), default=end))
        common = {
            names.CALL_ID[0]: result and call.call_id,
            names.ERROR: "tool-error" if result and result.is_error else None,
        }
        if call.kind is StepKind.DELEGATE:
            yield index, call.agent, Span(f"{names.INVOKE_AGENT} {call.tool}", began, ended, _agent(call.tool) | common)
        elif result:  # Without one it was asked for, and never carried out.
            tool = {names.OPERATION: names.EXECUTE_TOOL, names.TOOL[0]: call.tool, names.REPLAYED: bool(result.fixture)}
            content = {names.ARGUMENTS[0]: call.text, names.RESULT[0]: result.text}
            yield index, call.agent, Span(f"{names.EXECUTE_TOOL} {call.tool}", began, ended, tool | common, content)


def _start(request: Request) -> float:
    return request.ended - request.usage.seconds


def _input_messages(steps: Iterable[Step]) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = []
    for step in steps:
        role = _ROLES.get(step.kind, "assistant")
        if not (messages and messages[-1]["role"] == role == "assistant"):
            messages.append({"role": role, "parts": []})
        messages[-1]["parts"].append(_part(step))
    return messages


def _output_messages(steps: Iterable[Step]) -> list[dict[str, Any]]:
    parts = [_part(step) for step in steps]
    reason = "tool_call" if any(part["type"] == "tool_call" for part in parts) else "stop"
    return [{"role": "assistant", "parts": parts, "finish_reason": reason}]


def _part(step: Step) -> dict[str, Any]:
    match step.kind:
        case StepKind.CALL | StepKind.DELEGATE:
            arguments = step.text if step.args is None else step.args
            return {"type": "tool_call", "id": step.call_id, "name": step.tool, "arguments": arguments}
        case StepKind.RESULT:
            return {"type": "tool_call_response", "id": step.call_id, "response": step.text}
    return {"type": "text", "content": step.text}


def evaluations(trial: Trial, checks: Sequence[Check]) -> Iterator[dict[str, Any]]:
    """An event for each check, and for a finding that is none of theirs. A check that could not tell has no score."""
    by_rule = {check.rule: check for check in checks}
    keys = {rule: check.key for rule, check in by_rule.items()} | {each.rule: each.check for each in trial.findings}
    for rule, key in keys.items():
        check, found = by_rule.get(rule), [each for each in trial.findings if each.rule == rule]
        score_name = check.score_name if isinstance(check, Judged) else None
        label = _label(trial, {each.type for each in found}, score_name)
        score = trial.scores.get(score_name or "", {"pass": 1.0, "fail": 0.0}.get(label))
        reasons = " ".join(each.reason for each in found) or trial.reasons.get(score_name or "")
        yield {
            names.EVALUATION: key,
            names.RULE: rule,
            names.SCORE: None if score is None else float(score),
            names.LABEL: None if label == _NOT_JUDGED else label,
            names.ERROR: label if label == _NOT_JUDGED else None,
            names.FINDINGS: sorted({each.type for each in found}) or None,
            names.EXPLANATION: reasons or (trial.trace.error if label == _NOT_JUDGED else None),
        }


def _label(trial: Trial, types: set[str], score_name: str | None) -> str:
    if types - {Outcome.UNDELIVERED.value}:
        return "fail"
    if types or trial.outcome is Outcome.UNDELIVERED:
        return Outcome.UNDELIVERED.value
    is_answered = trial.trace.ending is Ending.ANSWERED and bool(trial.trace.answer.strip())
    # The judge is not asked once code has failed a trial.
    is_judged = (
        is_answered and trial.outcome is not Outcome.ERRORED and (score_name is None or score_name in trial.scores)
    )
    return "pass" if is_judged else _NOT_JUDGED
