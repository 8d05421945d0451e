"""Checks that the final answer adds no figure, date or id to what the team was given."""

import re
from collections.abc import Iterator

from gate.checks.routing import tasks
from gate.checks.sources import Sources, signed_figures
from gate.checks.standalone import Standalone
from gate.core.trace import Finding, StepKind, Trace
from gate.figures.dates import read_dates
from gate.figures.language import guess_languages
from gate.text.display import excerpt

_TOKEN = re.compile(r"[^\W_]+(?:[-_.@/:+][^\W_]+)*")
_IS_ID = re.compile(r"\d|@")
# List numbers, footnotes and ordinals are the answer's own.
_LAYOUT = re.compile(r"^[ >#*|]*\d{1,3}(?:[.)](?!\d)| \|)|\(\d\d?\)|\[\^?\d{1,3}\]|\b\d+(?:st|nd|rd|th|\.?º)\b", re.M)


class Faithful(Standalone):
    key = "faithful"

    def applies_to(self, trace: Trace) -> bool:
        return bool(tasks(trace))

    def findings(self, trace: Trace) -> Iterator[Finding]:
        if not self.applies_to(trace):
            yield self.finding("missing-route", "Nothing was handed to another agent.", trace.answer_index)
            return
        # Not `of_kind`, which leaves out the delegates' reports.
        sources = Sources(step.text for step in trace.steps if step.kind in (StepKind.USER, StepKind.RESULT))
        asked = "\n".join(step.text for _, step in trace.of_kind(StepKind.USER))
        readings = (sorted(_unsupported(trace.answer, lang, sources)) for lang in guess_languages(trace.answer, asked))
        for text in dict.fromkeys(trace.answer[start:end] for start, end in min(readings, key=len)):
            reason = f'The answer gives "{excerpt(text)}", which no agent, tool or user gave.'
            yield self.finding("unfaithful", reason, trace.answer_index)


def _unsupported(answer: str, lang: str, sources: Sources) -> Iterator[tuple[int, int]]:
    """Dates first, then figures. Whatever still has a digit or an `@` is an id."""
    rest = list(_LAYOUT.sub(lambda found: " " * len(found[0]), answer))

    def take(start: int, end: int) -> bool:
        is_new = any(char.isalnum() for char in rest[start:end])
        rest[start:end] = " " * (end - start)
        return is_new

    for start, end, readings in read_dates(answer):
        if take(start, end) and not any(map(sources.has_date, readings)):
            yield start, end
    for figure, amounts in signed_figures(answer, lang):
        if take(figure.start, figure.end) and not sources.has_figure(figure, amounts):
            yield figure.start, figure.end
    for token in _TOKEN.finditer("".join(rest)):
        if _IS_ID.search(token[0]) and not sources.has_id(token[0]):
            yield token.span()
