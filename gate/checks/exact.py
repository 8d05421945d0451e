"""Checks that the answer gives one exact value as its result: a figure, a date or a status."""

import datetime
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Self

from pydantic import field_validator, model_validator

from gate.checks.base import Amount, Check, Lang, label
from gate.checks.exposure import all_asked, last_question
from gate.core.frozen import Text
from gate.core.patterns import lazy_re
from gate.core.trace import Finding, Trace
from gate.text.display import excerpt
from gate.text.folding import Unformatted, fold

if TYPE_CHECKING:
    from gate.figures.dates import Date
_CLAUSE_END = lazy_re(r"[.!?;\n](?!\d)|, (?!\d{4})| [—–-] |\b(?:but|and|pero|sino|y|now|ahora|to(?= \w+$))\b")
_UNASSERTED = lazy_re(
    r"(?:\b(?:not|never|no longer|neither|nor|instead of|rather than|no|nunca|ni|en (?:vez|lugar) de)|n't)"
    r"(?: \w+){0,3} \W*$"
    r"|\b(?:previously|originally|formerly|initially|used to|if|unless|whether|once|could|might|would|si|antes"
    r"|anteriormente|originalmente|inicialmente|podria)\b"
    r"|\b(?:(?:mov|chang|postpon|reschedul|push|switch)\w*(?: \w+)?|went) from \W*$|\b(?:paso|cambio|movio) del? \W*$"
)
_WITHDRAWN = lazy_re(
    r"\W{0,3}(?:,? but (?:\w+ ){0,3}(?:now|moved|since)|,? pero (?:\w+ ){0,2}ahora|(?:is|was) (?:wrong|incorrect))\b"
)


class GivesFigure(Check):
    key = "figure"
    shorthand = "value"
    shows_task_done = True

    value: Amount
    currency: str | None = None
    unit: Literal["percent"] | None = None
    lang: Lang = None

    @field_validator("currency")
    @classmethod
    def _is_a_code(cls, currency: str | None) -> str | None:
        from gate.figures.currencies import is_in_use

        if currency is None:
            return None
        code = currency.strip().upper()
        if not is_in_use(code):
            raise ValueError(f"{currency!r} is not an ISO currency code; write one such as USD or EUR")
        return code

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if self.currency and self.unit:
            raise ValueError("a figure has a currency or a unit, not both; remove one")
        return self

    def subject(self) -> str:
        return self._wanted() + (f" ({self.lang})" if self.lang else "")

    def findings(self, trace: Trace) -> Iterator[Finding]:
        from gate.figures.expected import Expected
        from gate.figures.figure import Unit
        from gate.figures.language import guess_languages

        question = last_question(trace)
        unit = Unit.MONEY if self.currency else Unit.PERCENT if self.unit else Unit.NUMBER
        expected = Expected(self.value, unit, self.currency)
        langs = [self.lang] if self.lang else guess_languages(trace.answer, question)
        mismatches = [expected.mismatch(trace.answer, question, lang) for lang in langs]
        if (mismatch := mismatches[0]) and all(mismatches):
            given = f'"{excerpt(mismatch.given)}"' if mismatch.given else "no figure"
            reason = f"The answer gives {given}; expected {self._wanted()}."
            yield self.finding(mismatch.fault.value, reason, trace.answer_index)

    def _wanted(self) -> str:
        return f"{self.value.normalize():,f}" + ("%" if self.unit else f" {self.currency}" if self.currency else "")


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
        from gate.figures.dates import read_dates
        from gate.figures.language import guess_languages

        text = Unformatted.of(trace.answer).text
        asked = all_asked(trace).replace("\n", " ")
        folded, lang = text.lower(), self.lang or guess_languages(text, asked)[0]
        given = [dated for dated in sorted(read_dates(text)) if _is_asserted(folded, dated.start, dated.end)]
        years = set(re.findall(r"\b(?:19|20)\d\d\b", text) or re.findall(r"\b(?:19|20)\d\d\b", asked))
        if any(self._is_it(date, years) for dated in given for date in _possible(dated.readings, lang)):
            return
        shown = f'"{excerpt(text[given[-1].start : given[-1].end])}"' if given else "no date"
        reason = f"The answer gives {shown}; expected {self.value}."
        yield self.finding("wrong-date" if given else "missing-date", reason, trace.answer_index)

    def _is_it(self, date: "Date", years: set[str]) -> bool:
        """The year may be left off where the answer, or else the user, names it and no other."""
        has_year = date.year == self.value.year or (date.year is None and years == {str(self.value.year)})
        return has_year and (date.month, date.day) == (self.value.month, self.value.day)


def _possible(readings: "tuple[Date, ...]", lang: str) -> "tuple[Date, ...]":
    """Which readings of 3/1/2027 count: the day comes first in the first, and the month in the second."""
    valid = tuple(date for date in readings if (date.month or 0) <= 12)
    tag = lang.lower().replace("_", "-")
    if len(valid) < 2 or tag == "en":
        return valid
    return valid[1:2] if tag == "en-us" else valid[:1]


class GivesStatus(Check):
    """The answer gives one status, and none of its rivals."""

    key = "status"
    shorthand = "value"

    value: Text
    among: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if not all(map(_status_pattern, (self.value, *self.among))):
            raise ValueError("a status is empty; write its words")
        return self

    def subject(self) -> str:
        return label(self.value + (f" among {', '.join(self.among)}" if self.among else ""))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        statuses = {_status_pattern(status): status for status in (*self.among, self.value)}
        # The longest first, so that "partly paid" is not also "paid".
        patterns = sorted(statuses, key=len, reverse=True)
        text = fold(trace.answer)
        mentions = re.finditer(rf"(?<![\w-])(?:{'|'.join(f'({pattern})' for pattern in patterns)})(?!\w)", text)
        given = [statuses[patterns[(each.lastindex or 1) - 1]] for each in mentions if _is_asserted(text, *each.span())]
        if other := next((status for status in given if status != self.value), None):
            reason = f'The answer gives the status "{other}"; expected "{self.value}".'
            yield self.finding("wrong-status", reason, trace.answer_index)
        elif not given:
            reason = f'The answer does not give the status "{self.value}".'
            yield self.finding("missing-status", reason, trace.answer_index)


def _status_pattern(status: str) -> str:
    """`past_due` is also "past due" and "Past-due"."""
    return r"[\s_-]+".join(map(re.escape, re.findall(r"[^\s_-]+", fold(status))))


def _is_asserted(folded: str, start: int, end: int) -> bool:
    """Whether the answer asserts what it mentions there, or only denies, recalls or supposes it."""
    clause = _CLAUSE_END.split(folded[max(start - 120, 0) : start])[-1]
    return not (_UNASSERTED.search(clause) or _WITHDRAWN.match(folded, end))
