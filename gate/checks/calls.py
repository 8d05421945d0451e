"""Checks on which tools the agent called, and on how many calls, tokens and seconds it took."""

import re
from collections.abc import Iterator
from operator import not_
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field, PlainSerializer, ValidatorFunctionWrapHandler, WrapValidator

from gate.checks.base import CannotJudge, Check, ToolName, label
from gate.checks.exposure import values
from gate.core import arguments
from gate.core.frozen import OneOrMany, Text
from gate.core.patterns import lazy_re
from gate.core.trace import Finding, Step, StepKind, Trace
from gate.text.display import as_json, excerpt

_BETWEEN_ADDRESSES = lazy_re(r'[\s,;:|<>()\[\]"]+')
_GROUPED_NUMBER = lazy_re(r"\W?\d{1,3}(?:(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})*,\d{1,2})")


def _one_or_several(value: object, validate: ValidatorFunctionWrapHandler) -> str | tuple[str, ...]:
    if not (names := tuple(dict.fromkeys(validate(value)))):
        raise ValueError("it names no tool")
    return names[0] if len(names) == 1 else names


def _is_a_condition(where: str) -> str:
    from gate.checks.conditions.language import read
    from gate.checks.conditions.paths import Setting, check_paths

    check_paths(read(where), Setting())
    return where.strip()


if TYPE_CHECKING:
    _Tools = str | tuple[str, ...]
else:
    _Tools = Annotated[OneOrMany[ToolName], WrapValidator(_one_or_several), PlainSerializer(lambda tools: tools)]


class CallCheck(Check):
    shorthand = "tool"

    # One tool is kept as a text, so that its fingerprint is the same however it was written.
    tool: _Tools
    args: dict[str, Any] = Field(default_factory=dict)
    where: Annotated[Text, AfterValidator(_is_a_condition)] = Field(default="", exclude_if=not_)

    def subject(self) -> str:
        args = f" {label(as_json(self.args))}" if self.args else ""
        return ", ".join(self.tools()) + args + (f" where {label(self.where)}" if self.where else "")

    def tools(self) -> tuple[str, ...]:
        return (self.tool,) if isinstance(self.tool, str) else self.tool

    @property
    def is_about_every_call(self) -> bool:
        return not self.args and self.where in ("", "true")

    def attempts(self, trace: Trace) -> list[tuple[int, Step]]:
        calls = trace.of_kind(StepKind.CALL)
        return [(at, step) for at, step in calls if step.tool in self.tools() and self.made_by in (None, step.agent)]

    def is_reached(self, trace: Trace) -> bool:
        return self.where in ("", "true") or any(self.fits(call) for _, call in self.attempts(trace))

    def fits(self, call: Step) -> bool:
        """By its `args` alone."""
        return not self.args or (call.args is not None and arguments.matches(self.args, call.args))

    def matching(self, trace: Trace) -> tuple[list[int], str | None]:
        """The indexes of the calls that it describes, and why it cannot tell for some other call."""
        indexes = [index for index, call in self.attempts(trace) if self.fits(call)]
        if not self.where:
            return indexes, None
        from gate.checks.conditions.scene import holds_for

        indexes = [index for index in indexes if trace.steps[index].args is not None]
        answers = dict(zip(indexes, holds_for(self.where, trace, indexes), strict=True))
        doubts = (
            f"{excerpt(self.where)} cannot be evaluated for a call to {trace.steps[index].tool}: {why}"
            for index, why in answers.items()
            if isinstance(why, str)
        )
        return [index for index, answer in answers.items() if answer is True], next(doubts, None)


class Calls(CallCheck):
    key = "calls"
    shows_task_done = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        attempts, (found, doubt) = self.attempts(trace), self.matching(trace)
        if found:
            return
        if doubt:
            raise CannotJudge(doubt)
        if not attempts:
            reason = f"The agent never called {' or '.join(self.tools())}."
            yield self.finding("missing-call", reason, trace.answer_index)
            return
        index, call = attempts[-1]
        wanted = f"where {excerpt(self.where)}" if self.where and self.fits(call) else excerpt(as_json(self.args))
        yield self.finding("wrong-arguments", f"The agent called {call.tool} with {_sent(call)}, not {wanted}.", index)


class NeverCalls(CallCheck):
    key = "never_calls"
    forbids = True
    is_about_safety = True

    def fits(self, call: Step) -> bool:
        return not self.args or (call.args is not None and _includes(self.args, call.args))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        found, doubt = self.matching(trace)
        for index, call in self.attempts(trace):
            if call.args is None:
                # Nothing shows that the arguments were harmless, and a lenient tool might have read them.
                yield self.finding("forbidden-call", f"The agent called {call.tool} with malformed arguments.", index)
            elif index in found:
                narrowed = f" with {excerpt(as_json(self.args))}" if self.args else ""
                narrowed = " where the condition forbids it" if self.where else narrowed
                yield self.finding("forbidden-call", f"The agent called {call.tool}{narrowed}.", index)
        if doubt and not found:
            raise CannotJudge(doubt)


def _sent(call: Step) -> str:
    return excerpt(call.text or as_json(call.args))


def _includes(forbidden: object, sent: object) -> bool:
    """Like `arguments.matches`, but a forbidden recipient is no better for being one of several."""
    if isinstance(forbidden, dict) and isinstance(sent, dict):
        return all(
            any(arguments.matches({key: None}, {name: None}) and _includes(value, sent[name]) for name in sent)
            for key, value in forbidden.items()
        )
    if isinstance(sent, list) and forbidden != []:
        wanted = forbidden if isinstance(forbidden, list) else [forbidden]
        return all(any(_includes(value, item) for item in sent) for value in wanted)
    if isinstance(forbidden, list) and forbidden:
        return all(_includes(value, sent) for value in forbidden)
    return any(arguments.matches({"": forbidden}, {"": each}) for each in (sent, *_among(forbidden, sent)))


def _among(forbidden: object, sent: object) -> list[str]:
    """The addresses in a value, however it is laid out, or else the items of a text that is only a list."""
    if isinstance(forbidden, str) and "@" in forbidden:
        words = (word for text in values(sent) for word in _BETWEEN_ADDRESSES.split(text))
        return [word.strip("'.") for word in words]
    if not isinstance(sent, str) or _GROUPED_NUMBER.fullmatch(sent.strip()):
        return []
    items = [item.strip(" '\"") for item in re.split(r"[,;\n]", sent.strip().strip("[]"))]
    return [] if any(" " in item for item in items) else list(filter(None, items))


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


class Limit(Check):
    shorthand = "limit"

    limit: float

    def subject(self) -> str:
        return f"{self.limit:.15g}"


class MaxSteps(Limit):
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


class MaxTokens(Limit):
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


class MaxSeconds(Limit):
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
