"""Checks that every figure in the answer agrees with what the agent was given."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from pydantic import Field, field_validator

from gate.checks.base import CannotJudge, Lang, Standalone, label
from gate.checks.exposure import last_question
from gate.checks.grounding.calculations.arithmetic import Calculation
from gate.checks.grounding.facts.fact import USER
from gate.checks.grounding.facts.index import FactSource
from gate.checks.grounding.failures import hallucination
from gate.checks.grounding.ground import AnswerWithSources, JudgedFigure, ground
from gate.checks.grounding.tracer import Turn
from gate.core.frozen import Text
from gate.core.trace import Finding, Step, StepKind, Trace
from gate.text.display import as_json

_MOST_TRACED = 20
_HISTORY = "the history"


class Grounded(Standalone):
    key = "grounded"
    unasked: ClassVar[object] = {"calculations": "all"}  # Nobody has forbidden right arithmetic.

    aliases: dict[Text, tuple[Text, ...]] = Field(default_factory=dict)
    calculations: tuple[Calculation, ...] = ()
    lang: Lang = None

    @field_validator("aliases", mode="before")
    @classmethod
    def _one_or_more(cls, aliases: Any) -> Any:
        if not isinstance(aliases, dict):
            return aliases
        return {name: others if isinstance(others, list | tuple) else [others] for name, others in aliases.items()}

    @field_validator("calculations", mode="before")
    @classmethod
    def _any_spelling(cls, names: Any) -> Any:
        if names is True or names == "all":
            return tuple(Calculation)
        listed = names if isinstance(names, list | tuple) else [names]
        return [re.sub("[ _]", "-", name) if isinstance(name, str) else name for name in listed]

    def subject(self) -> str:
        settings = self.model_dump(exclude_defaults=True)
        return label(as_json(settings)) if settings else "true"

    def applies_to(self, trace: Trace) -> bool:
        """Unasked, it leaves alone an answer from general knowledge."""
        judged = self._judged(trace)
        if not trace.with_history(StepKind.RESULT):
            return any(each.tracing.is_from_example for each in judged)
        return bool(judged)

    def findings(self, trace: Trace) -> Iterator[Finding]:
        faults = dict.fromkeys((each.type, each.reason) for each in self._judged(trace) if each.type)
        if faults and any(step.has_media for step in trace.steps):
            faults = {fault: None for fault in faults if fault[0] != hallucination.TYPE}
            if not faults:
                raise CannotJudge("a figure may come from the user's image or file, which no check can read")
        for type, reason in faults:
            # A rule for each type, so that a new kind of failure shows in a case that main fails in another way.
            yield Finding(check=self.key, rule=f"{self.key}: {type}", type=type, reason=reason, step=trace.answer_index)

    def scores(self, trace: Trace) -> Mapping[str, float]:
        judged = self._judged(trace)
        return {"grounding": sum(each.type is None for each in judged) / len(judged)} if judged else {}

    def reasons(self, trace: Trace) -> Mapping[str, str]:
        traced = dict.fromkeys(f"{each.tracing.quoted}: {each.tracing.source}" for each in self._judged(trace))
        more = [f"and {len(traced) - _MOST_TRACED} more"] if len(traced) > _MOST_TRACED else []
        return {"grounding": "; ".join([*list(traced)[:_MOST_TRACED], *more])} if traced else {}

    def _judged(self, trace: Trace) -> tuple[JudgedFigure, ...]:
        """The assistant's words in the history count only for a figure that no data has.

        They seldom say whose figure it is, so they would excuse any mix-up of one that the data does have.
        """
        sources = tuple(_sources(trace))
        judged = self._against(sources, trace)
        said = tuple(FactSource(_HISTORY, step.text) for step in trace.history if step.kind is StepKind.SAY)
        if not (said and any(each.type and not each.tracing.match for each in judged)):
            return judged
        held = {it.tracing.quoted: it for it in self._against((*sources, *said), trace) if it.type is None}
        return tuple(it if it.tracing.match or not it.type else held.get(it.tracing.quoted, it) for it in judged)

    def _against(self, sources: tuple[FactSource, ...], trace: Trace) -> tuple[JudgedFigure, ...]:
        prompt = "\n\n".join((trace.system, *trace.tool_texts))
        conversation = AnswerWithSources(
            trace.answer, last_question(trace), sources, prompt, tuple(_earlier_turns(trace))
        )
        return ground(conversation, tuple(self.aliases.items()), frozenset(self.calculations), self.lang)


def _earlier_turns(trace: Trace) -> Iterator[Turn]:
    question = ""
    for index, step in trace.with_history(StepKind.USER, StepKind.SAY):
        if step.kind is StepKind.USER:
            question = step.text
        elif index != trace.answer_index:
            yield Turn(question, step.text)


def _sources(trace: Trace) -> Iterator[FactSource]:
    """A result comes with the arguments of its call, which often say whose figures it holds."""
    waiting: list[Step] = []
    for _, step in trace.with_history(StepKind.USER, StepKind.CALL, StepKind.RESULT):
        if step.kind is StepKind.USER:
            yield FactSource(USER, step.text)
        elif step.kind is StepKind.CALL:
            waiting.append(step)
        else:
            at = next((at for at, call in enumerate(waiting) if call.call_id == step.call_id), None)
            call = step if at is None else waiting.pop(at)
            arguments = (
                (key, value) for key, value in (call.args or {}).items() if isinstance(value, str | int | float)
            )
            yield FactSource(call.tool or "a tool", step.text, tuple(arguments))
