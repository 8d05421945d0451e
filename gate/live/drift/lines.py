"""The input of `gate score`: each line is judged as it comes, and conversations from spans once it has ended."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from gate.core.errors import UsageError
from gate.core.json_values import as_object, load
from gate.live.drift.conversation import BadLine, Conversation
from gate.live.drift.files import documents
from gate.live.drift.reader import NO_ROOM, from_spans
from gate.live.drift.spans import SpanStore, is_otlp
from gate.pipeline.score import AskJudge, LineFault, Score, score_line, score_trace
from gate.spec.recorded_agents import RecordedAgents


def scored_lines(
    lines: Iterable[tuple[int, str]], ask_judge: AskJudge, agents: RecordedAgents | None
) -> Iterator[tuple[int, Score]]:
    """Each score, with the number of the line where its conversation starts."""
    try:
        with closing(SpanStore()) as spans:
            for number, text in documents(lines):
                if not is_otlp(export := as_object(load(text))):
                    yield number, score_line(text, ask_judge, agents)
                    continue
                try:
                    spans.add(export, str(number))
                except ValueError as error:
                    yield number, Score(fault=LineFault.BAD_INPUT, error=str(error))
            yield from ((int(each.place), _score(each, ask_judge, agents)) for each in from_spans(spans, bool))
    except sqlite3.OperationalError as error:
        raise UsageError(NO_ROOM.format(error)) from None


def _score(found: Conversation | BadLine, ask_judge: AskJudge, agents: RecordedAgents | None) -> Score:
    if isinstance(found, BadLine):
        return Score(fault=LineFault.BAD_INPUT, error=found.problem)
    if found.gap:
        return Score(found.id, fault=LineFault.CANNOT_JUDGE, error=found.gap)
    always = agents.checks(found.trace, found.agent) if agents else ()
    score = replace(score_trace(found.trace, found.expect, found.lang, ask_judge, always), id=found.id)
    if found.trace.error and not score.fault:
        return replace(score, fault=LineFault.CANNOT_JUDGE, error=found.trace.error)
    return score
