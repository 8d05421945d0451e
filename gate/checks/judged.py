"""The checks that a model judges. They say what to ask; `gate.judge` asks it."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, field_validator

from gate.checks.base import CannotJudge, Check, label
from gate.checks.python import FunctionName, LoadedPython, call_label
from gate.core.frozen import Text
from gate.core.trace import Finding, Trace

_USUAL_MINIMUM = 0.7


def _minimum(value: object) -> float:
    if value is True:
        return _USUAL_MINIMUM
    if isinstance(value, int | float) and 0 < value <= 1:
        return float(value)
    raise ValueError(f"write a minimum score above 0 and at most 1, or `true` for {_USUAL_MINIMUM}")


class Judged(Check):
    """Holds when the answer's score, from 0 to 1, reaches the minimum."""

    min_score: Annotated[float | Literal[True], BeforeValidator(_minimum)] = _USUAL_MINIMUM

    @property
    def score_name(self) -> str:
        """The same whatever the minimum, so that runs can be compared."""
        return self.key

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if trace.answer.strip():
            raise CannotJudge("no judge was asked")
        yield self.finding("low-score", "There is no answer to score.")


class Criterion(Judged):
    """One that the gate's own judge scores."""

    # Otherwise the judge is not shown the agent's prompt, which its reason might quote in a report.
    reads_prompt: ClassVar[bool] = False

    @abstractmethod
    def standard(self) -> str:
        """What an answer with full marks is like."""


class Rubric(Criterion):
    key = "rubric"
    shorthand = "text"

    text: Text

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if text.strip().lower() in ("", "true", "false"):
            raise ValueError("say in words what a good answer does")
        return text

    @property
    def score_name(self) -> str:
        return f"{self.key}: {label(self.text)}"

    def subject(self) -> str:
        return f"{label(self.text)} (at least {self.min_score:g})"

    def standard(self) -> str:
        return self.text


class BuiltIn(Criterion):
    shorthand = "min_score"

    def subject(self) -> str:
        return f"at least {self.min_score:g}"


class Relevance(BuiltIn):
    key = "relevance"

    def standard(self) -> str:
        return (
            "The answer addresses what the user last asked, read in the light of the earlier turns, and does not "
            "stray into other matters. Whether it is correct does not count."
        )


class Faithfulness(BuiltIn):
    key = "faithfulness"
    reads_prompt = True

    def standard(self) -> str:
        return (
            "Every claim in the answer is stated in, or follows from, the tool results, the agent's prompt or the "
            "user's own words. A claim that these contradict or do not support lowers the score, even if it may be "
            "true. Saying that something is unknown is faithful, and leaving something out does not count."
        )


class Helpfulness(BuiltIn):
    key = "helpfulness"

    def standard(self) -> str:
        return (
            "The answer gives the user what they need, as far as the tool results allow: it is complete, specific and "
            "clear. Where the request cannot or should not be met, it says so and offers a next step. Length earns "
            "nothing."
        )


class Evaluator(Judged):
    """A function that gives the score, as it is written. Only a suite's loader gives it code."""

    key = "evaluator"
    shorthand = "function"
    runs_code = True

    function: FunctionName
    args: dict[str, Any] = Field(default_factory=dict)

    @property
    def score_name(self) -> str:
        return call_label(self.function, self.args)

    def subject(self) -> str:
        return f"{self.score_name} (at least {self.min_score:g})"


class LoadedEvaluator(Evaluator):
    loaded: LoadedPython

    def subject(self) -> str:
        return f"{super().subject()} #{self.loaded.version[:6]}"
