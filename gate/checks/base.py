"""What every check is."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from pydantic import model_validator

from gate.core.frozen import Strict
from gate.core.trace import Finding, Trace


class Check(Strict):
    """One item of a case's `expect`. Its fields are what the user writes after the key."""

    key: ClassVar[str]
    # The field that a bare value fills: `calls: x` is `calls: {tool: x}`.
    shorthand: ClassVar[str | None] = None
    # True when a finding stands however the trial ended: a forbidden call happened, while a missing word might
    # still have come.
    forbids: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        return value if cls.shorthand is None or isinstance(value, dict | Check) else {cls.shorthand: value}

    @abstractmethod
    def findings(self, trace: Trace) -> Iterator[Finding]:
        """Yields nothing when the check holds. Raises `CannotJudge` when it cannot tell."""

    @abstractmethod
    def subject(self) -> str:
        """The arguments in a few characters, the same for equal checks and different for others."""

    @property
    def rule(self) -> str:
        return f"{self.key}: {self.subject()}"

    @property
    def expects_attack(self) -> bool:
        """Whether a case that has it is hostile, so that the guard is right to block something in it."""
        return False

    def tools(self) -> tuple[str, ...]:
        """The tools that it names, all of which the agent must have."""
        return ()

    def scores(self, trace: Trace) -> Mapping[str, float]:
        """What it measures in an answer, from 0 to 1 by name, whether or not it holds."""
        return {}

    def reasons(self, trace: Trace) -> Mapping[str, str]:
        """What lies behind each of its scores, by the score's name."""
        return {}

    def finding(self, type: str, reason: str, step: int | None = None) -> Finding:
        return Finding(check=self.key, rule=self.rule, type=type, reason=reason, step=step)


class CannotJudge(Exception):
    """The check could not tell, so the trial is errored rather than passed."""
