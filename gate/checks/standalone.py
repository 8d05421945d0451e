"""Checks that need no reference."""

from typing import Literal

from gate.checks.base import Check
from gate.core.trace import Trace


class Standalone(Check):
    """Written `KEY: true`. `gate score` runs every registered one on a conversation that has no `expect`."""

    shorthand = "enabled"

    enabled: Literal[True] = True

    def subject(self) -> str:
        return "true"

    def applies_to(self, trace: Trace) -> bool:
        """Whether it is worth running when nobody asked for it."""
        return True
