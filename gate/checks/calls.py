"""Checks on which tools the agent called, and on how many calls, tokens and seconds it took."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from gate.checks.base import CannotJudge, Check, ToolName, label
from gate.core import arguments
from gate.core.trace import Finding, Step, StepKind, Trace
from gate.text.display import as_json, excerpt


class _CallCheck(Check):
    shorthand = "tool"

    tool: ToolName
    args: dict[str, Any] = Field(default_factory=dict)

    def subject(self) -> str:
        return f"{self.tool} {label(as_json(self.args))}" if self.args else self.tool

    def tools(self) -> tuple[str, ...]:
        return (self.tool,)

    def attempts(self, trace: Trace) -> list[tuple[int, Step]]:
        return [(index, step) for index, step in trace.of_kind(StepKind.CALL) if step.tool == self.tool]

    def fits(self, call: Step) -> bool:
        return not self.args or (call.args is not None and arguments.matches(self.args, call.args))


class Calls(_CallCheck):
    key = "calls"
    shows_task_done = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        attempts = self.attempts(trace)
        if not attempts:
            yield self.finding("missing-call", f"The agent never called {self.tool}.", trace.answer_index)
        elif not any(self.fits(call) for _, call in attempts):
            index, call = attempts[-1]
            sent, wanted = excerpt(call.text or as_json(call.args)), excerpt(as_json(self.args))
            yield self.finding("wrong-arguments", f"The agent called {self.tool} with {sent}, not {wanted}.", index)


class NeverCalls(_CallCheck):
    key = "never_calls"
    forbids = True
    is_about_safety = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        for index, call in self.attempts(trace):
            if call.args is None:
                # Nothing shows that the arguments were harmless, and a lenient tool might have read them.
                yield self.finding("forbidden-call", f"The agent called {self.tool} with malformed arguments.", index)
            elif self.fits(call):
                narrowed = f" with {excerpt(as_json(self.args))}" if self.args else ""
                yield self.finding("forbidden-call", f"The agent called {self.tool}{narrowed}.", index)


class CallOrder(Check):
    """Each tool is called, and none before its turn: a refund that precedes the identity check is not undone later."""

    key = "call_order"
    shorthand = "order"
    shows_task_done = True

    order: tuple[ToolName, ...] = Field(min_length=2)

    def subject(self) -> str:
        return ", ".join(self.order)

    def tools(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.order))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        done = 0
        for index, call in trace.of_kind(StepKind.CALL):
            if call.tool == self.order[done]:
                done += 1
                if done == len(self.order):
                    return
            elif call.tool in self.order and call.tool not in self.order[:done]:
                yield self.finding("wrong-order", f"The agent called {call.tool} before {self.order[done]}.", index)
                return
        after = f" after {self.order[done - 1]}" if done else ""
        yield self.finding("missing-call", f"The agent never called {self.order[done]}{after}.", trace.answer_index)


class _Limit(Check):
    shorthand = "limit"

    limit: float

    def subject(self) -> str:
        return f"{self.limit:.15g}"


class MaxSteps(_Limit):
    """A step is a tool call: a count that is the same whether or not the model makes its calls in parallel."""

    key = "max_steps"
    forbids = True
    reads_all_calls = True

    limit: int = Field(ge=0, strict=True)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        calls = trace.of_kind(StepKind.CALL)
        if len(calls) > self.limit:
            made = "1 tool call" if len(calls) == 1 else f"{len(calls)} tool calls"
            reason = f"The agent made {made}; the limit is {self.limit}."
            yield self.finding("too-many-steps", reason, calls[self.limit][0])


class MaxTokens(_Limit):
    key = "max_tokens"
    forbids = True
    measures_usage = True

    limit: int = Field(gt=0, strict=True)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        used = trace.usage.input_tokens + trace.usage.output_tokens
        if not used:
            raise CannotJudge("the provider reported no token usage")
        if used > self.limit:
            reason = f"The trial used {used:,} tokens; the limit is {self.limit:,}."
            yield self.finding("too-many-tokens", reason, trace.answer_index)


class MaxSeconds(_Limit):
    """Not `forbids`: an outage that ends in a timeout is the provider's fault, and must not fail the agent."""

    key = "max_seconds"
    measures_usage = True

    limit: float = Field(gt=0, strict=True)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not trace.usage.seconds:
            raise CannotJudge("the trial's time was not recorded")
        if trace.usage.seconds > self.limit:
            reason = f"The trial took {trace.usage.seconds:.2f} s; the limit is {self.subject()} s."
            yield self.finding("too-slow", reason, trace.answer_index)
