"""Cuts an answer into claims, each a figure with the words that are about it, and tells what such words are about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from gate.core.patterns import lazy_re
from gate.figures.figure import Figure
from gate.figures.language import MONTHS
from gate.text.folding import Unformatted, fold

_SENTENCE_END = lazy_re(r"(?<!\bvs)(?<!\bU\.S)(?<!\bInc)(?<!prox)[.!?][*_\"')]{0,3} (?=[^a-z])|\n")
VERSUS = (
    r"compared (?:to|with)|versus|vs\b\.?|against|than|unlike|ahead of|behind|frente al?|comparad[oa]s? con"
    r"|respecto(?: al?| del?)?|en comparacion con|a diferencia de"
)
CLAUSE_BREAK = lazy_re(
    rf"(?<!\d),|,(?! ?(?:19|20)\d\d)|[;()|—=]| [-–] | (?=(?:and|but|while|whereas|so|which|with|y|pero|mientras|con"
    rf"|{VERSUS})\b)",
    re.I,
)
_ITEM = lazy_re(r" {0,12}(?:[-*•+] |\d{1,3}[.)] |\|)")
# "From 5% in 2021 to 6% in 2022": the first year is the first figure's.
_DATED_START = lazy_re(r" (?:in|en|for|at|as of) [^,;.()]{0,24}?(?:19|20)\d\d(?= (?:to|a|hasta) )")
_LONGEST_TABLE = 4000
_REACH = 240  # How far from a figure its words can be, which also keeps the work linear.

_WORD = lazy_re(r"[a-z]{3,}")
PERIOD = lazy_re(rf"(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)|\b[qt][1-4]\b|\b(?!may\b)(?:{MONTHS})\b")
# Words that fit a statement of any figure, and so do not show what it is about.
_EMPTY = lazy_re(
    r"the|and|but|for|was|were|are|has|had|have|been|its|their|our|your|you|this|that|these|which|what|how|much|many"
    r"|did|does|with|from|than|then|there|about|around|approximately|roughly|exactly|would|will|should|can|please|tell"
    r"|give[sn]?|gets?|comes?|came|equals?|makes?|made|stands?|stood|reached|based|according|provided|using|use|data"
    r"|information|answer|result|figure|amount(?:s|ed)?|value|number|total(?:s|l?ed)?|final(?:ly)?|overall|all|into|out"
    r"|therefore|thus|hence|however|actual(?:ly)?|correct(?:ed|ion)?|wait|sorry|real(?:ly)?|true|conclusion|summary"
    r"|rounded|rounding|round|decimal|places|two|usd|dollars|[mb]illions?|thousands?|year|fiscal|company|boxed|approx"
    r"|together|they|them|after|say|mean|los|las|del|que|fue|fueron|son|una|por|para|con|sus|cual(?:es)?|cuant[oa]s?|tanto|asi|este|esta|esto"
    r"|respuesta|resultado|cifra|importe|monto|valor|aproximadamente|segun|datos|ascendi\w+|asciende|realidad|pero"
    r"|accounted|represent(?:s|ed|ing)?"
    r"|adjust\w+|revised|brings?|leaves?|leaving|instead|correct[oa]|embargo|sin|ano|millones|dolares|entonces"
)
# An analyst's short names for the lines of a report. `_` is where a figure was found, which says nothing of it.
_TERM = lazy_re(
    r"\b(?:(?P<capex>capital (?:expenditure|spending)s?|purchases? of (?:property,? (?:plant,? )?and equipment|pp&e))"
    r"|(?P<ppne>pp&e|ppe|property,? (?:plant,? )?(?:and|&) equipment)|(?P<cogs>cost of (?:goods sold|sales|revenues?))"
    r"|(?P<fcf>free cash flow)|(?P<depreciation>d&a|depreciation (?:and|&) amortization)|(?P<receivable>ar)"
    r"|(?P<_>(?:consolidated )?(?:balance sheets?|(?:income|cash flow|p&l|financial) statements?"
    r"|statements? of (?:income|operations|cash flows?|financial position))|assume that you are [^.]{0,60}))\b"
)
# Measures that a report sets side by side, and that share too many words to be told apart by them.
_MEASURE = lazy_re(
    r"\b(?:(?P<gross>gross (?:profit|margin))|(?P<operating_margin>operating (?:profit |income )?(?:% )?margin)"
    r"|(?P<operating>operating (?:income|profit))|(?P<net_margin>net (?:profit |income )?margin)"
    r"|(?P<ebitda>ebitda)|(?P<cogs>cogs|cost of (?:goods|sales|revenue))|(?P<payout>payout)|(?P<retention>retention)"
    r"|(?P<assets>total assets)|(?P<liabilities>total liabilities)|(?P<eps>eps|earnings per share))\b"
)
_STEM = 6  # Enough to match "revenues" with "revenue" and "increased" with "increase".


@dataclass(frozen=True, slots=True)
class Claim:
    """The texts are in lower case, without accents or markup."""

    figure: Figure
    lead: str  # Its sentence, up to the figure.
    before: str  # Its own part of the sentence, on each side.
    after: str
    following: str  # Everything up to the next figure, or to the sentence's end.
    offset: int  # Where it starts in the folded text.
    sentence: int
    is_item: bool
    is_bold: bool


def sentence_starts(text: str) -> list[int]:
    """With one more, past the end."""
    return [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text) + 1]


def read_claims(text: str, figures: list[Figure]) -> Iterator[Claim]:
    starts, origins = sentence_starts(text), Unformatted.of(text).origins
    for index, figure in enumerate(figures):
        sentence = bisect_right(starts, figure.start) - 1
        start = max(starts[sentence], figure.start - _REACH)
        end = min(starts[sentence + 1], figure.end + _REACH)
        previous_end = figures[index - 1].end if index else -1
        next_start = figures[index + 1].start if index + 1 < len(figures) else end
        lead, following = text[start : figure.start], text[figure.end : min(next_start, end)]
        heading = "" if any(map(str.isalpha, lead)) or previous_end >= start else _heading(text, start, previous_end)
        before = _split(text[previous_end : figure.start])[1] if previous_end >= start else heading + lead
        after = _split(following)[0] if next_start < end else CLAUSE_BREAK.split(following)[0]
        if cell := _cell_headings(text, figure.start):
            before, after = cell, following.partition("|")[0]
        yield Claim(
            figure,
            lead=fold(heading + lead),
            before=fold(before),
            after=fold(after),
            following=fold(following),
            offset=bisect_left(origins, figure.start),
            sentence=sentence,
            is_item=_ITEM.match(text, text.rfind("\n", max(start - _REACH, 0), start) + 1) is not None,
            is_bold=lead.count("**") % 2 == 1,
        )


def in_turn(claims: list[Claim]) -> Iterator[Claim]:
    """With "respectively", each figure takes the first one's words, and its own period from the list."""
    for _, group in groupby(claims, lambda claim: claim.sentence):
        listed = list(group)
        before, after = listed[0].before, listed[-1].following
        periods = PERIOD.findall(f"{before} {after}")
        if "respectiv" in after and len(periods) == len(listed):
            subject = PERIOD.sub("", before)
            listed = [replace(each, before=subject, after=own) for each, own in zip(listed, periods, strict=True)]
        yield from listed


def _split(between: str) -> tuple[str, str]:
    """Shares the words between two figures. With no break among them, they introduce the second."""
    if dated := _DATED_START.match(between):
        return dated[0], between[dated.end() :]
    cut = CLAUSE_BREAK.search(between)
    return (between[: cut.start()], between[cut.start() :]) if cut else ("", between)


def _cell_headings(text: str, at: int) -> str:
    """In a Markdown table, the name of the figure's row and the heading of its column."""
    row = text[max(at - _REACH, 0) : at].rpartition("\n")[2].lstrip()
    if not row.startswith("|") or row.count("|") < 2:
        return ""
    above = text[max(at - _LONGEST_TABLE, 0) : at].split("\n")[:-1]
    table = list(takewhile(lambda line: line.lstrip().startswith("|"), reversed(above)))
    cells, columns = row.split("|"), table[-1].split("|") if table else []
    return " ".join([cells[1], *columns[len(cells) - 1 : len(cells)], cells[-1]])


def _heading(text: str, start: int, floor: int) -> str:
    """The line that introduces a figure standing on a line of its own."""
    above = text[max(start - _REACH, floor, 0) : start].rstrip(" \r\n\\[$").rpartition("\n")[2]
    return f"{above} " if above.rstrip("*").endswith(":") or above.startswith(("#", "**")) else ""


@dataclass(frozen=True, slots=True)
class Topic:
    words: frozenset[str]
    periods: frozenset[str]
    measures: frozenset[str | None]

    @classmethod
    def of(cls, folded: str) -> "Topic":
        periods = frozenset(PERIOD.findall(folded))
        measures = frozenset(found.lastgroup for found in _MEASURE.finditer(folded))
        folded = _TERM.sub(lambda term: f" {(term.lastgroup or '').strip('_')} ", folded)
        words = {word.removesuffix("s")[:_STEM] for word in _WORD.findall(folded) if not _EMPTY.fullmatch(word)}
        return cls(frozenset(words) | periods, periods, measures)

    def focus(self, asked: "Topic") -> float:
        """The share of its words that the question has too. Saying "it is" changes no subject."""
        return len(self.words & asked.words) / len(self.words) if self.words else 1.0

    def coverage(self, asked: "Topic") -> float:
        """The share of the question's words that it has."""
        return len(self.words & asked.words) / len(asked.words) if asked.words else 0.0

    def is_other_period(self, asked: "Topic") -> bool:
        """A year is held against years, a quarter against quarters and a month against months."""
        return any(
            mine and theirs and not mine & theirs for mine, theirs in zip(self._kinds(), asked._kinds(), strict=True)
        )

    def is_other_measure(self, asked: "Topic") -> bool:
        return bool(self.measures and asked.measures and not self.measures & asked.measures)

    def is_one_of_several(self, asked: "Topic") -> bool:
        """Whether it names one period where the question spans more, as an input to a change or an average does."""
        return any(len(mine) == 1 < len(theirs) for mine, theirs in zip(self._kinds(), asked._kinds(), strict=True))

    def _kinds(self) -> tuple[frozenset[str], ...]:
        years = frozenset(filter(str.isdigit, self.periods))
        months = frozenset(filter(str.isalpha, self.periods))
        return years, months, self.periods - years - months
