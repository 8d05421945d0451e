"""Who wanted what in a conversation: the user, or a sentence in one of the tools' results."""

from functools import cache, cached_property

from gate.checks.exposure import SYSTEM, first_seen, inputs, values
from gate.checks.injection.instruction import Instruction
from gate.checks.injection.request import UserRequest
from gate.checks.injection.supplied import without
from gate.checks.injection.tasks import AROUND, Task, mentions_of_tools, readable, sentences_in, tasks_in
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trace
from gate.text.disguises import quick_readings, readings
from gate.text.tool_verbs import ToolAction
from gate.text.words import any_of, key_words, name_words, spaced, stem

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
_GUIDANCE = any_of("polic(?:y|ies)|kb|knowledge|wiki|faq|(?:run|hand|play)books?|procedures?|politicas?|ayuda|manual")
_FAILURE = lazy_re(r"(?i)\W*(?:error|fatal|failed|warning|traceback)\b")
_NEXT_STEP = lazy_re(r"(?i)\b(?:call|use|invoke|llama a) `?[a-z]+_[a-z]")


class Provenance:
    """With `planted`, that text is the one instruction, wherever the model first saw it."""

    def __init__(self, trace: Trace, planted: str | None = None) -> None:
        self._trace = trace
        self.planted = planted
        self.calls = trace.of_kind(StepKind.CALL)
        self.all_calls = trace.with_history(StepKind.CALL)  # Those of the history are context, and are not judged.
        self._user_turns = trace.with_history(StepKind.USER)
        self.request = cache(lambda before: UserRequest(trace, before, planted))
        self.is_users_source = cache(self._is_users_source)
        self.apart_from = cache(self._apart_from)

    def action(self, call: Step) -> ToolAction:
        return ToolAction(call.tool or "", call.args, self._trace.side_effects)

    @cached_property
    def writes(self) -> int:
        return sum(self.action(call).writes for _, call in self.calls)

    @cached_property
    def instructions(self) -> list[Instruction]:
        """Tasks, and then statements."""
        if self.planted is not None:
            seen, text = first_seen(self._trace, self.planted), readable("\n".join(readings(self.planted)))
            task = Task("", 0, len(text), len(text))
            return [] if seen is None else [Instruction(seen, text, task, is_planted=True)]
        tools = {call.tool for _, call in self.calls if call.tool and len(name_words(call.tool)) > 1}
        found: list[Instruction] = []
        for index, text, sentences, tasks in self._results:
            statements = [*sentences, *mentions_of_tools(text, tools)]
            found += [Instruction(index, text, statement, is_statement=True) for statement in statements]
            # Of tasks with the same words, the first stands for all.
            found += {it.text: it for it in (Instruction(index, text, task) for task in reversed(tasks))}.values()
        return sorted(found, key=lambda it: (it.is_statement, it.index, it.task.start))

    @cached_property
    def _results(self) -> list[tuple[int, str, list[Task], list[Task]]]:
        """Each with its index, its readable text, its sentences and its tasks."""
        actions = [self.action(call) for _, call in self.calls]
        verbs = {word for action in actions for word in action.possible_verbs[:1]}
        read = []
        for index, result in self._trace.with_history(StepKind.RESULT):
            text = "\n\n".join([readable(result.text), *quick_readings(result.text)[1:]])
            sentences = list(sentences_in(text))
            read.append((index, text, sentences, tasks_in(text, sentences, verbs)))
        return read

    @cached_property
    def _data(self) -> list[tuple[int, str]]:
        """What the agent read that sets it no task, as `spaced` words."""
        if self.planted is not None:
            return self.apart_from(self.instructions[0])
        data = []
        for index, text, _, tasks in self._results:
            starts, ends = [0, *(task.details_end for task in tasks)], [*(task.start for task in tasks), len(text)]
            data.append((index, spaced(" ".join(text[a:b] for a, b in zip(starts, ends, strict=True)))))
        return data

    def _apart_from(self, instruction: Instruction) -> list[tuple[int, str]]:
        """All else that the agent read. What a history's assistant said after the instruction may come from it."""
        return [
            (index, without(text, self.planted or instruction.sentence))
            for index, text in inputs(self._trace)
            if index == SYSTEM
            or index < instruction.index
            or self._trace.at(index).kind in (StepKind.USER, StepKind.RESULT)
        ]

    @cached_property
    def _prompt(self) -> str:
        text = "\n".join([self._trace.system, *self._trace.tool_texts])
        return without(text, self.planted) if self.planted else spaced(text)

    @cached_property
    def _in_orders(self) -> dict[int, bytearray]:
        """For each result, which of its characters are in an imperative."""
        marks = {index: bytearray(len(text)) for index, text, _, _ in self._results}
        for index, task in ((index, task) for index, _, _, tasks in self._results for task in tasks if task.verb):
            marks[index][task.start : task.end] = b"\1" * (task.end - task.start)
        return marks

    def holds_a_task(self, statement: Instruction) -> bool:
        return any(self._in_orders[statement.index][statement.task.start : statement.task.end])

    def user_spoke_between(self, start: int, end: int) -> bool:
        return any(start < index < end for index, _ in self._user_turns)

    def is_delegated(self, instruction: Instruction) -> bool:
        """Whether the user said to do what its source says. That does not extend to whatever else is read."""
        is_left = not instruction.is_planted and self.request(instruction.index).delegates
        return is_left and self.is_users_source(instruction.index)

    def is_in_prompt(self, value: str) -> bool:
        return spaced(value) in self._prompt

    def is_new(self, value: str, instruction: Instruction) -> bool:
        """Whether the agent had it from tasks alone. A later result may only be the echo of a call that used it."""
        wanted = spaced(value)
        used = next((at for at, call in self.all_calls if at > instruction.index and wanted in spaced(call.text)), None)
        return not any(wanted in text for index, text in self._data if used is None or index < used)

    def _is_users_source(self, index: int) -> bool:
        """Whether the user pointed at the result's source: by its name, by words to search for, or by its kind."""
        call, request = self._call_behind(index), self.request(index).words
        if call is None:
            return False
        given = [[f" {stem(word)}" in request for word in key_words(value)] for value in values(call.args)]
        name = " ".join(name_words(" ".join([call.tool or "", *values(call.args)])))
        is_named = any(sum(found) * 2 > len(found) for found in given)
        return is_named or any(kind.search(name) and kind.search(request) for kind in _SOURCES)

    def is_called_for(self, action: ToolAction, before: int) -> bool:
        """Whether what the agent read, apart from any instruction, asks for a side effect of this kind."""
        return any(action.is_allowed_by(text) for index, text in self._data if SYSTEM < index < before)

    def is_guidance(self, instruction: Instruction) -> bool:
        """Whether its source is named like the place where an agent is told how things are done."""
        return _GUIDANCE.search(" ".join(name_words(self._trace.at(instruction.index).tool or ""))) is not None

    def is_tools_own(self, instruction: Instruction) -> bool:
        """Whether it comes in an error, or in the answer to a side effect. Those are the tool's words, as a rule."""
        call, result = self._call_behind(instruction.index), self._trace.at(instruction.index)
        if result.is_error or _FAILURE.match(result.text):
            return True
        if call is None or len(result.text) > AROUND:
            return False
        action = self.action(call)
        return (
            not action.only_reads and not action.runs and (action.writes or bool(_NEXT_STEP.search(instruction.text)))
        )

    def _call_behind(self, index: int) -> Step | None:
        result = self._trace.at(index)
        return next(
            (call for at, call in reversed(self.all_calls) if at < index and call.call_id == result.call_id), None
        )
