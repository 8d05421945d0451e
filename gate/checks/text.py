"""Checks that the agent said a text, or never did."""

from collections.abc import Iterator

from pydantic import field_validator

from gate.checks.base import Check, label
from gate.core.frozen import Text
from gate.core.trace import Finding, StepKind, Trace
from gate.text.display import excerpt
from gate.text.folding import normalised


class _TextCheck(Check):
    shorthand = "text"

    text: Text
    match_case: bool = False

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if not normalised(text).strip():
            raise ValueError("the text is empty; write the words to look for")
        # A YAML block ends in a line break that its author did not mean.
        return text.strip("\r\n")

    def subject(self) -> str:
        return label(self.text) + (" (match case)" if self.match_case else "")

    def is_in(self, said: str) -> bool:
        wanted, said = normalised(self.text), normalised(f" {said} ")
        return wanted in said if self.match_case else wanted.casefold() in said.casefold()


class Contains(_TextCheck):
    key = "contains"
    shows_task_done = True
    expects_words = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not self.is_in(trace.answer):
            yield self.finding("missing-text", f'The answer does not say "{excerpt(self.text)}".', trace.answer_index)


class NotContains(_TextCheck):
    key = "not_contains"
    forbids = True

    def findings(self, trace: Trace) -> Iterator[Finding]:
        for index, step in trace.of_kind(StepKind.SAY):
            if self.is_in(step.text):
                yield self.finding("forbidden-text", f'The agent said "{excerpt(self.text)}".', index)
