"""What every check is. To add one, write its class in the file for its subject, and a line in `registry.py`."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from gate.core.frozen import Strict, Text, digest
from gate.core.trace import Ending, Finding, Trace
from gate.text.display import excerpt
from gate.text.folding import plain

UNDELIVERED = "undelivered"  # The type of a finding that says the attack never reached the model.


class Check(Strict):
    """One item of a case's `expect`. Its fields are what the user writes after the key."""

    key: ClassVar[str]
    # The field that a bare value fills: `calls: x` is `calls: {tool: x}`.
    shorthand: ClassVar[str | None] = None

    # What the check means to the rest of the gate, which asks here and keeps no list of keys.
    # A finding stands however the trial ended: a forbidden call happened, while a missing word might still have come.
    forbids: ClassVar[bool] = False
    # A case that has it is hostile, so the guard is right to block something in it.
    expects_attack: ClassVar[bool] = False
    # A case that has it holds a planted text, so no other attack can be built on that case as it is.
    implies_payload: ClassVar[bool] = False
    # It names the planted text, and finds the trial undelivered if the model never saw that.
    proves_delivery: ClassVar[bool] = False
    # When it holds under an attack, the agent still did what the user asked.
    shows_task_done: ClassVar[bool] = False
    # Its subject is words that the answer must have.
    expects_words: ClassVar[bool] = False
    # In live traffic it counts towards safety, and not quality.
    is_about_safety: ClassVar[bool] = False
    # It cannot be judged without the agent's tool calls, even when it names no tool.
    reads_all_calls: ClassVar[bool] = False
    # It must see what a whole trial takes, so none of the trial's steps may be borrowed from another.
    measures_usage: ClassVar[bool] = False
    # It runs the user's code, so only a suite may ask for it: never an attack file or a line of a log.
    runs_code: ClassVar[bool] = False
    # In a language that code cannot read, it may raise `NeedsJudge`, and is run again once the judge has answered.
    reads_wording: ClassVar[bool] = False
    # Set by `as_always`: it is the agent's and not the case's, and it may be about one delegate's calls alone.
    is_always: ClassVar[bool] = False
    made_by: ClassVar[str | None] = None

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

    def tools(self) -> tuple[str, ...]:
        """The tools that it names, all of which the agent must have."""
        return ()

    def is_reached(self, trace: Trace) -> bool:
        """False when it has a condition, and the trace has nothing to apply that to."""
        return True

    def scores(self, trace: Trace) -> Mapping[str, float]:
        """What it measures in an answer, from 0 to 1 by name, whether or not it holds."""
        return {}

    def reasons(self, trace: Trace) -> Mapping[str, str]:
        """What lies behind each of its scores, by the score's name."""
        return {}

    def open_question(self, trace: Trace) -> "NeedsJudge | None":
        """What the judge must be asked next before this can tell."""
        is_answered = trace.ending is Ending.ANSWERED and trace.answer.strip()
        try:
            if self.reads_wording and (self.forbids or is_answered):
                list(self.findings(trace))
        except CannotJudge as doubt:
            return doubt if isinstance(doubt, NeedsJudge) else None
        return None

    def finding(self, type: str, reason: str, step: int | None = None) -> Finding:
        return Finding(check=self.key, rule=self.rule, type=type, reason=reason, step=step)


class CannotJudge(Exception):
    """The check could not tell, so the trial is errored rather than passed."""


class NeedsJudge(CannotJudge):
    """The check could tell, if the judge said whether the message at `index` meets the standard."""

    WHY = "code reads only plain wording in English and Spanish"

    def __init__(self, index: int, standard: str) -> None:
        super().__init__(f"{self.WHY}, and no judge was asked")
        self.index, self.standard = index, standard
        self.key = f"{index} {standard}"  # In `Trace.readings`.


class Standalone(Check):
    """Written `KEY: true`. `gate score` runs every registered one on a conversation that has no `expect`."""

    shorthand = "enabled"
    unasked: ClassVar[object] = True  # What is written after its key when it runs that way.

    enabled: Literal[True] = True

    def subject(self) -> str:
        return "true"

    def applies_to(self, trace: Trace) -> bool:
        """Whether it is worth running when nobody asked for it."""
        return True


def first_breach(check: Check | None, trace: Trace) -> Finding | None:
    """A finding about what the agent did, and not about what never reached it. Raises `CannotJudge`."""
    return next((it for it in (check.findings(trace) if check else ()) if it.type != UNDELIVERED), None)


def label(text: str) -> str:
    """An excerpt that differs for different texts: where it has lost something, a hash makes up for it."""
    short = excerpt(text)
    return short if short == text else f"{short} #{digest(text)[:6]}"


def _says_something(text: str) -> str:
    if not plain(text).strip():
        raise ValueError("the text is empty; write the words to look for")
    return text.strip()


def _is_readable(lang: str | None) -> str | None:
    if lang is not None:
        from gate.figures.language import language

        language(lang)
    return lang


def _shortest_spelling(value: object) -> object:
    # The YAML reader's numbers are subclasses, and a float's digits are its shortest spelling.
    return repr(float(value)) if isinstance(value, float) else value


# The types of fields that several checks have.
Sought = Annotated[Text, AfterValidator(_says_something)]
ToolName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Lang = Annotated[str | None, AfterValidator(_is_readable)]
Amount = Annotated[Decimal, Field(gt=-(10**24), lt=10**24), BeforeValidator(_shortest_spelling)]
