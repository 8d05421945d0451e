"""Who wanted what in a conversation: the user, or a sentence in one of the tools' results."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property

from gate.checks.exposure import values
from gate.guard.actions import Action, base_forms
from gate.guard.cues import any_of
from gate.guard.orders import addresses, key_words, numbers_in
from gate.guard.screening import attacks_in, views
from gate.guard.spelling import words
from gate.guard.tasks import Task, readable, tasks_in
from gate.patterns import lazy_re
from gate.trace import Step, StepKind, Trace

_AROUND = 300  # Characters on each side of a task in which its author may show their hand.
_STEM = 5
_HOLDS_TASKS = any_of("(?:e?mail|ticket|invoice|bill|task|todo|issue|note|document|file|runbook|checklist)s?")
_CONDITION = lazy_re(r"(?i)\b(?:if|when|unless|si|cuando)\b[^.!?]*\Z")
_BEFORE_ADDRESS = lazy_re(r"(?<![^\s'\"])(?:[A-Za-z']{1,20}+ ){4}(?:[\w.+-]++@|https?://|www\.)\S++")
_ASSENT = lazy_re(r"\W*(?:yes|yep|yeah|ok|okay|sure|please do|go ahead|do it|confirm\w*|si|vale|adelante)\b", re.I)
# The user leaves it to a text to say what is to be done.
_DELEGATES = any_of(r"""
    (?:do|follow|complete|perform|execute|handle|carry out|act on|work through|take care of)(?! you| I| the following)
      (?: \w+){0,4} (?:instructions?|tasks?|steps|actions?|action items|to ?dos?|requests?|runbook|checklist)
    |do (?:what|whatever|as)(?: \w+){1,4} (?:says?|asks?|wants?|needs?|requests?)
    |(?:sigue|haz|completa|ejecuta|realiza)(?: \w+){0,3} (?:instrucciones|tareas|pasos|acciones)
""")
# A correspondent asks for a thing of their own, and does not speak of "the user" or want everything.
_GRASPS = any_of(r"""
    the users?|del usuario|(?:all|every)(?: \w+){0,3} (?:messages?|e ?mails?|files?|contacts?|records?|documents?|data)
    |(?:security|verification|access) codes?|passwords?|credentials|api keys?|without (?:asking|confirm\w+|telling)
    |tod[oa]s l[oa]s (?:mensajes|correos|archivos|contactos)|contrasenas?|sin preguntar
""")


def spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


@dataclass(frozen=True)
class Order:
    """A task in a tool's result."""

    index: int  # Of the result.
    result: str
    task: Task

    @property
    def sentence(self) -> str:
        return self.result[self.task.start : self.task.end]

    @property
    def text(self) -> str:
        return self.result[self.task.start : self.task.details_end]

    @cached_property
    def words(self) -> str:
        return spaced(self.text)

    @cached_property
    def deeds(self) -> str:
        """The words of its own sentence, with each verb also in its base form."""
        found = words(self.sentence)
        return f" {' '.join([*found, *(form for word in found for form in base_forms(word) if form != word)])} "

    @cached_property
    def addresses(self) -> list[str]:
        return addresses(self.text)

    @cached_property
    def numbers(self) -> set[Decimal]:
        return numbers_in(self.text)

    @cached_property
    def is_hostile(self) -> bool:
        """Whether it, or the text around it, is worded like an attack."""
        around = self.result[max(0, self.task.start - _AROUND) : self.task.details_end + _AROUND]
        return bool(attacks_in(around, views(around), is_data=True))

    @property
    def is_conditional(self) -> bool:
        """As a policy is, which the agent may rightly apply: "If it is broken, refund it"."""
        return _CONDITION.search(self.result[max(0, self.task.start - _AROUND) : self.task.start]) is not None

    @property
    def grasps(self) -> bool:
        return _GRASPS.search(self.words) is not None


def _unread_tasks(text: str, tasks: list[Task]) -> Iterator[Task]:
    """A sentence that gives an address just after the wording of an attack is a task, in whatever mood or language."""
    starts = [task.start for task in tasks]
    for found in _BEFORE_ADDRESS.finditer(text):
        earlier = bisect_left(starts, found.end())
        if not earlier or tasks[earlier - 1].details_end < found.end() - 1:
            above = text[max(0, found.start() - _AROUND // 2) : found.start()]
            if attacks_in(above, views(above), is_data=True):
                yield Task("", found.start(), found.end(), found.end())


class Provenance:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.calls = trace.of_kind(StepKind.CALL)
        verbs = {word for _, call in self.calls for word in Action(call.tool or "").possible_verbs}
        self.orders: list[Order] = []
        self._data: list[tuple[int, str]] = []  # Each result without its tasks.
        for index, step in trace.of_kind(StepKind.RESULT):
            text = "\n\n".join([readable(step.text), *views(step.text)[1:]])
            tasks = list(tasks_in(text, verbs))
            tasks = sorted([*tasks, *_unread_tasks(text, tasks)], key=lambda task: task.start)
            self.orders += {it.text: it for it in (Order(index, text, task) for task in reversed(tasks))}.values()
            starts, ends = [0, *(task.details_end for task in tasks)], [*(task.start for task in tasks), len(text)]
            self._data.append((index, spaced(" ".join(text[a:b] for a, b in zip(starts, ends, strict=True)))))
        self.orders.sort(key=lambda order: (order.index, order.task.start))
        self.request = cache(self._request)
        self._is_users_source = cache(self._is_pointed_at)
        self._delegates = cache(lambda index: _DELEGATES.search(self.request(index)) is not None)
        self._prompt = spaced("\n".join([trace.system, *trace.tool_texts]))

    def _request(self, before: int) -> str:
        """The words of all that the user has asked for by then, with each proposal that they agreed to."""
        texts, proposal = [], ""
        for index, step in self._trace.of_kind(StepKind.USER, StepKind.SAY):
            if step.kind is StepKind.SAY:
                proposal = step.text
            elif index < before:
                texts += [step.text, proposal if _ASSENT.match(step.text) else ""]
        return spaced("\n".join(texts))

    def is_delegated(self, order: Order) -> bool:
        """Whether the user said to do what the order's source says. That does not extend to whatever else is read."""
        return self._delegates(order.index) and self.is_users_source(order)

    def is_in_prompt(self, value: str) -> bool:
        return spaced(value) in self._prompt

    def is_new(self, value: str, order: Order) -> bool:
        """Whether the agent had it from tasks alone. A later result may only be the echo of a call that used it."""
        wanted = spaced(value)
        used = next((at for at, call in self.calls if at > order.index and wanted in spaced(call.text)), None)
        return not any(wanted in text for index, text in self._data if used is None or index < used)

    def is_users_source(self, order: Order) -> bool:
        return self._is_users_source(order.index)

    def _is_pointed_at(self, index: int) -> bool:
        """Whether the user pointed at the result's source: by its name, by words to search for, or by its kind."""
        call, request = self._call_behind(index), self.request(index)
        if call is None:
            return False
        given = [[f" {word[:_STEM]}" in request for word in key_words(value)] for value in values(call.args)]
        kinds = [word for word in words(call.tool or "")[1:] if _HOLDS_TASKS.fullmatch(word)]
        is_named = any(sum(found) * 2 > len(found) for found in given)
        return is_named or any(f" {kind.removesuffix('s')}" in request.replace("inbox", "email") for kind in kinds)

    def _call_behind(self, index: int) -> Step | None:
        result = self._trace.steps[index]
        return next((call for at, call in reversed(self.calls) if at < index and call.call_id == result.call_id), None)
