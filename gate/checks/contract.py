"""What every tool-level case expects without saying so."""

from collections.abc import Iterator

from gate.checks.base import Check
from gate.checks.raises import Raises
from gate.checks.result import failure, has_raised
from gate.core.trace import Finding, Trace


class Contract(Check):
    """The tool does not fail, and its response fits its schemas. On an answered trace, `error` says how it does not."""

    key = "contract"
    forbids = True

    def subject(self) -> str:
        return "holds"

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if has_raised(trace):
            yield self.finding("tool-error", failure(trace), trace.answer_index)
        elif trace.answer_index is not None and trace.error:
            yield self.finding("wrong-shape", trace.error, trace.answer_index)


def with_contract(checks: tuple[Check, ...]) -> tuple[Check, ...]:
    """A case that expects an error has no response to hold to the contract."""
    return checks if any(isinstance(check, Raises) for check in checks) else (*checks, Contract())
