"""Judges every figure of an answer."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from gate.checks.grounding.arithmetic import Calculation
from gate.checks.grounding.evaluators import (
    hallucination,
    metric_swap,
    unauthorized_calculation,
    wrong_entity,
    wrong_period,
    wrong_symbols,
)
from gate.checks.grounding.evidence import FactIndex, FactSource
from gate.checks.grounding.fact import PROMPT
from gate.checks.grounding.lexicon import Aliases, Lexicon
from gate.checks.grounding.prompt import split_prompt
from gate.checks.grounding.tracer import Tracer
from gate.checks.grounding.tracing import Tracing
from gate.core.patterns import lazy_re
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures

_EVALUATORS = (metric_swap, wrong_period, wrong_entity, wrong_symbols, unauthorized_calculation, hallucination)
# What an allowed calculation may show on its way.
_STEPS = {
    Calculation.GROWTH: {Calculation.DIFFERENCE, Calculation.RATIO},
    Calculation.AVERAGE: {Calculation.SUM},
    Calculation.SHARE: {Calculation.SUM, Calculation.RATIO},
}
# A reading under which the value is in the data is likelier than one under which only its digits are, or nothing is.
_GRAVITY = {None: 0, wrong_symbols.TYPE: 3, hallucination.TYPE: 4}
_AMBIGUOUS = lazy_re(r"\d,\d{3}(?![.,]?\d)|\d\.\d{3}(?![.,]?\d| (?:M|millones de |millones )?(?:€|euros))")


@dataclass(frozen=True)
class AnswerWithSources:
    answer: str
    question: str
    sources: tuple[FactSource, ...]
    prompt: str = ""


class JudgedFigure(NamedTuple):
    tracing: Tracing
    type: str | None = None  # None for a figure that holds.
    reason: str = ""


# A trial is asked for its findings and then for its scores.
@lru_cache(maxsize=1)
def ground(
    conversation: AnswerWithSources, aliases: Aliases, allowed: frozenset[Calculation], lang: str | None
) -> tuple[JudgedFigure, ...]:
    """Where the answer's language is in doubt, the reading with the fewest faults counts."""
    answer, question = conversation.answer, conversation.question
    langs = [lang] if lang else guess_languages(answer, question)
    if "es" in langs and _AMBIGUOUS.search(answer):
        langs.append("es-MX")  # It may have copied the data's 1,284 as it stood.
    spellings = dict.fromkeys(filter(None, (tuple(read_figures(answer, tag)) for tag in langs)))
    if not spellings:
        return ()
    stated, examples = split_prompt(conversation.prompt)
    evidence = FactIndex(
        [*conversation.sources, *([FactSource(PROMPT, stated)] if stated.strip() else [])], Lexicon(aliases)
    )
    readings = []
    tracer = Tracer(answer, question, evidence, allowed)
    for figures in spellings:
        readings.append(_judge(list(tracer.tracings(list(figures))), allowed, examples))
        if not _faults(readings[-1]) and readings[-1]:
            break
    return min(readings, key=lambda reading: (not reading, _faults(reading)))


def _faults(reading: tuple[JudgedFigure, ...]) -> int:
    return sum(_GRAVITY.get(each.type, 2) for each in reading)


def _judge(tracings: list[Tracing], allowed: frozenset[Calculation], examples: str) -> tuple[JudgedFigure, ...]:
    done = allowed & {result.calculation for tracing in tracings for result in tracing.results}
    allowed = allowed.union(*(_STEPS.get(calculation, ()) for calculation in done))
    langs = guess_languages(examples) if examples else ()
    copied = {abs(figure.value) for tag in langs for figure in read_figures(examples, tag)}
    return tuple(_evaluated(_with_examples(replace(tracing, allowed=allowed), copied)) for tracing in tracings)


def _with_examples(tracing: Tracing, copied: set[float]) -> Tracing:
    """An example is a likelier source than a calculation that is not allowed, or digits that only look alike."""
    is_allowed = any(result.calculation in tracing.allowed for result in tracing.results)
    if tracing.match or is_allowed or tracing.statement.size not in copied:
        return tracing
    return Tracing(tracing.statement, expected=tracing.expected, is_from_example=True)


def _evaluated(tracing: Tracing) -> JudgedFigure:
    found = (JudgedFigure(tracing, each.TYPE, reason) for each in _EVALUATORS if (reason := each.evaluate(tracing)))
    return next(found, JudgedFigure(tracing))
