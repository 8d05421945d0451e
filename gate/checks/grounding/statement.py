"""A figure of the answer: the values that it can stand for, and whether a fact is one of them."""

import re
from dataclasses import dataclass

from gate.checks.grounding.fact import Fact, LabelKind, Symbols
from gate.checks.grounding.glossary import AMOUNTS, RATES
from gate.checks.grounding.passages import Passage
from gate.checks.grounding.symbols import shown_symbols
from gate.core.patterns import lazy_re
from gate.figures.figure import WIDEST_ROUNDING, Unit

_BY = r"(?: (?:by|of|about|around|roughly|nearly|un|el|en|del?))* $"
_RISE = lazy_re(rf"\b(?:rose|grew|grown|up|increased?|climbed|gained|(?:crec|sub)i(?:o|eron)|aument\w+){_BY}", re.I)
_FALL = lazy_re(
    rf"\b(?:fell|fallen|down|decreased?|declined?|drop(?:ped)?|shrank|cay(?:o|eron)|baj(?:o|aron)|caida|disminu\w+){_BY}",
    re.I,
)
_FLOOR = lazy_re(
    r"(?:\b(?:over|above|more than|at least|exceed\w*|(?:sur)?passed|topped|crossed|broke|(?:north|upwards) of"
    r"|encima de(?: l[oa]s)?|mas de|super\w+(?: l[oa]s)?|al menos)|>) ?$",
    re.I,
)
_CEILING = lazy_re(
    r"(?:\b(?:under|below|less than|at most|(?<!add )(?<!adds )up to|nearly|almost|(?:short|shy) of"
    r"|debajo de(?: l[oa]s)?|menos de|casi)|<) ?$",
    re.I,
)
_LOSS = lazy_re(r"los[st]|negativ|deficit|\bred\b|perdi|rojos", re.I)
_SELDOM_TINY = lazy_re(r"(?i)probab|marg[ie]n|retenti|win|uptime|utili[sz]|occupan|ocupaci|attain|fraction")
_KINDS_OF_PROFIT = {"net", "operating", "gross"}
_LOOSEST_BOUND = 0.25
_SLACK = 1e-9  # Floats are not exact.


def direction(passage: Passage) -> int:
    """-1 for "-4%" and "fell by 4%", 1 for "rose 4%", and 0 where nothing says."""
    before = passage.before[-40:]
    return -1 if passage.figure.digits < 0 or _FALL.search(before) else 1 if _RISE.search(before) else 0


def _is_fraction(fact: Fact) -> bool:
    """A margin of 0.42 is 42%, and a rate of 0.021 is 2.1%. A churn rate of 0.8 may be either."""
    name = " ".join(fact.place[-1:])
    is_small = abs(fact.digits) < (1 if _SELDOM_TINY.search(name) else 0.1)
    return is_small and " " not in name and not fact.is_prose


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    passage: Passage
    symbols: Symbols
    size: float
    low: float  # What it is an honest rounding of, or a near bound on.
    high: float

    @classmethod
    def of(cls, passage: Passage) -> "Statement":
        figure = passage.figure
        size, step = abs(figure.value), float(figure.precision)
        shown = figure.digits.normalize().as_tuple()
        # The zeros of 1,285,000 only hold places.
        if len(shown.digits) > 1 and int(shown.exponent) >= 3:
            step = max(step, float(figure.scale.scaleb(int(shown.exponent))))
        widest = float(WIDEST_ROUNDING)
        low, high = max(size - step / 2, size / (1 + widest)), min(size + step / 2, size / (1 - widest))
        lead = passage.lead[-24:]
        if _FLOOR.search(lead):
            high = size * (1 + _LOOSEST_BOUND)
        elif _CEILING.search(lead):
            low = size * (1 - _LOOSEST_BOUND)
        return cls(passage, shown_symbols(figure, passage.rest), size, low * (1 - _SLACK), high * (1 + _SLACK))

    @property
    def unit(self) -> Unit:
        return self.passage.figure.unit

    @property
    def significance(self) -> int:
        return len(self.passage.figure.digits.normalize().as_tuple().digits)

    def covers(self, amount: float) -> bool:
        return self.low <= abs(amount) <= self.high

    def has_digits(self, fact: Fact) -> bool:
        """Whether it shows the fact's own digits, unrounded, wherever their point is."""
        return f"{abs(fact.digits):.11e}"[:13] == f"{self.size:.11e}"[:13]

    def has_size(self, fact: Fact) -> bool:
        mine, theirs = self.symbols.measure, fact.symbols.measure
        if mine and theirs:
            return mine.dimension == theirs.dimension and self.covers(fact.amount * theirs.size / mine.size)
        scales = fact.scales
        if self.unit is Unit.PERCENT and fact.symbols.unit is None:
            scales = (1, 100) if abs(fact.digits) < 10 and fact.digits % 1 else (1,)
            scales = (100,) if _is_fraction(fact) else scales
        elif self.unit is Unit.NUMBER and not self.symbols.scales:
            scales = (*scales, 1, 0.01) if fact.symbols.unit is Unit.PERCENT else (*scales, 1)
        return any(self.covers(fact.digits * scale) for scale in scales)

    def has_unit(self, fact: Fact) -> bool:
        theirs = fact.symbols
        if self.unit is Unit.NUMBER:
            return True
        if theirs.unit not in (None, self.unit) or theirs.measure or fact.is_count:
            return False
        if self.unit is Unit.PERCENT:
            words = fact.words(LabelKind.METRIC)
            is_amount = words and words <= AMOUNTS.keys() - {"tax", "target"} and fact.nearby.isdisjoint(RATES)
            is_vague = theirs.codes and self.significance == 1 and abs(fact.digits) > 1 and not self.has_digits(fact)
            return theirs.unit is Unit.PERCENT or not (is_amount or is_vague)
        return not theirs.codes or not theirs.codes.isdisjoint(self.symbols.codes)

    def has_direction(self, fact: Fact) -> bool:
        """Only a change and a profit have one: accounts put a cost in brackets, and an answer leaves them off."""
        said, passage = direction(self.passage), self.passage
        if (
            fact.digits < 0 <= said
            and not fact.is_prose
            and fact.words(LabelKind.METRIC) - _KINDS_OF_PROFIT == {"profit"}
        ):
            return passage.lead.endswith("(") or bool(_LOSS.search(f"{passage.lead} {passage.rest}"))
        is_change = "growth" in fact.words(LabelKind.METRIC) and not fact.is_prose and self.unit is Unit.PERCENT
        is_unsigned = re.search(r"decl|decr|drop|fell", " ".join(fact.place), re.I)
        return not (is_change and said * fact.digits < 0) or bool(is_unsigned)

    def agrees(self, fact: Fact) -> bool:
        return self.has_size(fact) and self.has_unit(fact) and self.has_direction(fact)
