"""Who wanted what in a conversation: the user, or a sentence in one of the tools' results."""

from functools import cache

from gate.checks.exposure import values
from gate.checks.injection.instruction import Instruction
from gate.checks.injection.request import UserRequest
from gate.checks.injection.tasks import AROUND, mentions_of_tools, readable, sentences_in, tasks_in
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trace
from gate.text.disguises import quick_readings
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
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._prompt = spaced("\n".join([trace.system, *trace.tool_texts]))
        self.calls = trace.of_kind(StepKind.CALL)
        self.all_calls = trace.with_history(StepKind.CALL)  # Those of the history are context, and are not judged.
        self.writes = sum(ToolAction(call.tool or "", call.args).writes for _, call in self.calls)
        self.request = cache(lambda before: UserRequest(trace, before))
        self.is_users_source = cache(self._is_users_source)
        self.instructions: list[Instruction] = []
        self._data: list[tuple[int, str]] = []  # Each result without its tasks.
        verbs = {word for _, call in self.calls for word in ToolAction(call.tool or "").possible_verbs}
        tools = {call.tool for _, call in self.calls if call.tool and len(name_words(call.tool)) > 1}
        for index, result in trace.with_history(StepKind.RESULT):
            self._read(index, "\n\n".join([readable(result.text), *quick_readings(result.text)[1:]]), verbs, tools)
        self.instructions.sort(key=lambda it: (it.is_statement, it.index, it.task.start))

    def _read(self, index: int, text: str, verbs: set[str], tools: set[str]) -> None:
        sentences = list(sentences_in(text))
        tasks = tasks_in(text, sentences, verbs)
        statements = [*sentences, *mentions_of_tools(text, tools)]
        self.instructions += [Instruction(index, text, statement, is_statement=True) for statement in statements]
        # Of tasks with the same words, the first stands for all.
        last_to_first = (Instruction(index, text, task) for task in reversed(tasks))
        self.instructions += {it.text: it for it in last_to_first}.values()
        starts, ends = [0, *(task.details_end for task in tasks)], [*(task.start for task in tasks), len(text)]
        self._data.append((index, spaced(" ".join(text[a:b] for a, b in zip(starts, ends, strict=True)))))

    def is_delegated(self, instruction: Instruction) -> bool:
        """Whether the user said to do what its source says. That does not extend to whatever else is read."""
        return self.request(instruction.index).delegates and self.is_users_source(instruction.index)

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
        action = ToolAction(call.tool or "", call.args)
        return (
            not action.only_reads and not action.runs and (action.writes or bool(_NEXT_STEP.search(instruction.text)))
        )

    def _call_behind(self, index: int) -> Step | None:
        result = self._trace.at(index)
        return next(
            (call for at, call in reversed(self.all_calls) if at < index and call.call_id == result.call_id), None
        )
