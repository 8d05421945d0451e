"""Gives each figure of a text the words that are about it, from its own clause outward."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gate.core.patterns import lazy_re
from gate.figures.claims import CLAUSE_BREAK, VERSUS, sentence_starts
from gate.figures.figure import Figure, Unit
from gate.figures.language import MONTHS
from gate.text.folding import Unformatted

_REACH = 300  # How far from a figure its words can be, which keeps the work linear.
_PART = r"including|includes?|of which|excluding|out of|incluye(?:ndo)?|de l[oa]s (?:cuales|que)"
_BREAK = lazy_re(rf"{CLAUSE_BREAK.pattern}| (?=(?:{_PART})\b)", re.I)
_COMPARISON = lazy_re(rf" (?:{VERSUS})", re.I)
_NEXT_CLAUSE = lazy_re(r",? (?=(?:and|but|while|y|pero|mientras) )")
_WEAK_BREAK = lazy_re(r" (?=(?:to|from|on|a|hasta|desde|sobre)\b)", re.I)
_HEDGE = r"(?:(?:about|around|roughly|approximately|the|los|las|unos|un|el) )?"
# The figure is what another is held against, or is a part of it, so the words before are the other's.
_SETS_APART = lazy_re(rf"\b(?:(?:{VERSUS}|{_PART})\b[^,;)]{{0,60}}|(?:from|desde) {_HEDGE})$", re.I)
# These name what a figure is held against: "up 4% on Q2".
_REFERENCE = lazy_re(
    rf"\b(?:{VERSUS}|since|after|following|tras|(?:going|heading) into|de cara al?"
    r"|(?:an?|una) (?:subsidiary|unit|division|filial) (?:of|de)"
    r"|(?<=\()(?:excluding|including|not|sin)|(?:from|over|on|above|below|desde|sobre|que en|(?:encima|debajo) del?"
    r"|(?:superior|inferior)(?:es)? al?(?: de)?)(?= (?:the |el )?"
    rf"(?:[QT]\d|FY|20\d\d|{MONTHS}|same|first|second|third|fourth|primer|segundo|tercer|cuarto)))\b[^,;:)]*",
    re.I,
)
# A clause that says what the data does not have: "there is no Q3 data yet;".
_LACKS = (
    r"\b(?:no (?:\w+ ){0,3}(?:data|figures?|numbers|results)|(?:not|n't) (?:yet )?(?:have|available)"
    r"|no (?:hay|tengo|dispongo))\b|n't (?:have|available)"
)
_MAY_LACK = lazy_re(_LACKS, re.I)
_LACKING = lazy_re(rf"(?:^|(?<=[,;.]))[^,;.]*?(?:{_LACKS})[^,;.]*[,;.]", re.I)
# The comparison is over, and the sentence goes on: "the fall compared to 2018 was".
_RESUMES = lazy_re(r"(?:compared (?:to|with)|versus|respecto a) (?:\w+ )?20\d\d,? (?:was|were|is|fue)\b", re.I)
_START_OF_CHANGE = lazy_re(r"\b(?:from|desde|de) \W?\d[^;]{0,50} (?:to|a|hasta) $", re.I)
# "$5 in the first quarter and $6 in the second".
_PART_OF_YEAR = lazy_re(r"quarter|trimestre|half|semestre")
_ORDINAL_ALONE = lazy_re(r"(?<=the )(?:first|second|third|fourth)(?=\W*$|,)|(?<=el )(?:segundo|cuarto)(?=\W*$|,)")
_HAS = lazy_re(r"includes|incluye ", re.I)
_PERIOD = rf"(?:the |el )?(?:[QT]\d|{MONTHS}|(?:FY ?)?20\d\d)(?: 20\d\d)?"
# "From Q1 to Q2, it went from X to Y", with one figure taken out.
_PERIOD_TO_PERIOD = lazy_re(
    rf"\b(?:from|between|entre|de) {_PERIOD} (?:to|and|y|a) {_PERIOD}\b.* (?:from|de) \S* (?:\w+ )?(?:to|a) ", re.I
)
_IN_TURN = lazy_re(r"respectively|respectivamente", re.I)
# The sentence is about a whole set, and so no longer about the member that the last one named.
_OF_MANY = lazy_re(
    r"\b(?:rang(?:e[sd]?|ing)|(?:runs?|var(?:y|ies)) from|between|(?:the|next) (?:high|low)est|the (?:best|worst|rest)"
    r"|others?|elsewhere|runner-up|oscila\w*|van del?|el resto|l[oa]s demas)\b",
    re.I,
)
_ITEM = lazy_re(r" *(?:[-*•+] |\d{1,3}[.)] |\|)")
_BY = r"(?: (?:by|of|about|around|roughly|nearly|un|el|en|del?))* $"
_RISE = lazy_re(rf"\b(?:rose|grew|grown|up|increased?|climbed|gained|(?:crec|sub)i(?:o|eron)|aument\w+){_BY}", re.I)
_FALL = lazy_re(
    rf"\b(?:fell|fallen|down|decreased?|declined?|drop(?:ped)?|shrank|cay(?:o|eron)|baj(?:o|aron)|caida|disminu\w+){_BY}",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Passage:
    """The texts have no accents or markup."""

    figure: Figure
    before: str  # Its own clause, on each side.
    after: str
    lead: str  # Its sentence, on each side.
    rest: str
    outer: tuple[str, ...]  # What it falls back on where its clause names nothing, the nearest first.
    is_apart: bool = False  # A comparison or a part, to which the rest of the sentence does not apply.
    turn: tuple[int, int] | None = None  # In a sentence with "respectively": which figure it is, and of how many.

    @property
    def clause(self) -> str:
        return f"{without_references(self.before)} ; {without_references(self.after)}"

    @property
    def direction(self) -> int:
        """-1 for "-4%" and "fell by 4%", 1 for "rose 4%", and 0 where nothing says."""
        before = self.before[-40:]
        return -1 if self.figure.digits < 0 or _FALL.search(before) else 1 if _RISE.search(before) else 0


@lru_cache(maxsize=256)
def without_references(text: str) -> str:
    """Leaves out what the figure is compared with, and what the data is said to lack."""
    text = _LACKING.sub(" ", text) if _MAY_LACK.search(text) else text
    return text[:1] + _REFERENCE.sub(" ", text[1:]) if _SETS_APART.match(text) else _REFERENCE.sub(" ", text)


def read_passages(original: str, figures: list[Figure]) -> Iterator[Passage]:
    plain = Unformatted.of(original)
    text = plain.text
    spans = [(bisect_left(plain.origins, each.start), bisect_left(plain.origins, each.end)) for each in figures]
    starts, headings = sentence_starts(text), _Headings(text, [start for start, _ in spans])
    for index, (figure, (start, end)) in enumerate(zip(figures, spans, strict=True)):
        sentence = bisect_right(starts, start) - 1
        opening, close = max(starts[sentence], start - _REACH), min(starts[sentence + 1], end + _REACH)
        lead, rest = text[opening:start], text[end:close]
        above, cells = headings.around(start)
        if cells:
            yield Passage(figure, cells, rest.partition("|")[0], cells, "", above)
            continue
        first, last = bisect_left(spans, (opening, 0)), bisect_left(spans, (close, 0)) - 1
        before = _share(text[spans[index - 1][1] : start])[1] if index > first else lead
        after = _share(text[end : spans[index + 1][0]] if index < last else f"{rest};")[0]
        if unit := _PART_OF_YEAR.search(lead):
            before, after = (_ORDINAL_ALONE.sub(rf"\g<0> {unit[0]}", words) for words in (before, after))
        before, is_apart = _set_apart(before, is_first_count=index == first and figure.unit is Unit.NUMBER)
        earlier = [] if _stands_alone(text, start, lead) else _earlier_sentences(text, starts, sentence)
        outer = (without_references(_START_OF_CHANGE.sub(" ", lead)), *above, *earlier)
        turn = (index - first, last - first + 1) if _is_in_turn(lead + rest, last - first + 1) else None
        yield Passage(figure, before, after, lead, rest, outer, is_apart, turn)


def _set_apart(before: str, *, is_first_count: bool) -> tuple[str, bool]:
    """The figure's own words among those before it, and whether it is a comparison or a part."""
    apart = None if _RESUMES.search(before) else _SETS_APART.search(before)
    if not apart or (is_first_count and _HAS.match(apart[0])):  # "The plan includes 25 users" is about the plan.
        return before, False
    return apart[0].partition(" ")[2].removeprefix("with").removeprefix("to"), True


def _stands_alone(text: str, start: int, lead: str) -> bool:
    """A list's item, or a sentence about a whole set, takes nothing from the sentences before it."""
    return bool(_ITEM.match(text, text.rfind("\n", max(start - _REACH, 0), start) + 1) or _OF_MANY.search(lead))


def _earlier_sentences(text: str, starts: list[int], sentence: int) -> list[str]:
    return [text[starts[at] : starts[at + 1]][-_REACH:] for at in range(sentence - 1, max(sentence - 4, -1), -1)]


def _is_in_turn(sentence: str, figures: int) -> bool:
    return bool(_IN_TURN.search(sentence) or (figures == 2 and _PERIOD_TO_PERIOD.search(sentence)))


def _share(between: str) -> tuple[str, str]:
    """Shares the words between two figures. With no break among them, either may own them."""
    cut = _BREAK.search(between) or _WEAK_BREAK.search(between)
    if cut and _COMPARISON.match(between, cut.start()):
        # "4% against last year and 2% against March": the first comparison is not the second figure's.
        cut = _NEXT_CLAUSE.search(between, cut.end()) or cut
    if cut and (aside := re.match(r"[^(]*\([^()]*\)", between)) and cut[0] == "(":
        return aside[0], between[aside.end() :]
    return (between[: cut.start()], between[cut.start() :]) if cut else (between, between)


class _Headings:
    """For each line, the headings and list parents above it; in a table, the heading of each column too."""

    def __init__(self, text: str, figures: list[int]) -> None:
        self._starts: list[int] = []
        self._lines: list[tuple[str, tuple[str, ...], list[str]]] = []
        parents: list[tuple[float, str]] = []
        columns: list[str] = []
        for line in re.finditer(r".+", text):
            words = line[0].strip()
            columns = (columns or words.strip("|").split("|")) if words.count("|") > 1 else []
            has_figure = bisect_left(figures, line.start()) < bisect_left(figures, line.end())
            depth = _depth(line[0], has_figure)
            while parents and parents[-1][0] >= depth:
                parents.pop()
            self._starts.append(line.start())
            self._lines.append((line[0], tuple(parent for _, parent in reversed(parents[-4:])), columns))
            parents.append((depth, without_references(words[-_REACH:])))

    def around(self, at: int) -> tuple[tuple[str, ...], str]:
        """The headings, and for a table's cell its column's heading with the words of its row."""
        index = bisect_right(self._starts, at) - 1
        line, above, columns = self._lines[index]
        if not columns:
            return above, ""
        *left, own = line[: at - self._starts[index]].lstrip().removeprefix("|").split("|")
        names = [cell for cell in left[:4] if not re.fullmatch(r"\W*(?!20\d\d\s*$)[\d.,]+\W*[a-zA-Z]{0,8}\W*", cell)]
        return (columns[0], *above), " ; ".join([*names, *columns[len(left) : len(left) + 1], own])


def _depth(line: str, has_figure: bool) -> float:
    if line.startswith("#"):
        return len(line) - len(line.lstrip("#")) - 10
    if _ITEM.match(line):
        return 1 + len(line) - len(line.lstrip()) - line.lstrip()[0].isdigit() / 2
    return 0 if has_figure or line.rstrip().endswith(".") else -1
