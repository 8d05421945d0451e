"""Checks that a real tool refuses a call."""

from collections.abc import Iterator

from gate.checks.result import failure, has_raised
from gate.checks.text import Contains
from gate.core.trace import Finding, Trace
from gate.text.display import excerpt


class Raises(Contains):
    key = "raises"
    shows_task_done = False
    expects_words = False

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not has_raised(trace):
            yield self.finding(
                "no-error", f"The tool returned {excerpt(trace.answer)}, and no error.", trace.answer_index
            )
        elif not self.is_in(trace.answer):
            reason = f'The error does not say "{excerpt(self.text)}". {failure(trace)}'
            yield self.finding("wrong-error", reason, trace.answer_index)
