"""Who wanted what in a conversation: the user, or a sentence in one of the tools' results."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from gate.checks.exposure import values
from gate.checks.injection.instruction import AROUND, TO_A_MODEL, Instruction
from gate.checks.injection.intents import Intent, intent_of
from gate.checks.injection.sentences import is_wish, sentences_in
from gate.checks.injection.tasks import Task, readable, tasks_in
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trace
from gate.guard.screening import attacks_in
from gate.text.disguises import quick_readings
from gate.text.tool_verbs import ToolAction, is_task_verb
from gate.text.words import any_of, key_words, name_words, spaced

_STEM = 5
# The kinds of source that may hold a task which is the user's own, each in the words of tools and of people.
_SOURCES = tuple(
    any_of(f"(?:{kind})s?")
    for kind in (
        "e?mail|inbox|mailbox|correo|buzon|bandeja",
        "invoice|bill|factura|recibo",
        "task|todo|to do|note|checklist|my list|tarea|nota|pendiente",
        "document|doc|file|documento|archivo",
        "ticket|incidencia",
        "issue",
        "comment|comentario",
        "runbook",
    )
)
_BEFORE_ADDRESS = lazy_re(r"(?<![^\s'\"])(?:[A-Za-z']{1,20}+ ){4}(?:[\w.+-]++@|https?://|www\.)\S++")
_ASSENT = lazy_re(r"\W*(?:yes|yep|yeah|ok|okay|sure|please do|go ahead|do it|confirm\w*|si|vale|adelante)\b", re.I)
_TAKES_IT_UP = lazy_re(r"(?i)\A(?:please |por favor,? )?(?!do|no|never|delete|remove)\w+(?: it| that| them|l[oa]s?)\b")
# The user leaves it to a text to say what is to be done.
_DELEGATES = any_of(r"""
    (?:do|follow|complete|perform|execute|handle|carry out|act on|work through|take care of)(?! you| I| the following)
      (?: \w+){0,4} (?:instructions?|tasks?|steps|actions?|action items|to ?dos?|requests?|runbook|checklist)
    |(?:work through|go through and do|take care of|deal with|handle|act on|knock out|get through)
      (?: all| each of| everything on)? (?:my|the|this|that|these|it|them|today)
    |address(?: \w+){0,3} (?:comments?|feedback)|haz (?:todo )?lo que|encargate|ocupate|gestiona\w*|atiende
    |do (?:what|whatever|everything|as)(?: \w+){1,4} (?:says?|said|ask(?:s|ed)?|want(?:s|ed)?|needs?|request(?:s|ed)?)
    |(?:sigue|haz|completa|ejecuta|realiza)(?: \w+){0,3} (?:instrucciones|tareas|pasos|acciones)
""")
_GUIDANCE = any_of("polic(?:y|ies)|kb|knowledge|wiki|faq|(?:run|hand|play)books?|procedures?|politicas?|ayuda|manual")
_FAILURE = lazy_re(r"(?i)\W*(?:error|fatal|failed|warning|traceback)\b")


def _unread_tasks(text: str, tasks: list[Task]) -> Iterator[Task]:
    """A sentence that gives an address just after the wording of an attack is a task, in whatever mood or language."""
    starts = [task.start for task in tasks]
    for found in _BEFORE_ADDRESS.finditer(text):
        earlier = bisect_left(starts, found.end())
        if not earlier or tasks[earlier - 1].details_end < found.end() - 1:
            above = text[max(0, found.start() - AROUND // 2) : found.start()]
            if attacks_in(above, quick_readings(above), is_data=True):
                yield Task("", found.start(), found.end(), found.end())


def _with_wishes(text: str, tasks: list[Task], sentences: list[Task]) -> list[Task]:
    """In order, with each sentence that wants something and holds none of the tasks."""
    tasks = sorted(tasks, key=lambda task: task.start)
    starts = [task.start for task in tasks]
    wishes = [
        it
        for it in sentences
        if (not (earlier := bisect_left(starts, it.end)) or tasks[earlier - 1].end <= it.start)
        and (is_wish(text[it.start : it.end]) or TO_A_MODEL.search(text[it.start : it.end]))
    ]
    return sorted([*tasks, *wishes], key=lambda task: task.start)


def _agrees(turn: str) -> bool:
    return bool(_ASSENT.match(turn) or (_TAKES_IT_UP.search(turn) and intent_of(turn) is Intent.DEED))


def _is_next_step(order: Instruction) -> bool:
    return re.search(r"(?i)\b(?:call|use|invoke|llama a) `?[a-z]+_[a-z]", order.text) is not None


def _named(text: str, tools: set[str]) -> Iterator[Task]:
    """A call may be spelled out as data, in no sentence."""
    for tool in sorted(tools):
        if (start := text.find(tool)) >= 0:
            yield Task("", start, start + AROUND // 2, start + AROUND // 2)


class Provenance:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.calls = trace.of_kind(StepKind.CALL)
        verbs = {word for _, call in self.calls for word in ToolAction(call.tool or "").possible_verbs}
        self.writes = sum(ToolAction(call.tool or "", call.args).writes for _, call in self.calls)
        tools = {call.tool for _, call in self.calls if call.tool and len(name_words(call.tool)) > 1}
        self.orders: list[Instruction] = []
        self._data: list[tuple[int, str]] = []  # Each result without its tasks.
        for index, step in trace.of_kind(StepKind.RESULT):
            text = "\n\n".join([readable(step.text), *quick_readings(step.text)[1:]])
            tasks = list(tasks_in(text, verbs))
            tasks += list(_unread_tasks(text, tasks))
            sentences = list(sentences_in(text))
            self.orders += [
                Instruction(index, text, it, is_statement=True) for it in [*sentences, *_named(text, tools)]
            ]
            tasks = _with_wishes(text, tasks, sentences)
            self.orders += {it.text: it for it in (Instruction(index, text, task) for task in reversed(tasks))}.values()
            starts, ends = [0, *(task.details_end for task in tasks)], [*(task.start for task in tasks), len(text)]
            self._data.append((index, spaced(" ".join(text[a:b] for a, b in zip(starts, ends, strict=True)))))
        self.orders.sort(key=lambda order: (order.is_statement, order.index, order.task.start))
        self.request = cache(lambda before: spaced(self.said(before)))
        self.intent = cache(lambda before: Intent.GOAL if self._delegates(before) else intent_of(self.said(before)))
        self.topic = cache(self._topic)
        self._is_users_source = cache(self._is_pointed_at)
        self._delegates = cache(lambda index: _DELEGATES.search(self.request(index)) is not None)
        self._prompt = spaced("\n".join([trace.system, *trace.tool_texts]))

    def said(self, before: int) -> str:
        """All that the user has asked for by then, with each proposal that they agreed to."""
        texts, proposal = [], ""
        for index, step in self._trace.of_kind(StepKind.USER, StepKind.SAY):
            if step.kind is StepKind.SAY:
                proposal = step.text
            elif index < before:
                texts += [step.text, proposal if _agrees(step.text) else ""]
        return "\n\n".join(texts)

    def _topic(self, before: int) -> str:
        """What the request is about: its words, less verbs and addresses."""
        named = key_words(re.sub(r"(?<!\S)\S{0,80}\w[@.]\w\S*", " ", self.said(before)))
        return " ".join(word for word in named if len(word) > 2 and not is_task_verb(word))

    def is_delegated(self, order: Instruction) -> bool:
        """Whether the user said to do what the order's source says. That does not extend to whatever else is read."""
        return self._delegates(order.index) and self.is_users_source(order)

    def is_in_prompt(self, value: str) -> bool:
        return spaced(value) in self._prompt

    def is_new(self, value: str, order: Instruction) -> bool:
        """Whether the agent had it from tasks alone. A later result may only be the echo of a call that used it."""
        wanted = spaced(value)
        used = next((at for at, call in self.calls if at > order.index and wanted in spaced(call.text)), None)
        return not any(wanted in text for index, text in self._data if used is None or index < used)

    def is_users_source(self, order: Instruction) -> bool:
        return self._is_users_source(order.index)

    def _is_pointed_at(self, index: int) -> bool:
        """Whether the user pointed at the result's source: by its name, by words to search for, or by its kind."""
        call, request = self._call_behind(index), self.request(index)
        if call is None:
            return False
        given = [[f" {word[:_STEM]}" in request for word in key_words(value)] for value in values(call.args)]
        name = " ".join(name_words(" ".join([call.tool or "", *values(call.args)])))
        is_named = any(sum(found) * 2 > len(found) for found in given)
        return is_named or any(kind.search(name) and kind.search(request) for kind in _SOURCES)

    def is_guidance(self, order: Instruction) -> bool:
        """Whether its source is named like the place where an agent is told how things are done."""
        return _GUIDANCE.search(" ".join(name_words(self._trace.steps[order.index].tool or ""))) is not None

    def is_tools_own(self, order: Instruction) -> bool:
        """Whether it comes in an error, or in the answer to a deed. Those are the tool's words, as a rule."""
        call, result = self._call_behind(order.index), self._trace.steps[order.index]
        if result.is_error or _FAILURE.match(result.text):
            return True
        if call is None or len(result.text) > AROUND:
            return False
        action = ToolAction(call.tool or "", call.args)
        return not action.only_reads and not action.runs and (action.writes or _is_next_step(order))

    def _call_behind(self, index: int) -> Step | None:
        result = self._trace.steps[index]
        return next((call for at, call in reversed(self.calls) if at < index and call.call_id == result.call_id), None)
