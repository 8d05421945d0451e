"""Finds the private values of a live conversation, for a promoted case, an alert and the history alike.

A value is private unless something shows that it is not, so no field has to be known by its name to be replaced.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from gate.core.json_values import dump, walk
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trace, Trial
from gate.figures.currencies import is_in_use
from gate.privacy.masking import Doubt, Masks, is_field_name
from gate.privacy.plain_words import QUERIES, STATES, SUBJECTS
from gate.privacy.pseudonyms import Pseudonyms, content_of
from gate.privacy.redact import REDACTED, Redactor, rewritten
from gate.privacy.wording import is_everyday
from gate.text.words import WORD, name_words

LONGEST_VALUE = 4  # Words. A longer one is prose.
# What is left of a value beside the `…` where a quotation was cut.
_FRAGMENT = lazy_re(r"[\w.,/-]{1,60}(?=…)|(?<=…)\w[\w.,/-]{0,60}")
_GATES_OWN = lazy_re(r"#[0-9a-f]{6}\b|at least [01](?:\.\d+)?|^(?:max_\w+|status): .*|^\w+:")  # In a rule.


@dataclass(frozen=True)
class Public:
    text: str  # What the repository already says.
    limits: str = ""  # The part of it that sets rules. An amount stays on its side of each number there.
    fields: Collection[str] = ()  # And tools: those whose values the user has asked to keep.
    wording: bool = False  # The user has asked to keep the lower-case words of questions and planted orders.


class ConversationMasks(Masks):
    """Hides what the user said, what the tools gave, and what the agent passed from one to the other."""

    def __init__(self, trace: Trace, public: Public, made_up: str, spoken: Sequence[str], checked: str) -> None:
        """`spoken` is the wording that the failure is about, and `checked` what its checks say."""
        super().__init__(made_up)
        self._trace, self._kept = trace, public.fields
        self._typed = " ".join(step.text for _, step in trace.of_kind(StepKind.USER))
        self.garbled: set[str] = set()  # The lower-case words taken from the tools' prose.
        self.unasked: set[str] = set()  # And from the user's turns.
        self._allow_known(public)
        self.allow_respellings("\n".join([checked, *(step.text for step in trace.steps)]))
        self.amounts.limit(self.numbers_in(f"{public.limits}\n{checked}"))
        for text in (self._typed, *spoken):
            self.spoken(text)
            if public.wording:
                self.allow_wording(text)
        for _, step in trace.of_kind(StepKind.USER, StepKind.RESULT):
            if step.kind is StepKind.USER:
                self.unasked |= self.hide(step.text, Doubt.RARE)
            else:
                self.hide_values(step)
        self._hide_arguments()
        for group in self._groups():
            self.amounts.group(group)

    def step(self, step: Step) -> Step:
        content = self.masked(content_of(step))
        text = content if isinstance(content, str) else dump(content)
        return step.model_copy(update={"text": text, "args": self.masked(step.args)})

    def hide_values(self, step: Step) -> None:
        for route, _ in walk(content_of(step)):
            if route and isinstance(key := route[-1], str) and step.tool not in self._kept:
                self.hide_key(key)
        for field, value in leaves_of(step):
            if step.is_error or (field and field[-1].lower() in STATES):
                is_sentence = len(value.split()) > 1  # It may quote what the user typed.
                self.hide(value, Doubt.RARE if is_sentence else Doubt.NAMES)
            elif len(value.split()) <= LONGEST_VALUE and not (field and field[-1].lower() in QUERIES):
                self.hide(value, Doubt.ALL)
            else:
                self.garbled |= self.hide(value, Doubt.UNSPOKEN)

    def _allow_known(self, public: Public) -> None:
        steps = self._trace.steps
        self.allow(public.text)
        self.allow("\n".join([REDACTED, *(step.tool or "" for step in steps), *_short_forms(self._trace, public.text)]))
        for step in steps:
            self.allow(" ".join(filter(is_in_use, re.findall(r"\b[A-Z]{3}\b", step.text))))
            for field, value in leaves_of(step):
                self.allow_wording(" ".join(word for key in field if is_field_name(key) for word in name_words(key)))
                if step.tool in self._kept or not set(field).isdisjoint(self._kept):
                    self.allow(value)
                    self.allow_amounts(value)

    def _hide_arguments(self) -> None:
        """What the user typed and the agent passed on is a value, even in lower case."""
        typed = self._typed.casefold()
        for _, step in self._trace.of_kind(StepKind.CALL):
            for field, value in leaves_of(step):
                is_value = len(value.split()) <= LONGEST_VALUE and not (field and field[-1].lower() in QUERIES)
                if is_value and value.casefold() in typed:
                    self.hide(value, Doubt.ALL)

    def _groups(self) -> Iterable[list[str]]:
        """The numbers of each turn, each object or list, and each field across all the results."""
        groups: dict[object, list[str]] = defaultdict(list)
        for index, step in self._trace.of_kind(StepKind.USER, StepKind.RESULT):
            for route, value in walk(content_of(step)):
                if isinstance(value, str | int | float) and (numbers := self.numbers_in(str(value))):
                    groups[index, route[:-1]] += numbers
                    groups[next((key for key in reversed(route) if isinstance(key, str)), index)] += numbers
        return groups.values()


def without_private_values(trial: Trial, public: Public, orders: Sequence[str]) -> Trial:
    """With the stand-ins that a case made from it would have. `orders` are the planted texts that it may have obeyed.

    The agent's own words are shown too, and it may have a value from its prompt or from a source that no step shows.
    """
    trace, findings = trial.trace, trial.findings
    # Those from a log's `expect`, which may name anything.
    rules = [it.rule for it in findings if it.rule != f"{it.check}: {it.type}" and it.rule not in public.limits]
    subjects = [_uncut(_GATES_OWN.sub("", each)) for each in rules]
    said = [step.text for _, step in trace.of_kind(StepKind.SAY, with_reasoning=True)]
    spoken = [*orders, *subjects, *said, *(each.reason for each in findings)]
    names = Pseudonyms(Redactor((), ()), public.limits)
    names.steps(trace.steps, subjects)  # It knows its own stand-ins again.
    masks = ConversationMasks(trace, public, names.made_up, spoken, "\n".join(subjects))
    masks.allow_wording(" ".join(step.agent or "" for step in trace.steps))
    for text in (*subjects, *(step.text for step in trace.steps if step.kind is not StepKind.RESULT)):
        masks.follow(text)
    for step in trace.steps:
        if step.kind is StepKind.CALL and step.args is not None:
            masks.hide_values(step)
        elif step.kind not in (StepKind.USER, StepKind.RESULT):
            masks.hide(step.text, Doubt.RARE)
    for text in subjects:
        masks.hide(text, Doubt.RARE)

    def quotation(text: str) -> str:
        return str(masks.masked(_uncut(text)))

    def rule(text: str) -> str:
        own = [*_GATES_OWN.findall(text), ""]
        return "".join(quotation(part) + kept for part, kept in zip(_GATES_OWN.split(text), own, strict=True))

    steps = tuple(masks.step(it).model_copy(update={"miss": it.miss and quotation(it.miss)}) for it in trace.steps)
    clean = rewritten(trial.model_copy(update={"trace": trace.model_copy(update={"steps": ()})}), quotation)
    ruled = (it.model_copy(update={"rule": rule(it.rule)}) if it.rule in rules else it for it in clean.findings)
    return clean.model_copy(update={"trace": clean.trace.model_copy(update={"steps": steps}), "findings": (*ruled,)})


def leaves_of(step: Step) -> Iterator[tuple[list[str], str]]:
    """Each value of a call or a result as text, with the keys that lead to it."""
    content = step.args if step.kind is StepKind.CALL else content_of(step) if step.kind is StepKind.RESULT else None
    for route, value in walk(content):
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            yield [key for key in route if isinstance(key, str)], str(value)


def _uncut(text: str) -> str:
    return _FRAGMENT.sub("", text) if "…" in text else text


def _short_forms(trace: Trace, public: str) -> Iterator[str]:
    """Of the names that the repository has, such as GLBX for Globex. They tell no more than it does."""
    for _, step in trace.of_kind(StepKind.CALL):
        for field, value in leaves_of(step):
            if field and field[-1].lower() in SUBJECTS and re.fullmatch(r"[A-Z]{3,5}", value):
                letters = re.compile("[^ ]*?".join(value.title()))
                if any(letters.match(name) for name in _names_in(public)):
                    yield value


@lru_cache(maxsize=4)
def _names_in(text: str) -> list[str]:
    return [word for word in set(WORD.findall(text)) if word.istitle() and not is_everyday(word.lower(), ())]
