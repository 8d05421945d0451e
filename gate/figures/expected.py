"""The figure that a case expects, and how an answer stands against it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from gate.core.patterns import lazy_re
from gate.figures.claims import Claim, Topic, in_turn, read_claims
from gate.figures.conclusion import conclude, is_conclusive, is_denied, is_operand, is_other_time
from gate.figures.figure import Figure, Unit
from gate.figures.language import guess_languages
from gate.figures.notes import Note, find_note
from gate.figures.numbers import ONE
from gate.figures.reader import read_figures, readable
from gate.text.folding import fold

_FALL = lazy_re(
    r"\b(?:decreas|declin|drop|fell|fall|down\b|loss|lost|lower|less\b|reduc|negativ|deficit|outflow|shr[aiu]nk|narrow"
    r"|disminu|cay[oe]|caida|baj[oa]|perdi|redu[jc]|descen|menos\b)"
)
_RISE = lazy_re(r"\b(?:increas|gr[eo]w|rose|ris(?:e|en)\b|up\b|higher|gain|improv|positiv|aument|crec|subi)")
_FELL_BY = lazy_re(r"\b(?:decreased|declined|dropped|fell|narrowed|down|disminuy\w+|cay(?:o|eron))(?: by| un| en)? $")
_ASKS_RISE = lazy_re(r"\b(?:chang|increas|grow|rise|cambi|variacion|aument|crec)")
_NAME = lazy_re(r"\d\d?[A-Z]")
_ASKS_CHANGE = lazy_re(r"\b(?:chang|differen|increas|decreas|grow|net cash|cambi|diferencia|variacion)")
_ASKS_OUTFLOW = lazy_re(
    r"\b(?:spen[dt]|pa(?:y|id)|expen[sd]|capex|costs?\b|cogs|purchas|repurchas|dividend|deprecia|gast|pag[oa]|coste)"
)
_PERIOD_COUNT = lazy_re(r"[ -](?:year|month|quarter|decimal|digit|significant|step|ano|mes|trimestre)")
_ASKS_PERCENT = lazy_re(r"%|percent|porcent|por ciento")
_ASKS_SHARE = lazy_re(r"\b(?:rate|margin|share|growth|proportion|tasa|margen|proporcion|crecimiento)\b")
_OR = lazy_re(r",? (?:or|o) (?:maybe |perhaps |possibly |quizas? )?")
_PLACES = {"one": 1, "two": 2, "three": 3, "1": 1, "2": 2, "3": 3, "un": 1, "dos": 2, "tres": 3}
_ASKS_PLACES = lazy_re(rf"\b({'|'.join(_PLACES)}) decimal")
_BOUND = lazy_re(r"\b(?:(?:more|less|greater) than|ratio (?:above|below|under)|at least|at most|mas de|menos de) $")
_SCALE_RULE = lazy_re(r"\b(?:1|one) [mb]illion (?:=|is(?: equal to)?|equals) \$?1,?000\b", re.I)


class FigureFault(StrEnum):
    MISSING = "missing-figure"
    WRONG = "wrong-figure"
    WRONG_SYMBOLS = "wrong-symbols"


@dataclass(frozen=True)
class Mismatch:
    fault: FigureFault
    given: str = ""  # What the answer gave instead, as written.


@dataclass(frozen=True)
class Expected:
    amount: Decimal
    unit: Unit
    currency: str | None = None

    def mismatch(self, answer: str, question: str, lang: str) -> Mismatch | None:
        """None when the answer gives this figure as its result."""
        reading, claims, rivals = self._read(answer, question, lang)
        result = conclude(rivals, reading.question, reading.answer)
        if result is None:
            return Mismatch(FigureFault.MISSING)
        result = _meant(result, claims, rivals, reading)
        if given := _undecided(result, claims, reading):
            return Mismatch(FigureFault.WRONG, answer[given[0].start : given[1].end])
        wrong = result if not reading.agrees(result) else next(filter(reading.contradicts, claims), None)
        if wrong is None:
            return None
        fault = FigureFault.WRONG_SYMBOLS if reading.has_digits(wrong) else FigureFault.WRONG
        return Mismatch(fault, wrong.figure.text)

    def is_settled_by_figures(self, answer: str, question: str, lang: str) -> bool:
        """Whether every figure of its kind agrees, or none could, so that it matters little what the words say."""
        reading, _, rivals = self._read(answer, question, lang)
        figures = [claim.figure for claim in rivals]
        if self.amount < 0 and any(figure.digits > 0 and figure.rounds(-self.amount) for figure in figures):
            return False  # A word may give it its sign.
        if any(map(reading.agrees, rivals)):
            return all(map(reading.agrees, rivals))
        may_be_in_words = self.unit is Unit.NUMBER and self.amount in range(101)
        has_rival = any(figure.unit is Unit.NUMBER or not may_be_in_words for figure in figures)
        return has_rival and not any(map(reading.may_be_meant, rivals))

    def _read(self, answer: str, question: str, lang: str) -> tuple["_Reading", list[Claim], list[Claim]]:
        """With all the answer's claims, and those that could be its result."""
        asked_note = find_note(readable(question, lang).text)
        note = asked_note or find_note(readable(answer, lang).text) or Note()
        reading = _Reading(self, fold(question), fold(answer), note, asked_note or Note())
        claims = self._claims(answer, question, lang)
        asked = [figure for tag in {lang, *guess_languages(question)} for figure in read_figures(question, tag)]
        return reading, claims, reading.rivals(claims, asked)

    def _claims(self, answer: str, question: str, lang: str) -> list[Claim]:
        figures = read_figures(answer, lang, count=float(self.amount))
        rules = {at for rule in _SCALE_RULE.finditer(answer) for at in range(rule.start() - 1, rule.end())}
        figures = [each for each in figures if not (each.start in rules or self._is_wording(each, answer, question))]
        return _completed(list(in_turn(list(read_claims(answer, figures)))))

    def _is_wording(self, figure: Figure, answer: str, question: str) -> bool:
        """True for a name that the question has too, such as 4K; and for "these three", unless a count is expected."""
        if _NAME.fullmatch(figure.text) and figure.text in question and figure.amount != self.amount:
            return True
        is_small = figure.unit is Unit.NUMBER and figure.amount in range(13) and figure.amount != abs(self.amount)
        wants_count = self.unit is Unit.NUMBER and self.amount == int(self.amount)
        return is_small and not wants_count and bool(figure.text.isalpha() or _PERIOD_COUNT.match(answer, figure.end))


@dataclass(frozen=True)
class _Reading:
    """Compares claims with the expected figure, in the light of the question."""

    expected: Expected
    question: str
    answer: str
    note: Note
    asked_note: Note

    @property
    def asked_scale(self) -> Decimal:
        return self.asked_note.scale

    @cached_property
    def _is_in_asked_scale(self) -> bool:
        """Whether the expected value may count the question's own units: 1577 for "in USD millions"."""
        if self.expected.unit is Unit.MONEY:
            return self.asked_note.money is not None and abs(self.expected.amount) < self.asked_scale
        return self.expected.unit is Unit.NUMBER and self.asked_scale > 1

    @cached_property
    def _only_falls(self) -> bool:
        """Whether the question is about a change, and all that the answer says of its direction is down."""
        return bool(_ASKS_CHANGE.search(self.question) and _FALL.search(self.answer) and not _RISE.search(self.answer))

    def rivals(self, claims: list[Claim], asked: list[Figure]) -> list[Claim]:
        """The claims that could be taken for the result: those of its kind that do not just repeat the question."""
        given = {(figure.amount, figure.unit) for figure in asked}
        fresh = [c for c in claims if (c.figure.amount, c.figure.unit) not in given or self.has_digits(c)]
        alike = [claim for claim in fresh if self._is_alike(claim) or self.has_digits(claim)]
        # Beside an amount in the expected currency, one in another is a conversion.
        if any(claim.figure.money and self._has_unit(claim.figure) for claim in alike):
            return [claim for claim in alike if self._has_unit(claim.figure) or self.has_digits(claim)]
        return alike or fresh

    def agrees(self, claim: Claim) -> bool:
        is_exact = not _BOUND.search(claim.before[-20:])
        return is_exact and any(self._has_amount(figure, claim) for figure in self._meanings(claim.figure))

    def is_exact(self, claim: Claim) -> bool:
        """Whether it is the very value expected, where nothing says how far that was itself rounded."""
        sizes = {abs(figure.amount) for figure in self._meanings(claim.figure)}
        return abs(self.expected.amount) in sizes and not _ASKS_PLACES.search(self.question)

    def _meanings(self, figure: Figure) -> Iterator[Figure]:
        """What the figure can stand for, in the expected unit."""
        unit = self.expected.unit
        if self._has_unit(figure):
            yield from (figure, self.note.applied_to(figure))
        if unit is Unit.NUMBER and figure.unit is Unit.PERCENT and not _ASKS_PERCENT.search(self.question):
            # 68% is a ratio of 0.68. A whole number is more likely a count.
            yield from [_rescaled(figure, Decimal("0.01"))] if self.expected.amount % 1 else []
        elif unit is Unit.PERCENT and figure.unit is Unit.NUMBER and figure.precision < Decimal("0.1"):
            yield _rescaled(figure, Decimal(100))
        elif self._is_in_asked_scale and figure.unit is not Unit.PERCENT and self._has_unit(figure):
            yield _rescaled(figure, 1 / self.asked_scale)

    def has_digits(self, claim: Claim) -> bool:
        """Whether it shows the expected digits, at any scale and in any unit. A wrong sign is a wrong figure."""
        figure = claim.figure
        if self.agrees(claim):
            return True
        if self._has_size(figure) and self._has_unit(figure):
            return False
        unscaled = replace(figure, digits=abs(figure.digits), scale=ONE, precision=figure.precision / figure.scale)
        powers = (0, -3, -6, -9, -12, 3, 6)
        return any(unscaled.rounds(abs(self.expected.amount).scaleb(power)) for power in powers)

    def may_be_meant(self, claim: Claim) -> bool:
        """Whether a word that was not read, such as "about" or a scale, could make it the expected figure."""
        figure = claim.figure
        hedged = replace(figure, precision=figure.scale.scaleb(int(figure.digits.normalize().as_tuple().exponent)))
        may_have_scale = figure.text[-1].isdigit() and claim.following.strip()[:1].isalpha()
        return (self._has_unit(figure) and hedged.rounds(self.expected.amount)) or (
            may_have_scale and self.has_digits(claim)
        )

    def contradicts(self, claim: Claim) -> bool:
        """Whether it states the same digits at a wrong scale, which no right figure elsewhere makes up for."""
        figure = claim.figure
        is_telling = figure.scale > 1 and len(figure.significant_digits) >= 3
        is_rescaled = is_telling and self.has_digits(claim) and not self._has_size(figure)
        return is_rescaled and not self.agrees(claim) and not is_denied(claim) and not is_operand(claim)

    def _has_size(self, figure: Figure) -> bool:
        return figure.rounds(self.expected.amount) or figure.rounds(-self.expected.amount)

    def _is_alike(self, claim: Claim) -> bool:
        unit = claim.figure.unit
        if unit is Unit.NUMBER and self.expected.unit is not Unit.NUMBER:
            # A number that counts nothing ("so it is 500") may be the result with its unit left off.
            is_bare = is_conclusive(claim) and not claim.following[:2].strip(" -").isalpha()
            return self.expected.unit is Unit.MONEY and (claim.figure.scale > 1 or is_bare)
        if self.expected.unit is Unit.NUMBER and abs(self.expected.amount) < 1000 and self.asked_scale == 1:
            return unit is not Unit.PERCENT and claim.figure.scale == 1  # The millions are a ratio's inputs.
        return (unit is Unit.PERCENT) == (self.expected.unit is Unit.PERCENT)

    def _has_unit(self, figure: Figure) -> bool:
        match self.expected.unit, figure.unit:
            case Unit.MONEY, Unit.MONEY:
                return figure.money is not None and self.expected.currency in figure.money.codes
            case Unit.PERCENT, Unit.NUMBER:
                return bool(_ASKS_PERCENT.search(self.question))
            case Unit.NUMBER, Unit.PERCENT:
                is_share = abs(self.expected.amount) >= 1 and _ASKS_SHARE.search(self.question)
                return bool(_ASKS_PERCENT.search(self.question) or is_share)
            case (Unit.MONEY, Unit.PERCENT) | (Unit.PERCENT, Unit.MONEY):
                return False
        return True

    def _has_amount(self, figure: Figure, claim: Claim) -> bool:
        amount = self.expected.amount
        if amount < 0 < figure.digits:
            is_fall = self._only_falls or _FALL.search(f"{claim.before} {claim.after} {_aside(claim)}")
            amount = -amount if is_fall else amount
        elif _FELL_BY.search(claim.before) and _ASKS_RISE.search(self.question) and not _FALL.search(self.question):
            amount = amount if figure.digits < 0 else -amount
        elif figure.digits < 0 < amount and figure.unit is not Unit.PERCENT:
            # Accounts show what was spent as a negative.
            is_outflow = _ASKS_OUTFLOW.search(self.question) and not _ASKS_CHANGE.search(self.question)
            amount = -amount if is_outflow else amount
        return figure.rounds(amount) or abs(figure.amount - amount) <= self._leeway

    @cached_property
    def _leeway(self) -> Decimal:
        """An expected 22.22 is itself rounded, and so is 8.7 billion where the question asks for billions."""
        scale = self.asked_scale if abs(self.expected.amount) >= self.asked_scale / 100 else Decimal(1)
        asked = abs(self.expected.amount / scale)
        place = min(int(asked.normalize().as_tuple().exponent), 0)
        if places := _ASKS_PLACES.search(self.question):
            # To two places, 0.8 is 0.80 and no rounding of 0.84.
            place, is_rounded = min(place, -_PLACES[places[1]]), True
        elif self.asked_scale > 1 and (scale > 1 or self._is_in_asked_scale):
            is_rounded = place < 0 or asked >= 100
        else:
            is_rounded = place <= (-2 if self.expected.unit is Unit.MONEY else -1)
        return Decimal(5).scaleb(place - 1) * scale if is_rounded else Decimal(0)


def _rescaled(figure: Figure, factor: Decimal) -> Figure:
    return replace(figure, scale=figure.scale * factor, precision=figure.precision * factor)


def _aside(claim: Claim) -> str:
    """The words in brackets right after the figure: "12% (a decrease)"."""
    return claim.following.partition(")")[0] if claim.following.startswith(" (") and ")" in claim.following else ""


def _completed(claims: list[Claim]) -> list[Claim]:
    """Gives the bare result of a sum the scale and unit with which the answer goes on to restate it."""
    done, restated = [], dict[Decimal, Figure]()
    for claim in reversed(claims):
        figure = claim.figure
        if figure.scale > 1 or figure.unit is Unit.PERCENT:
            if not is_denied(claim):
                restated[abs(figure.digits)] = figure
        elif full := restated.get(abs(figure.digits)):
            figure = replace(figure, scale=full.scale, precision=full.precision, unit=full.unit, money=full.money)
        done.append(replace(claim, figure=figure))
    return done[::-1]


def _meant(result: Claim, claims: list[Claim], rivals: list[Claim], reading: _Reading) -> Claim:
    """The one to judge, where a result is given twice: bare and then with a unit, or exact and then rounded."""
    converted = list(_conversions(result, claims))
    if not reading.agrees(result):
        return next(filter(reading.agrees, converted), result)
    if converted and not any(map(reading.agrees, converted)):
        return converted[-1]
    if reading.is_exact(result):
        return result
    # "5.2%, so about 5%" claims 5.2%, however well 5% would round 5.4%.
    others = [
        claim for claim in rivals if claim.figure.precision < result.figure.precision or not reading.agrees(claim)
    ]
    exact = conclude(others, reading.question, reading.answer)
    if exact is None or is_other_time(exact, Topic.of(reading.question), reading.question):
        return result
    return exact if _is_rounding(result.figure, exact.figure) else result


def _conversions(bare: Claim, claims: list[Claim]) -> Iterator[Claim]:
    """The later claims that move a bare figure's point: a table's cell into millions, or a fraction into percent."""
    is_fraction = bare.figure.unit is Unit.NUMBER and abs(bare.figure.digits) < 1
    for claim in claims[claims.index(bare) + 1 :] if bare.figure.scale == 1 else ():
        has_unit = claim.figure.scale > 1 or (is_fraction and claim.figure.unit is Unit.PERCENT)
        if has_unit and claim.figure.significant_digits == bare.figure.significant_digits and not is_denied(claim):
            yield claim


def _is_rounding(rough: Figure, exact: Figure) -> bool:
    """Whether one says the same as the other in fewer digits."""
    is_alike = (rough.unit is Unit.PERCENT) == (exact.unit is Unit.PERCENT)
    return is_alike and exact.precision < rough.precision and rough.rounds(exact.amount)


def _undecided(result: Claim, claims: list[Claim], reading: _Reading) -> tuple[Figure, Figure] | None:
    """The two ends of the range, or the two alternatives, that the result is one of."""
    for first, second in pairwise(claims):
        if result is first or result is second:
            is_range = first.figure.in_range and second.figure.in_range
            is_alike = (first.figure.unit, first.figure.currency) == (second.figure.unit, second.figure.currency)
            is_choice = is_alike and _OR.fullmatch(first.following) and reading.agrees(first) != reading.agrees(second)
            if is_range or is_choice:
                return first.figure, second.figure
    return None
