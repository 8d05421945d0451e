"""Looks for the calculation behind a figure, among the likeliest operands first.

Enough numbers give any result by chance. So a match counts only when the other results of its search are too sparse to
have given it by accident.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import chain, combinations
from math import isclose

from gate.checks.grounding.calculations.arithmetic import (
    Calculation,
    Computed,
    may_be_money,
    of_group,
    of_one,
    of_pair,
    of_rate,
)
from gate.checks.grounding.calculations.ledger import worked_out
from gate.checks.grounding.calculations.operands import OperandFinder, Surroundings
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.naming import Naming
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.labels import Label, LabelKind, without
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit

_CHANGE = r"chang|increas|decreas|gr[eo]w|rose|rise|fell|drop|declin|\bup\b|\bdown\b|aument|crec|subi|ca[iy]|vari|baj"
_CHANGE += r"|jump|climb|surg|slip|improv|widen|narrow|gain|mejor|disminu"
_CUES = {
    Calculation.SUM: r"total|\bsum(?!mar)|combined|together|in all|across|\bboth|\+|junt[oa]s|conjunto|entre l[oa]s"
    r"|half|semestre|\bh[12]\b|to.date|ytd|so far|acumul|\badd",
    Calculation.DIFFERENCE: rf"{_CHANGE}|di[f]+eren|more|less|higher|lower|gap|remain|le(?:ft|av)|minus|\bnet\b"
    r"|profit|ahead|behind|beat|short|exceed|above|below|\d ?[-−] ?\W?\d|\bmas\b|menos|queda|super|beneficio",
    Calculation.RATIO: r"ratio|times|\bper\b|each|divid|/|÷|\dx|proporti|veces|\bpor\b|cada|percent|porcent"
    r"|% (?:of|del?)\b",
    Calculation.SHARE: r"share|% of|percent|proporti|margin|account(?:s|ed|ing) for|represent|ma[dk]es? up"
    r"|rate|/|margen|% del?\b"
    r"|supon|utili[sz]|usage|occup|ocupa",
    Calculation.GROWTH: rf"{_CHANGE}|higher|lower|more|less|over|under|above|below|\byoy|\bmas\b|menos",
    Calculation.AVERAGE: r"average|\bmean\b|\bavg|promedio|\bmedi[ao]\b",
    Calculation.RUN_RATE: r"run.?rate|annuali|\barr\b|pace|(?:a|per|full|the).(?:year|quarter|month|week|day)"
    r"|annual|yearly|monthly|daily|anual|mensual|diari|(?:al|por) (?:ano|mes|dia)|ritmo",
    Calculation.PRODUCT: r"total|[×*]|\bx\b|times|multipl|discount|tax|convert|equivalent|cost|descuento|\biva\b"
    r"|equival|worth|impl[iy]|therefore|week|semana|for \d|price|precio",
}
_CUE_PATTERNS = {calculation: lazy_re(cue) for calculation, cue in _CUES.items()}
# How many matches a search may be expected to give by chance, with words that speak of the calculation and without.
_CHANCE_WITH_CUE, _CHANCE_WITHOUT = 0.2, 0.03
_CHANCE_IN_STEPS, _SHARE_FOR_PRICE = 0.07, 0.25
_PLAIN = set(Calculation) - {Calculation.RUN_RATE, Calculation.PRODUCT}  # Those that are looked for with no cue.
_POINTS = lazy_re(r"[ -](?:points?|pts?|puntos?)\b")
_EVERY = set(Calculation)
_CHANGES = {Calculation.GROWTH, Calculation.DIFFERENCE}
_ADDITIVE = {Calculation.SUM, Calculation.DIFFERENCE}
_GUESS = lazy_re(r"(?i)forecast|estim|expect|project|should|prev[ei]|espera")
_NAMES_A_RESULT = lazy_re(r"(?i)\bnet\b|profit|beneficio")
_NEAREST = 8
_MOST_FOR_ALL_PAIRS = 200
_LONGEST_RUN = 8


class CalculationSearch:
    def __init__(self, index: FactIndex, allowed: frozenset[Calculation]) -> None:
        self._index, self._allowed, self._terms = index, allowed, OperandFinder(index)
        self._facts = [fact for fact in index.facts if fact.digits]
        self._wide: dict[bool, list[Computed]] = {}

    def results(self, naming: Naming, around: Surroundings) -> list[Computed]:
        """The calculations that give the figure, the likeliest first."""
        statement, passage = naming.statement, naming.passage
        if not statement.size:
            return []
        cued = _cued(f"{passage.lead}{passage.figure.text}{passage.rest} {passage.outer[1:2]} {naming.exchange.asked}")
        found: list[Computed] = []
        for hits in self._hits(naming, around, cued):
            found += hits
            # One figure can be reached in two ways, and only one of them need be allowed.
            if any(it.needs <= self._allowed if self._allowed else it.calculation in cued for it in found):
                break
        return sorted(found, key=lambda result: result.calculation not in cued)

    def is_cued(self, naming: Naming, results: list[Computed], *, is_copied: bool) -> bool:
        """Whether the figure's own clause or the question speaks of one of the calculations, or the clause shows it."""
        passage = naming.passage
        clause = f"{passage.before} {passage.after}"
        # Where a source has the same digits, neither the question nor a metric's name is sign enough.
        cued = _cued(_NAMES_A_RESULT.sub(" ", clause) if is_copied else f"{clause} {naming.exchange.asked}")
        return passage.before.rstrip().endswith("=") or any(result.calculation in cued for result in results)

    def _hits(self, naming: Naming, around: Surroundings, cued: set[Calculation]) -> Iterator[list[Computed]]:
        statement = naming.statement
        # A forecast that speaks of no calculation only happens to equal one.
        is_guess = bool(_GUESS.search(naming.passage.before))
        if statement.is_amount:
            amounts, factors = self._terms.amounts(naming, around), self._terms.factors(around)
            yield worked_out(statement, amounts, factors, _CHANCE_IN_STEPS / (10 if is_guess else 1))
        elif statement.symbols.measure and not statement.size.is_integer():
            yield self._to_the_digit(statement, around)
        as_percent = statement.unit is Unit.PERCENT or bool(_POINTS.match(naming.passage.rest))
        tiers = [(cued, _CHANCE_WITH_CUE), (_PLAIN, _CHANCE_WITHOUT), (_EVERY, _CHANCE_WITHOUT / 4)]
        is_price = statement.unit is Unit.MONEY and statement.is_exact
        near: list[tuple[float, Computed]] = []
        for results in self._searches(as_percent, naming, around.figures[:_NEAREST]):
            tried = _near(statement, filter(_is_money, results) if statement.unit is Unit.MONEY else results)
            # For a price, the searches are not to be tried until one of them is lucky.
            near = [*near, *tried] if is_price else tried
            for kinds, limit in tiers[: 1 if is_guess else None]:
                if hits := _sparse_hits(statement, near, kinds, cued, limit * (_SHARE_FOR_PRICE if is_price else 1)):
                    yield hits
                    break

    def _to_the_digit(self, statement: Statement, around: Surroundings) -> list[Computed]:
        """A size such as 0.1 GB has too few digits to be told from chance, unless two others give it exactly."""
        facts = chain(around.figures, reversed(self._facts))
        alike = (fact for fact in facts if fact.symbols.measure == statement.symbols.measure)
        results = _of_pairs(list({it.amount: it for it in alike}.values())[:4], as_percent=False)
        return [it for it in results if it.calculation in _ADDITIVE and isclose(abs(it.value), statement.size)]

    def _searches(self, as_percent: bool, naming: Naming, stated: list[Fact]) -> Iterator[Iterable[Computed]]:
        """The results of ever wider choices of operands."""
        yield _among(stated[:2], as_percent)
        # A change in the figure just given, against any other period: the year before need not be the next row.
        yield _changes(((fact, other) for fact in stated[:1] for other in self._series(fact)), as_percent)
        relevant = self._relevant(naming)
        yield _among(relevant[:3], as_percent)
        steps = list(dict.fromkeys(pair for fact in relevant for pair in self._steps.get(fact, ())))
        yield _changes(steps[:2], as_percent)
        yield _changes(steps, as_percent)
        if len(stated) > 2:
            yield _among(stated, as_percent)
        yield _among(relevant, as_percent)
        named = (group for line in self._lines for group in _selections(line) if _is_named(group, naming))
        yield _of_groups(named, as_percent)
        yield _of_pairs(dict.fromkeys([*stated[:4], *relevant[:4]]), as_percent)
        if as_percent not in self._wide:
            self._wide[as_percent] = list(self._along_lines(as_percent))
        yield self._wide[as_percent]

    def _relevant(self, naming: Naming) -> list[Fact]:
        words = naming.words
        fits = {label: len(label.words & words) ** 2 / len(label.words) for label in self._index.labelled}

        def fit(fact: Fact) -> float:
            return sum(map(fits.__getitem__, fact.labels)) + min(len(fact.nearby & words), 4) / 4 - fact.is_count / 2

        return nlargest(_NEAREST, self._facts, key=fit)

    def _series(self, fact: Fact) -> list[Fact]:
        """The same measure in the periods that differ from the fact's in one part: its year, or its month."""
        labels = set(fact.labels)
        groups = (self._index.labelled.get(label, []) for label in labels - fact.named(LabelKind.PERIOD))
        alike = min(groups, key=len, default=[])[:_MOST_FOR_ALL_PAIRS]
        changes = ((other, labels.symmetric_difference(other.labels)) for other in alike)
        return [other for other, change in changes if len(change) == 2 and not without(change, LabelKind.PERIOD)]

    @cached_property
    def _steps(self) -> dict[Fact, list[tuple[Fact, Fact]]]:
        """Each fact with its neighbours in time: the next ones that differ from it in nothing else."""
        steps, latest = defaultdict(list), dict[tuple[Label, ...], Fact]()
        for fact in self._facts:
            series = without(fact.labels, LabelKind.PERIOD)
            if len(series) < len(fact.labels) and not fact.is_count:
                if before := latest.get(series):
                    steps[fact].append((fact, before))
                    steps[before].append((fact, before))
                latest[series] = fact
        return steps

    @cached_property
    def _lines(self) -> list[list[Fact]]:
        """The sets of facts that belong together: a row, a column, and one metric across results."""
        found: dict[object, list[Fact]] = defaultdict(list)
        for fact in self._index.facts:
            for key in () if fact.is_count else (fact.row, fact.column, fact.words(LabelKind.METRIC)):
                if key:
                    found[key, fact.is_percent].append(fact)
        return list({tuple(map(id, line)): line for line in found.values() if len(line) > 1}.values())

    def _along_lines(self, as_percent: bool) -> Iterator[Computed]:
        for line in self._lines if len(self._facts) <= _MOST_FOR_ALL_PAIRS else ():
            yield from _of_pairs(line[:30], as_percent)
            yield from _of_groups(chain(_selections(line), _runs(line)), as_percent)


def _among(facts: list[Fact], as_percent: bool) -> Iterator[Computed]:
    alone = chain.from_iterable(map(of_rate if as_percent else of_one, facts))
    return chain(_of_pairs(facts, as_percent), _of_groups(_subsets(facts), as_percent), alone)


def _of_pairs(facts: Iterable[Fact], as_percent: bool) -> Iterator[Computed]:
    return chain.from_iterable(of_pair(pair, as_percent) for pair in combinations(facts, 2))


def _of_groups(groups: Iterable[Sequence[Fact]], as_percent: bool) -> Iterator[Computed]:
    return chain.from_iterable(of_group(group, as_percent) for group in groups)


def _changes(pairs: Iterable[tuple[Fact, Fact]], as_percent: bool) -> Iterator[Computed]:
    return (result for pair in pairs for result in of_pair(pair, as_percent) if result.calculation in _CHANGES)


def _selections(line: list[Fact]) -> Iterator[list[Fact]]:
    """The whole line, and the part of it that has each label: one customer's, one year's, the unpaid ones."""
    parts = defaultdict(list)
    for fact in line:
        for label in fact.labels:
            parts[label].append(fact)
    yield line
    yield from (part for part in parts.values() if 1 < len(part) < len(line))


def _runs(line: list[Fact]) -> Iterator[list[Fact]]:
    for size in range(3, min(len(line), _LONGEST_RUN + 1)):
        yield from (line[start : start + size] for start in range(len(line) - size + 1))


def _subsets(facts: list[Fact]) -> Iterator[Sequence[Fact]]:
    for is_rate in (False, True):
        alike = [fact for fact in facts if fact.is_percent == is_rate]
        for size in range(3, len(alike) + 1):
            if size < 5 or size == len(alike):
                yield from combinations(alike, size)


def _is_named(group: list[Fact], naming: Naming) -> bool:
    """Whether the answer or the question names what the group's facts have in common, beyond their metric."""
    common = set(group[0].labels).intersection(group[-1].labels, group[len(group) // 2].labels)
    return len(group) > 50 or all(label.words & naming.words for label in common if label.kind is LabelKind.ENTITY)


def _cued(text: str) -> set[Calculation]:
    lowered = text.lower()
    return {calculation for calculation, cue in _CUE_PATTERNS.items() if cue.search(lowered)}


def _sparse_hits(
    statement: Statement,
    near: list[tuple[float, Computed]],
    kinds: set[Calculation],
    cued: set[Calculation],
    limit: float,
) -> list[Computed]:
    """The results of those kinds that give the figure, unless so many come near it that one would by chance."""
    rivals = [(size, result) for size, result in near if result.calculation in kinds]
    hits = [result for size, result in rivals if statement.covers(size) and _is_meant(statement, result, cued)]
    misses = len({size for size, _ in rivals if not statement.covers(size)}) + (kinds is not cued) if hits else 0
    return hits if misses * statement.grain <= limit * 1.5 * statement.size else []


def _is_money(result: Computed) -> bool:
    """A price plus a number of days is no amount."""
    is_mixed = result.calculation in (Calculation.PRODUCT, Calculation.RATIO)
    return (any if is_mixed else all)(map(may_be_money, result.operands[:20]))


def _near(statement: Statement, results: Iterable[Computed]) -> list[tuple[float, Computed]]:
    """The results from half to twice the figure, each with its size at the figure's scale."""
    factors: dict[tuple[int, Calculation], set[float]] = {}
    near = []
    for result in results:
        if (key := (id(result.operands[0].symbols), result.calculation)) not in factors:
            factors[key] = _factors(statement, result)
        for factor in factors[key]:
            if statement.size / 2 <= (size := abs(result.value) * factor) <= statement.size * 2:
                near.append((size, result))
    return near


def _factors(statement: Statement, result: Computed) -> set[float]:
    """The result at each scale that its operands may have. Working is often shown with no scale at all."""
    first = result.operands[0]
    if statement.unit is Unit.PERCENT:
        return {1}
    if result.calculation is Calculation.GROWTH:
        return {1} if statement.unit is Unit.NUMBER and statement.size < 1 else set()
    if result.calculation is Calculation.RATIO:
        return {1}
    codes = statement.symbols.codes
    is_converted = result.calculation is Calculation.PRODUCT
    if codes and first.symbols.codes and codes.isdisjoint(first.symbols.codes) and not is_converted:
        return set()
    return {scale / first.scales[0] for scale in (*first.scales, *(() if statement.symbols.scales else (1,)))}


def _is_meant(statement: Statement, result: Computed, cued: set[Calculation]) -> bool:
    return not _is_trivial(statement, result) and (result.calculation in cued or not _is_far_fetched(result))


def _is_trivial(statement: Statement, result: Computed) -> bool:
    """True where one operand is the figure already, or a guessed multiple only comes near it."""
    if result.calculation in (Calculation.PRODUCT, Calculation.DIFFERENCE) and len(result.operands) == 1:
        return not isclose(abs(result.value), statement.size)
    is_additive = result.calculation in (Calculation.SUM, Calculation.DIFFERENCE, Calculation.PRODUCT)
    return is_additive and any(statement.covers(fact.amount) for fact in result.operands[:20])


def _is_far_fetched(result: Computed) -> bool:
    """Nobody means an average of two metrics, or one month as a share of the next, without saying so."""
    first, last = result.operands[0], result.operands[-1]
    if result.calculation is Calculation.AVERAGE:
        return first.row is last.row and first.named(LabelKind.PERIOD) == last.named(LabelKind.PERIOD) != set()
    changed = set(first.labels).symmetric_difference(last.labels)
    is_in_time = len(result.operands) == 2 and bool(changed) and not without(changed, LabelKind.PERIOD)
    return result.calculation is Calculation.SHARE and is_in_time
