"""What a piece of text is about: its telling words, and the periods that it names."""

from dataclasses import dataclass

from gate.core.patterns import lazy_re
from gate.figures.language import MONTHS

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
