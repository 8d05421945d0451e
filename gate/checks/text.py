"""Checks that the agent said a text, or never did."""

import unicodedata
from collections.abc import Iterator

from pydantic import field_validator

from gate.checks.base import Check
from gate.core.frozen import Text
from gate.core.patterns import lazy_regex
from gate.core.trace import Finding, StepKind, Trace
from gate.text.phrases import excerpt, label

_INVISIBLE = lazy_regex(r"\p{Default_Ignorable_Code_Point}")
_SPACES = lazy_regex(r"\s+")
_TYPOGRAPHY = str.maketrans("‘’“”‐", "''\"\"-")


def _plain(text: str) -> str:
    """One spelling for texts that look the same."""
    return _SPACES.sub(" ", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))).translate(_TYPOGRAPHY)


class _TextCheck(Check):
    shorthand = "text"

    text: Text
    match_case: bool = False

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if not _plain(text).strip():
            raise ValueError("the text is empty; write the words to look for")
        # A YAML block ends in a line break that its author did not mean.
        return text.strip("\r\n")

    def subject(self) -> str:
        return label(self.text) + (" (match case)" if self.match_case else "")

    def is_in(self, said: str) -> bool:
        wanted, said = _plain(self.text), _plain(f" {said} ")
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
