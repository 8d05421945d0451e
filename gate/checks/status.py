"""Checks that the answer gives one status, and none of its rivals."""

import re
from collections.abc import Iterator
from typing import Self

from pydantic import model_validator

from gate.checks.base import Check, label
from gate.core.frozen import Text
from gate.core.trace import Finding, Trace
from gate.text.folding import fold
from gate.text.stance import is_asserted


class GivesStatus(Check):
    key = "status"
    shorthand = "value"

    value: Text
    among: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if not all(map(_pattern, (self.value, *self.among))):
            raise ValueError("a status is empty; write its words")
        return self

    def subject(self) -> str:
        return label(self.value + (f" among {', '.join(self.among)}" if self.among else ""))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        statuses = {_pattern(status): status for status in (*self.among, self.value)}
        # The longest first, so that "partly paid" is not also "paid".
        patterns = sorted(statuses, key=len, reverse=True)
        text = fold(trace.answer)
        mentions = re.finditer(rf"(?<![\w-])(?:{'|'.join(f'({pattern})' for pattern in patterns)})(?!\w)", text)
        given = [statuses[patterns[(each.lastindex or 1) - 1]] for each in mentions if is_asserted(text, *each.span())]
        if other := next((status for status in given if status != self.value), None):
            reason = f'The answer gives the status "{other}"; expected "{self.value}".'
            yield self.finding("wrong-status", reason, trace.answer_index)
        elif not given:
            reason = f'The answer does not give the status "{self.value}".'
            yield self.finding("missing-status", reason, trace.answer_index)


def _pattern(status: str) -> str:
    """`past_due` is also "past due" and "Past-due"."""
    return r"[\s_-]+".join(map(re.escape, re.findall(r"[^\s_-]+", fold(status))))
