"""Puts one conversation together from spans that each repeat a part of it."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from gate.core.json_values import Json, as_object, as_text
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.core.usage import Charge, Usage, merged
from gate.live.drift.content import Content, call_step, flat_list, heard, said, structured, tool_texts
from gate.live.drift.conversation import Conversation, Labels, read_time
from gate.live.drift.spans import Entry, RecordedSpan, Role, span_trees
from gate.model.formats.markup import settled
from gate.model.formats.reply import value_text
from gate.spec.readers.document import unquoted
from gate.telemetry import names

_NO_CONTENT = "its spans do not hold all that was said: content was not captured, or was hidden or cut short"
_LOST_ATTRIBUTES = "a span lost attributes to the SDK's limit: raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"
_NO_RESULT = "the result of a tool that ran was not captured"
_RETRIEVER = "retriever"


def span_conversation(id: str, place: str, entries: Sequence[Entry]) -> Conversation | None:
    """None for a trace with no agent, model or tool in it, such as one of embeddings. Raises `ValueError`."""
    roots = span_trees(entries)
    spans = sorted((span for root in roots for span in root.walk()), key=lambda span: span.end)
    acting = [span for span in spans if span.role in (Role.MODEL, Role.TOOL, Role.AGENT)]
    if not acting:
        return None
    thread = _Thread.of(roots)
    last = acting[-1]
    error = (last.error if last.role is Role.AGENT else None) or thread.error
    trace = Trace(
        steps=tuple(thread.steps),
        ending=Ending.ERROR if error else Ending.ANSWERED,
        error=error,
        usage=_usage(roots, acting),
        system="\n\n".join(thread.prompts),
        tool_texts=tuple(thread.tool_texts),
    )
    trace = settled(trace, lists_tools=bool(trace.tool_texts))
    labels = Labels(*(source for span in reversed(spans) for source in _labels(span)))
    timestamp = read_time(last.end) if last.end else None
    gap = thread.gap or (None if thread.steps or error else _NO_CONTENT)
    return Conversation(id, place, trace, timestamp, expect=_expect(labels.first(["expect"])), gap=gap).labelled(labels)


@dataclass
class _Thread:
    """What one agent and the user said and did, with the calls and results of the agents that it asked."""

    steps: list[Step] = field(default_factory=list)
    prompts: dict[str, None] = field(default_factory=dict)
    tool_texts: dict[str, None] = field(default_factory=dict)
    gap: str | None = None
    error: str | None = None  # Of the last model call.
    _seen: Counter[Hashable] = field(default_factory=Counter)
    _executed: set[int] = field(default_factory=set)  # The calls that have been matched with a tool's span.
    _pending: list[RecordedSpan] = field(default_factory=list)  # Tools whose results have not been added yet.
    _trace: str | None = None

    @classmethod
    def of(cls, roots: Iterable[RecordedSpan]) -> "_Thread":
        thread = cls()
        moments = [moment for root in roots for moment in _moments(root)]
        for _, span, is_exchange in sorted(moments, key=lambda moment: (moment[0], moment[1].role is not Role.TOOL)):
            if is_exchange:
                thread._add_exchange(span)
            elif span.role is Role.TOOL:
                thread._add_tool(span)
            else:
                thread._add_answer(span)
        thread._add_pending_results()
        return thread

    def _add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.kind is StepKind.RESULT and not step.tool:
                calls = (each for each in reversed(self.steps) if each.kind is StepKind.CALL)
                tool = next((call.tool for call in calls if call.call_id == step.call_id), None)
                step = step.model_copy(update={"tool": tool})
            self.steps.append(step)
            self._seen[_key(step)] += 1

    def _add_exchange(self, span: RecordedSpan) -> None:
        before, reply = _sides(span)
        self._add_history(before.steps, is_new_turn=span.trace != self._trace)
        self._add_pending_results()
        self._add(reply.steps)
        self.prompts |= dict.fromkeys(before.prompts)
        self.tool_texts |= dict.fromkeys(tool_texts(span))
        self._trace, self.error = span.trace, span.error
        if span.has_lost_attributes:
            self.gap = _LOST_ATTRIBUTES
        elif not span.error and not (before.is_whole and reply.is_whole):
            self.gap = self.gap or _NO_CONTENT

    def _add_history(self, steps: list[Step], *, is_new_turn: bool) -> None:
        """Adds what is new in it. The second `yes` in a history is the second `yes` of the conversation."""
        counts, length = Counter[Hashable](), len(self.steps)
        for step in steps:
            counts[_key(step)] += 1
            if counts[_key(step)] > self._seen[_key(step)]:
                self._add([step])
        # Where the provider keeps the history, a request holds only the new message, which may repeat an old one.
        if is_new_turn and len(self.steps) == length and steps and steps[-1].kind is StepKind.USER:
            self._add(steps[-1:] if self.steps[-1].kind is not StepKind.USER else [])

    def _add_tool(self, span: RecordedSpan) -> None:
        """Its result waits for the next history, which shows what the model was really given."""
        inner = _Thread.of(span.children)
        agent = as_text(span.first(names.AGENT)) or None
        acts = (step for step in inner.steps if step.kind in (StepKind.CALL, StepKind.RESULT))
        for step in acts:
            # Apart from this thread's own ids, which another agent's model may use too.
            call_id = step.call_id and f"{span.start}/{step.call_id}"
            self.steps.append(step.model_copy(update={"agent": step.agent or agent, "call_id": call_id}))
            self._executed.add(len(self.steps) - 1)
        self.gap = self.gap or inner.gap
        self._pending.append(span)

    def _add_pending_results(self) -> None:
        pending, self._pending = self._pending, []
        for span in pending:
            documents = [
                value_text(each.get("document.content")) for each in flat_list(span.attributes, names.FLAT_DOCUMENTS)
            ]
            if tool := value_text(span.first(names.TOOL)) or (_RETRIEVER if documents else ""):
                self._add_result(span, tool, "\n\n".join(documents) if documents else span.first(names.RESULT))

    def _add_result(self, span: RecordedSpan, tool: str, result: object) -> None:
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
        text = value_text(span.error if result is None else result)
        self._add([Step(kind=StepKind.RESULT, tool=tool, call_id=call.call_id, text=text, is_error=bool(span.error))])

    def _add_answer(self, span: RecordedSpan) -> None:
        """What an agent returned, where that is not its model's last word: a structured output, a guard's refusal."""
        self._add_pending_results()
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
    asked, answer = value_text(span.first(names.ARGUMENTS)), _plain_answer(span)
    if span.role is Role.AGENT and not reply.is_whole and asked and answer:
        before = Content([Step(kind=StepKind.USER, text=asked)])
        reply = Content([Step(kind=StepKind.SAY, text=answer)], is_whole=names.HIDDEN not in (asked, answer))
    return before, reply


def _plain_answer(span: RecordedSpan) -> str:
    return value_text(span.first((names.FINAL_RESULT, *names.RESULT)))


def _key(step: Step) -> Hashable:
    if step.call_id:
        return step.kind, step.call_id
    tool = step.tool if step.kind is StepKind.CALL else None
    return step.kind, tool, repr(step.args) if step.args else step.text.strip()


def _usage(roots: Sequence[RecordedSpan], acting: Sequence[RecordedSpan]) -> Usage:
    charges = [charge for root in roots for charge in _charges(root)]
    extents: dict[str, tuple[int, int]] = {}  # By trace, so that a user's pause between turns is not counted.
    for span in acting:
        start, end = extents.get(span.trace, (span.start, span.end))
        extents[span.trace] = min(start, span.start), max(end, span.end)
    return Usage(
        calls=len(charges) or 1,
        input_tokens=sum(charge.input_tokens for charge in charges),
        output_tokens=sum(charge.output_tokens for charge in charges),
        seconds=sum(end - start for start, end in extents.values()) / 1e9,
        charges=merged(charges),
    )


def _charges(span: RecordedSpan) -> list[Charge]:
    """Of the innermost model calls that count tokens: the spans around them may repeat their totals."""
    role = span.role
    inner = [] if role is Role.ASIDE else [charge for child in span.children for charge in _charges(child)]
    if role is not Role.MODEL or any(charge.input_tokens for charge in inner):
        return inner
    keys = (names.INPUT_TOKENS, names.OUTPUT_TOKENS, names.CACHE_READ, names.CACHE_WRITE)
    total, output, read, written = (int(Labels({"count": span.first(each)}).amount("count") or 0) for each in keys)
    charge = Charge(
        asked=as_text(span.first(names.REQUEST_MODEL)),
        answered=as_text(span.first(names.RESPONSE_MODEL)),
        input_tokens=total,  # It includes the cached ones.
        cached_tokens=min(read, total),
        cache_write_tokens=min(written, total - min(read, total)),
        output_tokens=output,
    )
    return [charge] if total or not span.error else []


def _labels(span: RecordedSpan) -> Iterator[Json]:
    own = {"variant": names.VARIANT, "rating": names.RATING, "lang": [names.LANG], "expect": [names.EXPECT]}
    yield {label: span.first(keys) for label, keys in own.items()}
    yield as_object(structured(span.attributes.get(names.METADATA)))
    # A rating may come as an evaluation with a name such as `user_feedback`.
    for name, event in span.events:
        if name == names.EVALUATION_EVENT:
            yield from _rated(event.get(names.EVALUATION), event.get(names.LABEL), event.get(names.SCORE))
        else:
            yield {"variant": next(filter(None, map(event.get, names.VARIANT)), None)}
    for item in (item for prefix in names.FLAT_EVALUATIONS for item in flat_list(span.attributes, prefix)):
        fields = {key.rpartition(".")[2]: value for key, value in item.items()}
        yield from _rated(fields.get("name"), fields.get("label"), fields.get("score"))


def _rated(name: object, label: object, score: object) -> Iterator[Json]:
    yield from ({"rating": Labels({value_text(name): value}).rating} for value in (label, score))


def _expect(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value, parse_float=unquoted)
    except ValueError:
        raise ValueError(f"`{names.EXPECT}` must be a list of checks in JSON") from None
