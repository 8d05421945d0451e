"""Looks for the calculation behind a figure, among the likeliest operands first.

Enough numbers give any result by chance. So a match counts only when the other results of its search are too sparse to
have given it by accident.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import chain, combinations
from math import isclose

from gate.checks.grounding import arithmetic
from gate.checks.grounding.arithmetic import Calculation, Computed
from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.naming import Naming
from gate.checks.grounding.statement import Statement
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
_PLAIN = set(Calculation) - {Calculation.RUN_RATE, Calculation.PRODUCT}  # Those that are looked for with no cue.
_POINTS = lazy_re(r"[ -](?:points?|pts?|puntos?)\b")
_EVERY = set(Calculation)
_CHANGES = {Calculation.GROWTH, Calculation.DIFFERENCE}
_GUESS = lazy_re(r"(?i)forecast|estim|expect|project|should|prev[ei]|espera")
_NAMES_A_RESULT = lazy_re(r"(?i)\bnet\b|profit|beneficio")
_NEAREST = 8
_MOST_FOR_ALL_PAIRS = 200


class Deriver:
    def __init__(self, evidence: FactIndex, question: str, allowed: frozenset[Calculation]) -> None:
        self._evidence, self._question, self._allowed = evidence, question, allowed
        self._facts = [fact for fact in evidence.facts if fact.digits]
        self._wide: dict[bool, list[Computed]] = {}

    def derive(self, statement: Statement, naming: Naming, stated: Sequence[Fact]) -> list[Computed]:
        """The calculations that give the figure. `stated` are the answer's other figures, the nearest first."""
        passage = statement.passage
        cued = _cued(f"{passage.lead}{passage.figure.text}{passage.rest} {passage.outer[1:2]} {self._question}")
        as_percent = statement.unit is Unit.PERCENT or bool(_POINTS.match(passage.rest))
        found: list[Computed] = []
        for results in self._searches(as_percent, naming, list(stated[:_NEAREST])):
            found += _hits(statement, results, cued)
            # One figure can be reached in two ways, and only one of them need be allowed.
            if found and (not self._allowed or any(result.calculation in self._allowed for result in found)):
                break
        return found

    def is_cued(self, statement: Statement, results: list[Computed], *, is_copied: bool) -> bool:
        """Whether the figure's own clause or the question speaks of one of the calculations, or the clause shows it."""
        passage = statement.passage
        clause = f"{passage.before} {passage.after}"
        # Where a source has the same digits, neither the question nor a metric's name is sign enough.
        cued = _cued(_NAMES_A_RESULT.sub(" ", clause) if is_copied else f"{clause} {self._question}")
        return passage.before.rstrip().endswith("=") or any(result.calculation in cued for result in results)

    def _searches(self, as_percent: bool, naming: Naming, stated: list[Fact]) -> Iterator[list[Computed]]:
        yield list(_among(stated[:2], as_percent))
        # A change in the figure just given, against any other period: the year before need not be the next row.
        pairs_in_time = ((fact, other) for fact in stated[:1] for other in self._series(fact))
        yield [
            it for pair in pairs_in_time for it in arithmetic.of_pair(pair, as_percent) if it.calculation in _CHANGES
        ]
        relevant = self._relevant(naming)
        yield list(_among(relevant[:3], as_percent))
        pairs = dict.fromkeys(pair for fact in relevant for pair in self._steps.get(fact, ()))
        for nearest in (list(pairs)[:2], pairs):
            yield [
                each
                for pair in nearest
                for each in arithmetic.of_pair(pair, as_percent)
                if each.calculation in _CHANGES
            ]
        yield list(_among(stated, as_percent)) if len(stated) > 2 else []
        yield list(_among(relevant, as_percent))
        groups = (group for line in self._lines for group in arithmetic.selections(line))
        named = (group for group in groups if _is_named(group, naming))
        yield [result for group in named for result in arithmetic.of_group(group, as_percent)]
        mixed = list(dict.fromkeys([*stated[:4], *relevant[:4]]))
        yield [result for pair in combinations(mixed, 2) for result in arithmetic.of_pair(pair, as_percent)]
        if as_percent not in self._wide:
            self._wide[as_percent] = list(self._along_lines(as_percent))
        yield self._wide[as_percent]

    def _relevant(self, naming: Naming) -> list[Fact]:
        words = naming.words
        fits = {label: len(label.words & words) ** 2 / len(label.words) for label in self._evidence.labelled}

        def fit(fact: Fact) -> float:
            return sum(map(fits.__getitem__, fact.labels)) + min(len(fact.nearby & words), 4) / 4 - fact.is_count / 2

        return nlargest(_NEAREST, self._facts, key=fit)

    def _series(self, fact: Fact) -> list[Fact]:
        """The same measure in the periods that differ from the fact's in one part: its year, or its month."""
        labels, dated = set(fact.labels), fact.named(LabelKind.PERIOD)
        alike = min((self._evidence.labelled.get(label, []) for label in labels - dated), key=len, default=[])
        changes = ((other, labels.symmetric_difference(other.labels)) for other in alike[:_MOST_FOR_ALL_PAIRS])
        return [
            other for other, change in changes if len(change) == 2 and all(it.kind is LabelKind.PERIOD for it in change)
        ]

    @cached_property
    def _steps(self) -> dict[Fact, list[tuple[Fact, Fact]]]:
        """Each fact with its neighbours in time: the next ones that differ from it in nothing else."""
        steps, latest = defaultdict(list), dict[tuple[Label, ...], Fact]()
        for fact in self._facts:
            series = tuple(label for label in fact.labels if label.kind is not LabelKind.PERIOD)
            if len(series) < len(fact.labels) and not fact.is_count:
                if before := latest.get(series):
                    steps[fact].append((fact, before))
                    steps[before].append((fact, before))
                latest[series] = fact
        return steps

    @cached_property
    def _lines(self) -> list[list[Fact]]:
        return arithmetic.lines(fact for fact in self._evidence.facts if not fact.is_count)

    def _along_lines(self, as_percent: bool) -> Iterator[Computed]:
        for line in self._lines if len(self._facts) <= _MOST_FOR_ALL_PAIRS else ():
            for pair in combinations(line[:30], 2):
                yield from arithmetic.of_pair(pair, as_percent)
            for group in chain(arithmetic.selections(line), arithmetic.runs(line)):
                yield from arithmetic.of_group(group, as_percent)


def _cued(text: str) -> set[Calculation]:
    lowered = text.lower()
    return {calculation for calculation, cue in _CUE_PATTERNS.items() if cue.search(lowered)}


def _hits(statement: Statement, results: list[Computed], cued: set[Calculation]) -> list[Computed]:
    factors: dict[tuple[int, Calculation], set[float]] = {}
    near = []
    for result in results:
        if (key := (id(result.operands[0].symbols), result.calculation)) not in factors:
            factors[key] = _factors(statement, result)
        for factor in factors[key]:
            if statement.size / 2 <= (size := abs(result.value) * factor) <= statement.size * 2:
                near.append((size, result))
    # A forecast that speaks of no calculation only happens to equal one.
    is_guess = _GUESS.search(statement.passage.before)
    tiers = ((cued, _CHANCE_WITH_CUE), (_PLAIN, _CHANCE_WITHOUT), (_EVERY, _CHANCE_WITHOUT / 4))
    for kinds, limit in tiers[: 1 if is_guess else None]:
        rivals = [(size, result) for size, result in near if result.calculation in kinds]
        hits = [result for size, result in rivals if statement.covers(size) and not _is_idle(statement, result)]
        hits = [result for result in hits if result.calculation in cued or not _is_far_fetched(result)]
        others = {size for size, _ in rivals if not statement.covers(size)}
        if (
            hits
            and (len(others) + (kinds is not cued)) * (statement.high - statement.low) <= limit * 1.5 * statement.size
        ):
            return hits
    return []


def _is_far_fetched(result: Computed) -> bool:
    """Nobody means an average of two metrics, or one month as a share of the next, without saying so."""
    first, last = result.operands[0], result.operands[-1]
    if result.calculation is Calculation.AVERAGE:
        return first.row is last.row and first.named(LabelKind.PERIOD) == last.named(LabelKind.PERIOD) != set()
    changed = set(first.labels).symmetric_difference(last.labels)
    is_in_time = (
        len(result.operands) == 2 and bool(changed) and all(label.kind is LabelKind.PERIOD for label in changed)
    )
    return result.calculation is Calculation.SHARE and is_in_time


def _is_idle(statement: Statement, result: Computed) -> bool:
    """True where one operand is the figure already, or a guessed multiple only comes near it."""
    if result.calculation in (Calculation.PRODUCT, Calculation.DIFFERENCE) and len(result.operands) == 1:
        return not isclose(abs(result.value), statement.size)
    is_additive = result.calculation in (Calculation.SUM, Calculation.DIFFERENCE, Calculation.PRODUCT)
    return is_additive and any(statement.covers(fact.amount) for fact in result.operands[:20])


def _among(facts: list[Fact], as_percent: bool) -> Iterator[Computed]:
    for pair in combinations(facts, 2):
        yield from arithmetic.of_pair(pair, as_percent)
    for group in arithmetic.subsets(facts):
        yield from arithmetic.of_group(group, as_percent)
    for fact in facts:
        yield from arithmetic.of_rate(fact) if as_percent else arithmetic.of_one(fact)


def _is_named(group: list[Fact], naming: Naming) -> bool:
    """Whether the answer or the question names what the group's facts have in common, beyond their metric."""
    common = set(group[0].labels).intersection(group[-1].labels, group[len(group) // 2].labels)
    return len(group) > 50 or all(label.words & naming.words for label in common if label.kind is LabelKind.ENTITY)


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
