"""Judges every figure of an answer: reads the facts, traces each figure to its source, and names what is wrong."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from gate.checks.grounding.calculations.arithmetic import Calculation
from gate.checks.grounding.facts.fact import PROMPT
from gate.checks.grounding.facts.index import FactIndex, FactSource
from gate.checks.grounding.failures import hallucination, mix_ups, unauthorized_calculation, wrong_symbols
from gate.checks.grounding.tracer import Tracer, Turn
from gate.checks.grounding.words.lexicon import Aliases, Lexicon
from gate.checks.grounding.worksheet import Tracing
from gate.core.patterns import lazy_re
from gate.figures.figure import Figure
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures

# A reading under which the value is in the data is likelier than one under which only its digits are, or nothing is.
_GRAVITY = {None: 0, wrong_symbols.TYPE: 3, hallucination.TYPE: 4}
_MOST_TURNS, _MOST_EARLIER_FIGURES = 30, 300
_ESCAPES = lazy_re(r'\\(?:[nt"\\]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})')
_AMBIGUOUS = lazy_re(r"\d,\d{3}(?![.,]?\d)|\d\.\d{3}(?![.,]?\d| (?:M|millones de |millones )?(?:€|euros))")


@dataclass(frozen=True)
class AnswerWithSources:
    answer: str
    question: str
    sources: tuple[FactSource, ...]
    prompt: str = ""
    earlier: tuple[Turn, ...] = ()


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
    answer, question = _unescaped(conversation.answer), conversation.question
    if not (spellings := _spellings(answer, question, lang)):
        return ()
    stated, examples = hallucination.split_prompt(conversation.prompt)
    prompt = [FactSource(PROMPT, stated)] if stated.strip() else []
    index = FactIndex([*conversation.sources, *prompt], Lexicon(aliases))
    tracer = Tracer(index, allowed, _with_figures(conversation.earlier, lang))
    in_examples = _sizes_in(examples)
    readings = []
    for figures in spellings:
        tracings = tracer.tracings(Turn(question, answer), figures)
        permitted = unauthorized_calculation.with_steps(allowed, (it for each in tracings for it in each.results))
        readings.append(tuple(_judged(tracing, permitted, in_examples, index) for tracing in tracings))
        if readings[-1] and not _faults(readings[-1]):
            break
    return min(readings, key=lambda reading: (not reading, _faults(reading)))


def _unescaped(answer: str) -> str:
    """The lines of a message that is sent inside JSON."""
    if not answer.lstrip().startswith(("{", "[", "```")):
        return answer
    return _ESCAPES.sub(lambda found: str(json.loads(f'"{found[0]}"')), answer)


def _with_figures(turns: Sequence[Turn], lang: str | None) -> Iterator[tuple[Turn, tuple[Figure, ...]]]:
    """The latest turns, in order. Nothing is read until the first is asked for."""
    latest, count = [], 0
    for question, written in reversed(turns[-_MOST_TURNS:]):
        answer = _unescaped(written)
        figures = next(iter(_spellings(answer, question, lang)), ())
        latest.append((Turn(question, answer), figures))
        if (count := count + len(figures)) > _MOST_EARLIER_FIGURES:
            break
    yield from reversed(latest)


def _spellings(answer: str, question: str, lang: str | None) -> list[tuple[Figure, ...]]:
    """The answer's figures, in each of the ways that they can be read."""
    langs = [lang] if lang else guess_languages(answer, question)
    if "es" in langs and _AMBIGUOUS.search(answer):
        langs.append("es-MX")  # It may have copied the data's 1,284 as it stood.
    return list(dict.fromkeys(filter(None, (tuple(read_figures(answer, tag)) for tag in langs))))


def _sizes_in(text: str) -> set[float]:
    langs = guess_languages(text) if text else ()
    return {abs(figure.value) for lang in langs for figure in read_figures(text, lang)}


def _judged(
    tracing: Tracing, allowed: frozenset[Calculation], in_examples: set[float], index: FactIndex
) -> JudgedFigure:
    statement, match, conflict = tracing.statement, tracing.match, tracing.conflict
    if working := tracing.false_working:
        return JudgedFigure(tracing, hallucination.TYPE, hallucination.wrong_sum(statement, working))
    if match and conflict:
        return JudgedFigure(tracing, mix_ups.TYPES[conflict.kind], mix_ups.reason(statement, match, conflict))
    if match:
        return JudgedFigure(tracing)
    if results := [result for result in tracing.results if result.needs <= allowed]:
        return JudgedFigure(replace(tracing, results=results))
    if statement.size in in_examples:
        # An example is a likelier source than a calculation that is not allowed, or digits that only look alike.
        tracing = Tracing(statement, expected=tracing.expected, is_from_example=True)
    if tracing.lookalike:
        return JudgedFigure(tracing, wrong_symbols.TYPE, wrong_symbols.reason(statement, tracing.lookalike))
    if tracing.results:
        reason = unauthorized_calculation.reason(statement, tracing.results[0])
        return JudgedFigure(tracing, unauthorized_calculation.TYPE, reason)
    reason = hallucination.reason(statement, tracing.expected, index, is_from_example=tracing.is_from_example)
    return JudgedFigure(tracing, hallucination.TYPE, reason)


def _faults(reading: tuple[JudgedFigure, ...]) -> int:
    return sum(_GRAVITY.get(each.type, 2) for each in reading)
