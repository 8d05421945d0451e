"""Checks that the answer gives one exact value as its result: a figure, a date or a status."""

import datetime
import re
from collections.abc import Iterable, Iterator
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
_AFTER_LINK = lazy_re(r".*\b(?:is|are|was|were|been|remains|esta|estan|fue|sido)((?: [a-z]+){0,3}) [^\w:]*$")
_TO_COME = lazy_re(r"(?<!appears to )(?<!seems to )\b(?:be|being|get|getting|ser|sera|estara) \W*$")
_ONLY_LINKING = frozenset(
    """
    a an the its in at on as to of with under status state stage marked listed shown showing recorded flagged set moved
    changed updated confirmed considered now currently presently still already also all both just indeed therefore fully
    completely successfully officially automatically recently
    ya ahora actualmente todavia aun en como el estado marcada marcado totalmente completamente
    """.split()  # noqa: SIM905
)
_YEAR = lazy_re(r"(?<![\dA-Za-z_])(?:19|20)\d\d(?![\dA-Za-z_])")
_GIVES = (
    "The answer gives {} as its result, in any words. It does not only deny it, suppose it, give it as a bound, "
    "recall it as an earlier one, or mention it beside another that is its result."
)


class GivesFigure(Check):
    key = "figure"
    shorthand = "value"
    shows_task_done = True
    reads_wording = True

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
        from gate.checks.engines.wording import objection
        from gate.figures.expected import Expected
        from gate.figures.figure import Unit
        from gate.figures.language import guess_languages
        from gate.figures.reader import read_figures

        question = last_question(trace)
        unit = Unit.MONEY if self.currency else Unit.PERCENT if self.unit else Unit.NUMBER
        expected = Expected(self.value, unit, self.currency)
        langs = [self.lang] if self.lang else guess_languages(trace.answer, question)
        mismatches = [expected.mismatch(trace.answer, question, lang) for lang in langs]
        mismatch = mismatches[0] if all(mismatches) else None
        places = ((it.start, it.end) for it in read_figures(trace.answer, langs[0], count=float(self.value)))
        if _is_read(trace.answer, trace, self.lang) or (
            (_is_known(langs) if mismatch else not any(mismatches) and _only_states(trace, places, langs))
            and all(expected.is_settled_by_figures(trace.answer, question, lang) for lang in langs)
        ):
            if mismatch:
                given = f'"{excerpt(mismatch.given)}"' if mismatch.given else "no figure"
                reason = f"The answer gives {given}; expected {self._wanted()}."
                yield self.finding(mismatch.fault.value, reason, trace.answer_index)
            return
        wanted = f"the figure {self._wanted()} (written here as in English), exactly or fairly rounded,"
        if why := objection(trace, len(trace.steps) - 1, _GIVES.format(wanted)):
            type = mismatch.fault.value if mismatch else "wrong-figure"
            yield self.finding(type, f"Expected {self._wanted()}. The judge says: {why}", trace.answer_index)

    def _wanted(self) -> str:
        return f"{self.value.normalize():,f}" + ("%" if self.unit else f" {self.currency}" if self.currency else "")


class GivesDate(Check):
    key = "date"
    shorthand = "value"
    reads_wording = True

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
        from gate.checks.engines.wording import objection
        from gate.figures.dates import read_dates
        from gate.figures.language import guess_languages
        from gate.figures.reader import readable

        asked = all_asked(trace).replace("\n", " ")
        langs = [self.lang] if self.lang else guess_languages(trace.answer, asked)
        plain, is_read = readable(trace.answer, langs[0]), _is_read(trace.answer, trace, self.lang)
        folded, given = plain.text.lower(), sorted(read_dates(plain.text))
        given = [it for it in given if (_is_asserted(folded, it.start, it.end) if is_read else it.readings[0].day)]
        years = set(_YEAR.findall(plain.text) or _YEAR.findall(asked))
        readings = [_possible(dated.readings, langs[0]) for dated in given]
        agreeing = [any(self._is_it(date, years) for date in dates) for dates in readings]
        type = "wrong-date" if given else "missing-date"
        if not is_read:
            # Its year may be in another calendar, and its day may share a later day's month: "vom 1. bis 5. März".
            has_day = re.search(rf"(?<!\d)0?{self.value.day}(?!\d)", plain.text)
            dates = (date._replace(day=self.value.day) for each in readings for date in each if has_day)
            could_be = any(self._is_it(date, {str(self.value.year)}) for date in dates)
            places = (plain.span(it.start, it.end) for it in given)
            is_settled = all(agreeing) and _only_states(trace, places, langs) if could_be else _is_known(langs)
            if not (given and is_settled):
                if why := objection(trace, len(trace.steps) - 1, _GIVES.format(f"the date {self.value:%d %B %Y}")):
                    yield self.finding(type, f"Expected {self.value}. The judge says: {why}", trace.answer_index)
                return
        if not any(agreeing):
            shown = f'"{excerpt(trace.answer[slice(*plain.span(*given[-1][:2]))])}"' if given else "no date"
            yield self.finding(type, f"The answer gives {shown}; expected {self.value}.", trace.answer_index)

    def _is_it(self, date: "Date", years: set[str]) -> bool:
        """The year may be left off where the answer, or else the user, names it and no other."""
        has_year = date.year == self.value.year or (date.year is None and years == {str(self.value.year)})
        return has_year and (date.month, date.day) == (self.value.month, self.value.day)


def _possible(readings: "tuple[Date, ...]", lang: str) -> "tuple[Date, ...]":
    """Which readings of 3/1/2027 count: the day comes first in the first, and the month in the second."""
    from gate.figures.locales import is_month_first

    valid = tuple(date for date in readings if (date.month or 0) <= 12)
    tag = lang.lower().replace("_", "-")
    if len(valid) < 2 or tag == "en":
        return valid
    return valid[1:2] if tag == "en-us" or (tag[:2] not in ("en", "es") and is_month_first(lang)) else valid[:1]


class GivesStatus(Check):
    """The answer gives one status, and none of its rivals."""

    key = "status"
    shorthand = "value"
    reads_wording = True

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
        from gate.checks.engines.wording import objection
        from gate.figures.language import guess_languages

        statuses = {_status_pattern(status): status for status in (*self.among, self.value)}
        # The longest first, so that "partly paid" is not also "paid".
        patterns = sorted(statuses, key=len, reverse=True)
        plain, question = Unformatted.of(trace.answer), last_question(trace)
        text, either = plain.text.lower(), "|".join(f"({pattern})" for pattern in patterns)
        mentions = list(re.finditer(rf"(?<![a-z0-9_-])(?:{either})(?![a-z0-9_])", text))
        places = [plain.span(*each.span()) for each in mentions]
        is_read = _is_read(_without(trace.answer, places), trace)
        mentions = [each for each in mentions if not is_read or _is_asserted(text, *each.span())]
        given = [statuses[patterns[(each.lastindex or 1) - 1]] for each in mentions]
        if is_read:
            is_settled = set(given) != {self.value} or any(_is_unqualified(text, it.start()) for it in mentions)
        else:
            langs = guess_languages(trace.answer, question)
            is_settled = bool(given) and self.value not in given and _only_states(trace, places, langs)
        if not is_settled:
            rivals = "".join(f', not "{status}"' for status in self.among if status != self.value)
            if why := objection(trace, len(trace.steps) - 1, _GIVES.format(f'the status "{self.value}"{rivals},')):
                type = "wrong-status" if set(given) - {self.value} else "missing-status"
                yield self.finding(type, f'Expected "{self.value}". The judge says: {why}', trace.answer_index)
            return
        if other := next((status for status in given if status != self.value), None):
            reason = f'The answer gives the status "{other}"; expected "{self.value}".'
            yield self.finding("wrong-status", reason, trace.answer_index)
        elif not given:
            reason = f'The answer does not give the status "{self.value}".'
            yield self.finding("missing-status", reason, trace.answer_index)


def _status_pattern(status: str) -> str:
    """`past_due` is also "past due" and "Past-due"."""
    return r"[\s_-]+".join(map(re.escape, re.findall(r"[^\s_-]+", fold(status))))


def _is_read(text: str, trace: Trace, lang: str | None = None) -> bool:
    from gate.checks.engines.wording import is_readable, may_be_foreign

    # One unknown word may be what the value is of.
    return is_readable(text, trace, lang) and (bool(lang) or not may_be_foreign(text, trace, 2))


def _is_known(langs: list[str]) -> bool:
    """For wording that code cannot read: whether its language was found, so that its numbers were read."""
    from gate.figures.language import language

    return language(langs[0]).is_respelt


def _only_states(trace: Trace, places: Iterable[tuple[int, int]], langs: list[str]) -> bool:
    """For such wording: whether the answer plainly does no more than give the values at those places."""
    from gate.figures.locales import months
    from gate.text.assertions import only_states

    rest, asked = _without(trace.answer, places), all_asked(trace)
    return _is_known(langs) and any(only_states(rest, asked, it, months(it)) for it in langs if _is_known([it]))


def _without(text: str, places: Iterable[tuple[int, int]]) -> str:
    for start, end in sorted(places, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return text


def _is_unqualified(folded: str, start: int) -> bool:
    """False for "has yet to be paid" and "is half paid": any word between the verb and the status may undo it."""
    clause = _CLAUSE_END.split(folded[max(start - 120, 0) : start])[-1]
    between = _AFTER_LINK.search(clause)
    return not _TO_COME.search(clause) and (not between or set(between[1].split()) <= _ONLY_LINKING)


def _is_asserted(folded: str, start: int, end: int) -> bool:
    """Whether the answer asserts what it mentions there, or only denies, recalls or supposes it."""
    clause = _CLAUSE_END.split(folded[max(start - 120, 0) : start])[-1]
    return not (_UNASSERTED.search(clause) or _WITHDRAWN.match(folded, end))
