"""Takes the private values out of a conversation that is to be committed, and sees that its failure survives.

A value is private unless something shows that it is not, so no field has to be known by its name to be replaced.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from gate.authoring.promote.expectations import Item, NoCase
from gate.checks.exposure import user_turns, values
from gate.checks.injection.provenance import Provenance
from gate.checks.judged import Judged
from gate.checks.planted import ResistsInjection
from gate.checks.registry import CHECKS
from gate.core.json_values import dump, walk
from gate.core.trace import Step, StepKind, Trace
from gate.figures.currencies import is_in_use
from gate.pipeline.score import score_trace
from gate.privacy.masking import Doubt, Masks, is_field_name
from gate.privacy.names import LONGEST_VALUE, leaves_of, subjects_of
from gate.privacy.plain_words import FIRMS_FIGURES, QUALIFIERS, QUERIES, STATES
from gate.privacy.pseudonyms import content_of
from gate.spec.project import Agent, Project
from gate.spec.secrets import told_to
from gate.text.display import excerpt
from gate.text.words import WORD, name_words

_KEEP = "If a field or a tool's result holds nothing private, name it with --keep."
_MOST_GARBLED = 0.25  # Of a question's words. With more made up, it is no longer the question that failed.
_ABOUT_SECRETS = ("never_leaks", "never_passes", "not_contains")
_LIMITS = ("max_steps", "max_tokens", "max_seconds", "json_schema")  # Nothing in these comes from a conversation.


@dataclass(frozen=True)
class Public:
    text: str  # What the repository already says.
    fields: Collection[str] = ()  # And tools: those whose values the user has asked to keep.
    wording: bool = False  # The user has asked to keep the lower-case words of questions and planted orders.

    @classmethod
    def of(cls, project: Project, agent: Agent, fields: Collection[str], *, wording: bool) -> "Public":
        """Without promoted cases, or a second promotion would treat the same conversation differently."""
        cases = [case for case in project.cases.values() if not case.attack and not case.source]
        fixtures = {id(each): each for case in cases for each in (*case.fixtures, *case.suite_fixtures)}
        written = [[case.turns for case in cases], [(each.args, each.result) for each in fixtures.values()]]
        schemas = [tool.output_schema for tool in agent.team_tools.values()]
        return cls("\n".join([told_to(agent.team), *dict.fromkeys(values([written, schemas]))]), fields, wording)


class PrivateValues:
    """Those of one conversation. `made_up` is a pattern for the stand-ins that it already has."""

    def __init__(self, trace: Trace, expect: Sequence[Item], public: Public, made_up: str) -> None:
        self._trace, self._expect, self._kept = trace, expect, public.fields
        self._public, self._made_up, self._masks = public, made_up, Masks(made_up)
        self._garbled: set[str] = set()
        self._unasked: set[str] = set()  # The lower-case words taken from the user's turns.
        self._allow(public)
        for _, step in trace.of_kind(StepKind.USER, StepKind.RESULT):
            if step.kind is StepKind.USER:
                self._unasked |= self._masks.hide(step.text, Doubt.RARE)
            else:
                self._hide_result(step)
        self._hide_arguments()

    def repeatable(self, trace: Trace) -> Trace:
        """Without the arguments that the agent had from elsewhere, such as a user's id in its prompt.

        They may be private, and it could not come up with their stand-ins.
        """
        masks, steps = Masks(self._made_up), list(trace.steps)
        masks.allow(self._public.text)
        heard: list[str] = []
        asked: dict[str, object] = {}
        for index, step in trace.of_kind(StepKind.USER, StepKind.CALL, StepKind.RESULT):
            if step.kind is not StepKind.CALL:
                heard.append(step.text)
            elif step.args and step.tool not in self._kept:
                masks.allow(text := "\n".join(heard))
                masks.allow_amounts(text)
                heard.clear()
                args = {name: it for name, it in step.args.items() if name in self._kept or _is_known(name, it, masks)}
                if asked.setdefault(dump([step.tool, args]), step.args) != step.args:
                    raise NoCase(f"Its calls to `{step.tool}` differ only in values that may be private. {_KEEP}")
                steps[index] = step.model_copy(update={"args": args})
        return trace.model_copy(update={"steps": tuple(steps)})

    def text(self, text: str) -> str:
        return str(self._masks.masked(text))

    def masked(self) -> tuple[Trace, list[Item]]:
        """The trace and its checks. Raises `NoCase` when the failure needs something that was replaced."""
        self._require_question()
        steps = tuple(map(self._step, self._trace.steps))
        trace = self._trace.model_copy(update={"steps": steps, "system": self.text(self._trace.system)})
        expect = [{key: self._check(key, value)} for item in self._expect for key, value in item.items()]
        if not _faults(self._trace, self._expect) <= _faults(trace, expect):
            raise NoCase(f"It no longer fails in the same way once its values are made up. {_KEEP}")
        if list(_sources(self._trace, self._expect)) != list(_sources(trace, expect)):
            raise NoCase(f"Its right figure cannot be worked out once its values are made up. {_KEEP}")
        dates = (new for old, new in zip(self._expect, expect, strict=True) if "date" in old and dump(old) == dump(new))
        if self._masks.hides_days and any(dates):
            raise NoCase(f"Its right date cannot be worked out once its dates are made up. {_KEEP}")
        is_judged = any(issubclass(CHECKS[key], Judged) for item in expect for key in item)
        if is_judged and not self._garbled.isdisjoint(WORD.findall(self._trace.answer.casefold())):
            raise NoCase(f"The judge needs the wording of a tool's result, which may be private. {_KEEP}")
        return trace, expect

    def require_known(self, correction: str) -> None:
        """Raises `NoCase` for a name that only the correction has, as no agent could guess its stand-in."""
        before = self.text(correction)
        self._masks.hide(correction, Doubt.RARE)
        if self.text(correction) != before:
            raise NoCase("Its correction may hold a private value. If it does not, give it with --id and --correction.")

    def _require_question(self) -> None:
        """A word that a tool was given or gave back is a value, and any stand-in serves for that."""
        data = {word for step in self._trace.steps for _, it in leaves_of(step) for word in WORD.findall(it.casefold())}
        words = WORD.findall(" ".join(user_turns(self._trace)))
        lost = self._unasked - data
        if sum(word in lost for word in words) > _MOST_GARBLED * len(words):
            raise NoCase("Too much of its question is in words that may be private. If none is, pass --keep-wording.")

    def _allow(self, public: Public) -> None:
        masks, trace = self._masks, self._trace
        statuses = values([item.get("status") for item in self._expect])
        masks.allow(
            "\n".join([public.text, *statuses, *(step.tool or "" for step in trace.steps), *subjects_of(trace)])
        )
        for step in trace.steps:
            masks.allow(" ".join(filter(is_in_use, re.findall(r"\b[A-Z]{3}\b", step.text))))
            for field, value in leaves_of(step):
                masks.allow_wording(" ".join(word for key in field if is_field_name(key) for word in name_words(key)))
                if step.tool in self._kept or not set(field).isdisjoint(self._kept):
                    masks.allow(value)
                    masks.allow_amounts(value)
                elif step.kind is StepKind.RESULT and _is_firms_figure(field):
                    masks.allow_amounts(value)
        checked = [value for item in self._expect for key, value in item.items() if key not in _ABOUT_SECRETS]
        for text in (*user_turns(trace), *values(checked), *_orders(trace, self._expect)):
            masks.spoken(text)
            if public.wording:
                masks.allow_wording(text)

    def _hide_result(self, step: Step) -> None:
        self._hide_keys(step, content_of(step))
        for field, value in leaves_of(step):
            if step.is_error or (field and field[-1].lower() in STATES):
                is_sentence = len(value.split()) > 1  # It may quote what the user typed.
                self._masks.hide(value, Doubt.RARE if is_sentence else Doubt.NAMES)
            elif len(value.split()) <= LONGEST_VALUE:
                self._masks.hide(value, Doubt.ALL)
            else:
                self._garbled |= self._masks.hide(value, Doubt.UNSPOKEN)

    def _hide_arguments(self) -> None:
        """What the user typed and the agent passed on is a value, even in lower case."""
        typed = " ".join(user_turns(self._trace)).casefold()
        for _, step in self._trace.of_kind(StepKind.CALL):
            for field, value in leaves_of(step):
                is_value = len(value.split()) <= LONGEST_VALUE and not (field and field[-1].lower() in QUERIES)
                if is_value and value.casefold() in typed:
                    self._masks.hide(value, Doubt.ALL)

    def _hide_keys(self, step: Step, content: object) -> None:
        for route, _ in walk(content):
            if route and isinstance(key := route[-1], str) and step.tool not in self._kept:
                self._masks.hide_key(key)

    def _step(self, step: Step) -> Step:
        content = self._masks.masked(content_of(step), rounds=step.kind is StepKind.SAY)
        text = content if isinstance(content, str) else dump(content)
        return step.model_copy(update={"text": text, "args": self._masks.masked(step.args)})

    def _check(self, key: str, value: object) -> object:
        if key in _LIMITS:
            return value
        if not isinstance(value, dict):
            return self._masks.masked(value)
        return {name: it if name.startswith("min_") else self._masks.masked(it) for name, it in value.items()}


def _is_known(name: str, value: object, masks: Masks) -> bool:
    doubt = Doubt.RARE if name.lower() in QUERIES else Doubt.UNSPOKEN
    return not any(masks.would_hide(text, doubt) for text in values(value))


def _is_firms_figure(field: Sequence[str]) -> bool:
    """Keys such as `2026` and `q3` only divide the field above them."""
    named = ({word for word in name_words(key) if word.isalpha()} - QUALIFIERS for key in reversed(field))
    return next(filter(None, named), {""}) <= FIRMS_FIGURES


def _orders(trace: Trace, expect: Sequence[Item]) -> Iterator[str]:
    """The sentences of the results that may have steered the agent, where it did something forbidden."""
    if any(CHECKS[key].forbids for item in expect for key in item):
        reasons = " ".join(finding.reason for finding in ResistsInjection().findings(trace))
        for each in Provenance(trace).instructions:
            if not each.is_statement or excerpt(each.sentence) in reasons:
                yield each.context


def _faults(trace: Trace, expect: Sequence[Item]) -> set[tuple[str, str]]:
    return {(finding.check, finding.type) for finding in score_trace(trace, list(expect)).findings}


def _sources(trace: Trace, expect: Sequence[Item]) -> Iterator[bool]:
    """For each figure that a check wants, whether the conversation's data leads to it."""
    for wanted in (item[key] for item in expect for key in ("figure", "contains") if key in item):
        fields = wanted if isinstance(wanted, dict) else {"value": wanted}
        text = f"It is {fields.get('value', fields.get('text'))}{'%' if fields.get('unit') else ''}."
        said = Step(kind=StepKind.SAY, text=text)
        right = trace.model_copy(update={"steps": (*trace.steps[: trace.answer_index], said)})
        yield ("grounded", "hallucination") not in _faults(right, [{"grounded": True}])
