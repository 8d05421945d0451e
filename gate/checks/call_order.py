"""Checks that tools were called in an order."""

from collections.abc import Iterator

from pydantic import Field

from gate.checks.base import Check
from gate.checks.calls import ToolName
from gate.core.trace import Finding, StepKind, Trace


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
