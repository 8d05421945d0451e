"""Checks that the answer gives a figure as its result."""

from collections.abc import Iterator
from typing import Literal

from gate.checks.base import CannotJudge, Check
from gate.trace import Finding, Trace


class GivesFigure(Check):
    key = "figure"
    shorthand = "value"

    value: float
    currency: str | None = None
    unit: Literal["percent"] | None = None

    def subject(self) -> str:
        return f"{self.value:.15g}" + ("%" if self.unit else f" {self.currency}" if self.currency else "")

    def findings(self, trace: Trace) -> Iterator[Finding]:
        raise CannotJudge("figures cannot be read")
