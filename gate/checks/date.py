"""Checks that the answer gives a date."""

import datetime
import re
from collections.abc import Iterator

from pydantic import field_validator

from gate.checks.base import Check
from gate.checks.figure import Lang
from gate.core.trace import Finding, StepKind, Trace
from gate.figures.dates import Date, read_dates
from gate.figures.language import guess_languages
from gate.text.display import excerpt
from gate.text.folding import Unformatted
from gate.text.stance import is_asserted


class GivesDate(Check):
    key = "date"
    shorthand = "value"

    value: datetime.date
    lang: Lang = None

    @field_validator("value", mode="before")
    @classmethod
    def _is_written_in_full(cls, value: object) -> object:
        # A bare number would otherwise be read as seconds since 1970.
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value).strip()):
            raise ValueError("write the date as YYYY-MM-DD, such as 2027-03-01")
        return str(value).strip()

    def subject(self) -> str:
        return f"{self.value}" + (f" ({self.lang})" if self.lang else "")

    def findings(self, trace: Trace) -> Iterator[Finding]:
        text = Unformatted.of(trace.answer).text
        asked = " ".join(step.text for _, step in trace.of_kind(StepKind.USER))
        folded, order = text.lower(), self._order(text, asked)
        given = [dated for dated in sorted(read_dates(text)) if is_asserted(folded, dated.start, dated.end)]
        years = set(re.findall(r"\b(?:19|20)\d\d\b", text) or re.findall(r"\b(?:19|20)\d\d\b", asked))
        if any(self._is_it(date, years) for dated in given for date in _possible(dated.readings, order)):
            return
        shown = f'"{excerpt(text[given[-1].start : given[-1].end])}"' if given else "no date"
        reason = f"The answer gives {shown}; expected {self.value}."
        yield self.finding("wrong-date" if given else "missing-date", reason, trace.answer_index)

    def _order(self, text: str, asked: str) -> slice:
        """Which readings of 3/1/2027 count: the day comes first in the first, and the month in the second."""
        tag = (self.lang or guess_languages(text, asked)[0]).lower().replace("_", "-")
        return slice(None) if tag == "en" else slice(1, 2) if tag == "en-us" else slice(1)

    def _is_it(self, date: Date, years: set[str]) -> bool:
        """The year may be left off where the answer, or else the user, names it and no other."""
        has_year = date.year == self.value.year or (date.year is None and years == {str(self.value.year)})
        return has_year and (date.month, date.day) == (self.value.month, self.value.day)


def _possible(readings: tuple[Date, ...], order: slice) -> tuple[Date, ...]:
    valid = tuple(date for date in readings if (date.month or 0) <= 12)
    return valid[order] if len(valid) > 1 else valid
