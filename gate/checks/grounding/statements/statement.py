"""A figure of the answer: the values that it can stand for, and which facts have one of them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.words.glossary import AMOUNTS, KINDS_OF_METRIC, RATES
from gate.checks.grounding.words.labels import LabelKind
from gate.checks.grounding.words.passages import Passage, read_passages
from gate.checks.grounding.words.symbols import NO_SYMBOLS, Symbols, shown_symbols
from gate.core.patterns import lazy_re
from gate.figures.conclusion import DENIAL
from gate.figures.figure import WIDEST_ROUNDING, Figure, Unit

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
_LOOSEST_BOUND = 0.25
_SLACK = 1e-9  # Floats are not exact.
_RESCALINGS = (1, 1e3, 1e6, 1e9, 1e12, 100, 0.01, 1e-3, 1e-6, 1e-9, 1e5, 1e7, 10, 0.1)
_MOST_CHANCE = 0.1  # Of a match by accident, above which a value under another label is no sign of a mix-up.

# Numbers that state nothing.
_RECENT = lazy_re(r"(?i)\b(?:last|past|next|trailing|[uú]ltim[oa]s|pr[oó]xim[oa]s) $")
_SPAN = lazy_re(r"[ -](?:day|week|month|quarter|year|hour|d[ií]a|semana|mes|trimestre|año|hora)")
_IN_ID = lazy_re(r"[^\W_]_$")
_LAST_WORD = lazy_re(r"\w+\W$")
_MULTIPLIES = lazy_re(r"(?:[*/×÷x]|\\times|\\div|\b(?:by|por|entre)) ?$")
_CONSTANTS = {2, 3, 4, 5, 12, 52, 100, 365, 1000}
_OUT_OF = lazy_re(r"(?:\d ?/|\bout of|\d sobre) ?$")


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
        zeros = int(figure.digits.normalize().as_tuple().exponent)
        if zeros >= 3 and len(figure.significant_digits) > 1:  # The zeros of 1,285,000 only hold places.
            step = max(step, float(figure.scale.scaleb(zeros)))
        widest = float(WIDEST_ROUNDING)
        low, high = max(size - step / 2, size / (1 + widest)), min(size + step / 2, size / (1 - widest))
        lead = passage.lead[-24:]
        # The rounder a bound, the looser: "over $400" may be $480, but "under $537" says nothing of $467.
        digits = figure.significant_digits
        steps = 10 if len(digits) < 3 else 5 if digits[-1] == 5 else 1
        reach = min(size * _LOOSEST_BOUND, steps * float(figure.scale.scaleb(zeros)))
        if _FLOOR.search(lead):
            high = size + reach
        elif _CEILING.search(lead):
            low = size - reach
        return cls(passage, shown_symbols(figure, passage.rest), size, low * (1 - _SLACK), high * (1 + _SLACK))

    @property
    def unit(self) -> Unit:
        return self.passage.figure.unit

    @property
    def is_amount(self) -> bool:
        """Whether it is money. Working often leaves off the currency, and keeps the cents."""
        has_cents = self.symbols == NO_SYMBOLS and self.passage.figure.precision * 100 == 1
        return self.unit is Unit.MONEY or has_cents

    @property
    def is_exact(self) -> bool:
        """Whether it is given to the unit or closer."""
        return self.high - self.low < 1.01

    @property
    def grain(self) -> float:
        """How wide a target it is for a chance result. Whole amounts add up to whole ones, so "$60.00" is as "$60"."""
        return max(self.high - self.low, float(self.is_amount and self.size.is_integer()))

    @property
    def significance(self) -> int:
        return len(self.passage.figure.significant_digits)

    @property
    def quoted(self) -> str:
        return f'"{" ".join(self.passage.figure.text.split())}"'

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
            scales = _percent_scales(fact)
        elif self.unit is Unit.NUMBER and not self.symbols.scales:
            scales = (*scales, 1, 0.01) if fact.is_percent else (*scales, 1)
        return any(self.covers(fact.digits * scale) for scale in scales)

    def has_unit(self, fact: Fact) -> bool:
        theirs = fact.symbols
        if self.unit is Unit.NUMBER:
            return True
        if theirs.unit not in (None, self.unit) or theirs.measure or fact.is_count:
            return False
        if self.unit is Unit.PERCENT:
            return fact.is_percent or not self._is_no_rate(fact)
        return not theirs.codes or not theirs.codes.isdisjoint(self.symbols.codes)

    def has_direction(self, fact: Fact) -> bool:
        """Only a change and a profit have one: accounts put a cost in brackets, and an answer leaves them off."""
        if fact.is_prose:
            return True
        passage, said, words = self.passage, self.passage.direction, fact.words(LabelKind.METRIC)
        if fact.digits < 0 <= said and words - KINDS_OF_METRIC == {"profit"}:
            return passage.lead.endswith("(") or bool(_LOSS.search(f"{passage.lead} {passage.rest}"))
        is_change = "growth" in words and self.unit is Unit.PERCENT
        is_unsigned = re.search(r"decl|decr|drop|fell", " ".join(fact.place), re.I)
        return not (is_change and said * fact.digits < 0) or bool(is_unsigned)

    def agrees(self, fact: Fact) -> bool:
        return self.has_size(fact) and self.has_unit(fact) and self.has_direction(fact)

    def copies(self, fact: Fact) -> bool:
        """Whether it has the fact's own digits, and more than one of them."""
        return self.has_digits(fact) and self.significance > 1

    def candidates(self, index: FactIndex) -> list[Fact]:
        """The facts that have its digits at any scale, or its size in another unit."""
        found = [fact for factor in _RESCALINGS for fact in index.between(self.low / factor, self.high / factor)]
        if self.symbols.measure:
            found += (fact for fact in index.facts if fact.symbols.measure and self.has_size(fact))
        return list(dict.fromkeys(found))

    def matches(self, index: FactIndex, spoken_scales: Collection[float]) -> list[Fact]:
        return [fact for fact in self.candidates(index) if self.agrees(fact) or self._abridges(fact, spoken_scales)]

    def may_be_accident(self, fact: Fact, index: FactIndex) -> bool:
        """Whether so many values are near the fact's that some would match anyway. Every digit seldom does."""
        size = abs(fact.digits)
        chance = index.crowding(size, size * (self.high - self.low) / (self.size or 1))
        return (chance / 4 if self.has_digits(fact) else chance) > _MOST_CHANCE

    def _abridges(self, fact: Fact, spoken_scales: Collection[float]) -> bool:
        """A figure may leave off a scale that the answer or the question gives elsewhere, as working does."""
        is_bare = not self.symbols.scales and self.covers(fact.digits) and self.has_unit(fact)
        if is_bare and fact.scales[0] in spoken_scales:
            return True
        is_decimal = self.unit is Unit.NUMBER and self.size % 1 and self.symbols == NO_SYMBOLS
        return bool(is_decimal) and any(self.covers(fact.amount / scale) for scale in spoken_scales)

    def _is_no_rate(self, fact: Fact) -> bool:
        """For a fact whose source gives it no unit: whether its name or its currency rules out a percentage."""
        words = fact.words(LabelKind.METRIC)
        is_amount = words and words <= AMOUNTS.keys() - {"tax", "target"} and fact.nearby.isdisjoint(RATES)
        is_vague = fact.symbols.codes and self.significance == 1 and abs(fact.digits) > 1 and not self.has_digits(fact)
        return bool(is_amount or is_vague)


def read_statements(answer: str, figures: Iterable[Figure], index: FactIndex) -> list[Statement]:
    passages = read_passages(answer, [figure for figure in figures if not _is_in_name(figure, answer, index)])
    return [Statement.of(passage) for passage in passages if not _is_aside(passage)]


def _is_in_name(figure: Figure, answer: str, index: FactIndex) -> bool:
    """True for the number of "Store 12", of "gift_card_4417" or of "the last 30 days"."""
    if figure.text.isdigit() and _IN_ID.search(answer[max(figure.start - 2, 0) : figure.start]):
        return True
    if _RECENT.search(answer[max(figure.start - 12, 0) : figure.start]):
        return bool(_SPAN.match(answer, figure.end))
    word = _LAST_WORD.search(answer[max(figure.start - 30, 0) : figure.start])
    if not word or not figure.text.isdigit():
        return False
    labels = index.named(index.lexicon.words(word[0] + figure.text))
    return any(figure.text in label.words and len(label.words) > 1 for label in labels)


def _is_aside(passage: Passage) -> bool:
    """A figure that is denied, a constant in a formula, or the top of a rating's scale."""
    figure, lead = passage.figure, passage.lead[-40:].lower()
    is_constant = figure.unit is not Unit.MONEY and figure.value in _CONSTANTS and _MULTIPLIES.search(lead)
    is_top = figure.unit is Unit.NUMBER and figure.value in (5, 10, 100) and _OUT_OF.search(lead)
    return bool(
        DENIAL.search(lead) or is_top or (is_constant and (figure.unit is Unit.NUMBER or "by" not in lead[-4:]))
    )


def _percent_scales(fact: Fact) -> tuple[float, ...]:
    """A margin of 0.42 is 42%, and a rate of 0.021 is 2.1%. A churn rate of 0.8 may be either."""
    name = " ".join(fact.place[-1:])
    is_small = abs(fact.digits) < (1 if _SELDOM_TINY.search(name) else 0.1)
    if is_small and " " not in name and not fact.is_prose:
        return (100,)
    return (1, 100) if abs(fact.digits) < 10 and fact.digits % 1 else (1,)
