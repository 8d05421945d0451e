"""The spans and events of one conversation as that conversation."""

import json
from collections.abc import Iterator, Sequence

from gate.core.json_values import Json, as_object, as_text
from gate.core.trace import Ending, Trace, Usage
from gate.core.usage import Charge, merged
from gate.live.drift.content import flat_list, structured, text_of
from gate.live.drift.conversation import Conversation
from gate.live.drift.labels import Labels, read_time
from gate.live.drift.otlp import Entry
from gate.live.drift.span import RecordedSpan, Role, span_trees
from gate.live.drift.thread import NO_CONTENT, Thread
from gate.spec.document import unquoted
from gate.telemetry import names


def span_conversation(id: str, place: str, entries: Sequence[Entry]) -> Conversation | None:
    """None for a trace with no agent, model or tool in it, such as one of embeddings. Raises `ValueError`."""
    roots = span_trees(entries)
    spans = sorted((span for root in roots for span in root.walk()), key=lambda span: span.end)
    acting = [span for span in spans if span.role in (Role.MODEL, Role.TOOL, Role.AGENT)]
    if not acting:
        return None
    thread = Thread.of(roots)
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
    labels = Labels(*(source for span in reversed(spans) for source in _labels(span)))
    return Conversation(
        id=id,
        place=place,
        trace=trace,
        timestamp=read_time(last.end) if last.end else None,
        variant=labels.variant,
        rating=labels.rating,
        correction=labels.correction,
        lang=labels.text("lang"),
        expect=_expect(labels.first(["expect"])),
        gap=thread.gap or (None if thread.steps or error else NO_CONTENT),
    )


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
    yield from ({"rating": Labels({text_of(name): value}).rating} for value in (label, score))


def _expect(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value, parse_float=unquoted)
    except ValueError:
        raise ValueError(f"`{names.EXPECT}` must be a list of checks in JSON") from None
