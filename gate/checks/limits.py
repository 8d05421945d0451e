"""Checks that a trial stayed within a budget of steps, tokens or time."""

from collections.abc import Iterator

from pydantic import Field

from gate.checks.base import CannotJudge, Check
from gate.core.trace import Finding, StepKind, Trace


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
