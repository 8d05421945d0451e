"""Checks the answer against a regular expression."""

import unicodedata
from collections.abc import Iterator

import regex
from pydantic import field_validator

from gate.checks.base import CannotJudge, Check
from gate.checks.wording import excerpt, label
from gate.frozen import Text
from gate.trace import Finding, Trace

_TIMEOUT_SECONDS = 1.0


def is_found(pattern: str, text: str) -> bool:
    """Searches with a user's pattern, which may backtrack for ever on a model's text."""
    try:
        return regex.search(pattern, text, timeout=_TIMEOUT_SECONDS) is not None
    except TimeoutError:
        raise CannotJudge(f"the pattern {excerpt(pattern)} took over {_TIMEOUT_SECONDS:g} s; simplify it") from None


class Matches(Check):
    key = "matches"
    shorthand = "pattern"

    pattern: Text

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        if not pattern.strip():
            raise ValueError("the pattern is empty; write a regular expression")
        try:
            regex.compile(pattern)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return unicodedata.normalize("NFC", pattern)

    def subject(self) -> str:
        return label(self.pattern)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not is_found(self.pattern, unicodedata.normalize("NFC", trace.answer)):
            yield self.finding("no-match", f"The answer does not match {excerpt(self.pattern)}", trace.answer_index)
