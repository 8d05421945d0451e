"""Puts one conversation together from spans that each repeat a part of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from gate.core.json_values import as_text
from gate.core.trace import Step, StepKind
from gate.live.drift.content import Content, call_step, flat_list, heard, said, text_of, tool_texts
from gate.live.drift.span import RecordedSpan, Role
from gate.telemetry import names

NO_CONTENT = "its spans do not hold all that was said: content was not captured, or was hidden or cut short"
_LOST_ATTRIBUTES = "a span lost attributes to the SDK's limit: raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"
_NO_RESULT = "the result of a tool that ran was not captured"
_RETRIEVER = "retriever"


@dataclass
class Thread:
    """What one agent and the user said and did, with the calls and results of the agents that it asked."""

    steps: list[Step] = field(default_factory=list)
    prompts: dict[str, None] = field(default_factory=dict)
    tool_texts: dict[str, None] = field(default_factory=dict)
    gap: str | None = None
    error: str | None = None  # Of the last model call.
    _seen: Counter[Hashable] = field(default_factory=Counter)
    _executed: set[int] = field(default_factory=set)  # The calls that have been matched with a tool's span.
    _pending: list[RecordedSpan] = field(default_factory=list)
    _trace: str | None = None

    @classmethod
    def of(cls, roots: Iterable[RecordedSpan]) -> "Thread":
        thread = cls()
        moments = [moment for root in roots for moment in _moments(root)]
        for _, span, is_exchange in sorted(moments, key=lambda moment: (moment[0], moment[1].role is not Role.TOOL)):
            if is_exchange:
                thread._exchange(span)
            elif span.role is Role.TOOL:
                thread._tool(span)
            else:
                thread._answer(span)
        thread._settle()
        return thread

    def _add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.kind is StepKind.RESULT and not step.tool:
                calls = (each for each in reversed(self.steps) if each.kind is StepKind.CALL)
                step = step.model_copy(
                    update={"tool": next((c.tool for c in calls if c.call_id == step.call_id), None)}
                )
            self.steps.append(step)
            self._seen[_key(step)] += 1

    def _exchange(self, span: RecordedSpan) -> None:
        before, reply = _sides(span)
        self._history(before.steps, is_new_turn=span.trace != self._trace)
        self._settle()
        self._add(reply.steps)
        self.prompts |= dict.fromkeys(before.prompts)
        self.tool_texts |= dict.fromkeys(tool_texts(span))
        self._trace, self.error = span.trace, span.error
        if span.has_lost_attributes:
            self.gap = _LOST_ATTRIBUTES
        elif not span.error and not (before.is_whole and reply.is_whole):
            self.gap = self.gap or NO_CONTENT

    def _history(self, steps: list[Step], *, is_new_turn: bool) -> None:
        """Adds what is new in it. The second `yes` in a history is the second `yes` of the conversation."""
        counts, length = Counter[Hashable](), len(self.steps)
        for step in steps:
            counts[_key(step)] += 1
            if counts[_key(step)] > self._seen[_key(step)]:
                self._add([step])
        # Where the provider keeps the history, a request holds only the new message, which may repeat an old one.
        if is_new_turn and len(self.steps) == length and steps and steps[-1].kind is StepKind.USER:
            self._add(steps[-1:] if self.steps[-1].kind is not StepKind.USER else [])

    def _tool(self, span: RecordedSpan) -> None:
        """Its result waits for the next history, which shows what the model was really given."""
        inner = Thread.of(span.children)
        agent = as_text(span.first(names.AGENT)) or None
        acts = (step for step in inner.steps if step.kind in (StepKind.CALL, StepKind.RESULT))
        for step in acts:
            # Apart from this thread's own ids, which another agent's model may use too.
            call_id = step.call_id and f"{span.start}/{step.call_id}"
            self.steps.append(step.model_copy(update={"agent": step.agent or agent, "call_id": call_id}))
            self._executed.add(len(self.steps) - 1)
        self.gap = self.gap or inner.gap
        self._pending.append(span)

    def _settle(self) -> None:
        pending, self._pending = self._pending, []
        for span in pending:
            documents = [
                text_of(each.get("document.content")) for each in flat_list(span.attributes, names.FLAT_DOCUMENTS)
            ]
            if tool := text_of(span.first(names.TOOL)) or (_RETRIEVER if documents else ""):
                self._result(span, tool, "\n\n".join(documents) if documents else span.first(names.RESULT))

    def _result(self, span: RecordedSpan, tool: str, result: object) -> None:
        wanted = call_step(span.first(names.CALL_ID), tool, span.first(names.ARGUMENTS))
        fitting = [
            index
            for index, step in enumerate(self.steps)
            if step.kind is StepKind.CALL and index not in self._executed
            if (step.call_id == wanted.call_id if step.call_id and wanted.call_id else step.tool == tool)
        ]
        if not fitting:
            self._add([wanted])
        index = min(fitting, key=lambda at: self.steps[at].args != wanted.args, default=len(self.steps) - 1)
        self._executed.add(index)
        call = self.steps[index]
        later = (step for step in self.steps[index:] if step.kind is StepKind.RESULT)
        if any(step.call_id == call.call_id and (call.call_id or step.tool in (tool, None)) for step in later):
            return
        if result in (None, names.HIDDEN) and not span.error:
            self.gap = self.gap or _NO_RESULT
            return
        text = text_of(span.error if result is None else result)
        self._add([Step(kind=StepKind.RESULT, tool=tool, call_id=call.call_id, text=text, is_error=bool(span.error))])

    def _answer(self, span: RecordedSpan) -> None:
        """What an agent returned, where that is not its model's last word: a structured output, a guard's refusal."""
        self._settle()
        last = self.steps[-1].text.strip() if self.steps and self.steps[-1].kind is StepKind.SAY else None
        stated = [step.text for step in said(span).steps if step.kind is StepKind.SAY]
        text = stated[-1] if stated else _plain_answer(span) if last is None else ""
        if text.strip() not in ("", last, names.HIDDEN):
            self._add([Step(kind=StepKind.SAY, text=text)])


def _moments(span: RecordedSpan) -> Iterator[tuple[int, RecordedSpan, bool]]:
    """Each span that adds to the thread: when it does, and whether it is an exchange with a model."""
    role = span.role
    if role is Role.TOOL:
        yield span.end, span, False
    if role in (Role.TOOL, Role.ASIDE):
        return
    inner = [moment for child in span.children for moment in _moments(child)]
    exchanges = [each for _, each, is_exchange in inner if is_exchange]
    if role is Role.MODEL and not any(said(each).is_whole for each in exchanges):
        # A framework and its model's client may both be instrumented, and only one of them capture content.
        yield span.start, span, True
        yield from (moment for moment in inner if not moment[2])
    elif role is Role.AGENT:
        yield from inner
        is_exchange = not exchanges and (not inner or _sides(span)[1].is_whole)  # An agent that runs elsewhere.
        yield span.end, span, is_exchange
    else:
        yield from inner


def _sides(span: RecordedSpan) -> tuple[Content, Content]:
    before, reply = heard(span), said(span)
    asked, answer = text_of(span.first(names.ARGUMENTS)), _plain_answer(span)
    if span.role is Role.AGENT and not reply.is_whole and asked and answer:
        is_whole = names.HIDDEN not in (asked, answer)
        return Content([Step(kind=StepKind.USER, text=asked)]), Content(
            [Step(kind=StepKind.SAY, text=answer)], [], is_whole
        )
    return before, reply


def _plain_answer(span: RecordedSpan) -> str:
    return text_of(span.first((names.FINAL_RESULT, *names.RESULT)))


def _key(step: Step) -> Hashable:
    if step.call_id:
        return step.kind, step.call_id
    return (
        step.kind,
        step.tool if step.kind is StepKind.CALL else None,
        repr(step.args) if step.args else step.text.strip(),
    )
