"""Files of live traffic to conversations, in flat memory. A line is chat messages, or an OTLP export."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from gate.core.errors import UsageError, quoted
from gate.core.frozen import digest
from gate.core.json_values import Json, as_object, load
from gate.core.usage import Charge, Usage
from gate.live.drift.conversation import BadLine, Conversation, Keep, Labels
from gate.live.drift.files import Item, files_in, read_items
from gate.live.drift.spans import SpanStore, is_otlp
from gate.live.drift.thread import span_conversation
from gate.model.formats.logs import messages_in, read_log
from gate.model.formats.transcript import BadTranscript
from gate.spec.readers.document import unquoted

NO_ROOM = "The spans could not be held in a temporary file: {}. Give TMPDIR more room."
_TOO_DEEP = "it nests too deeply"


def read_conversations(paths: Iterable[Path], keep: Keep = lambda id: True) -> Iterator[Conversation | BadLine]:
    """Each path is a file, a folder or `-`. Those from spans come last. Raises `UsageError` for a missing path."""
    files = files_in(paths)
    try:
        with closing(SpanStore()) as spans:
            for item in (item for file in files for item in read_items(file)):
                if found := item if isinstance(item, BadLine) else _from_item(item, spans, keep):
                    yield found
            yield from from_spans(spans, keep)
    except sqlite3.OperationalError as error:
        raise UsageError(NO_ROOM.format(error)) from None


def from_spans(spans: SpanStore, keep: Keep) -> Iterator[Conversation | BadLine]:
    for id, place, entries in spans.conversations(keep):
        try:
            if found := span_conversation(id, place, entries):
                yield found
        except (ValueError, RecursionError) as error:
            yield BadLine(place, f"conversation {id}: {_problem(error)}", was_kept=True)


def _from_item(item: Item, spans: SpanStore, keep: Keep) -> Conversation | BadLine | None:
    if not isinstance(item.value, dict):
        return BadLine(item.place, "each line must be an object: a conversation with `messages`, or an OTLP export")
    try:
        if not is_otlp(item.value):
            return _from_chat_line(item, keep)
        spans.add(item.value, item.place)
    except (ValueError, RecursionError) as error:
        return BadLine(item.place, _problem(error))
    return None


def _problem(error: ValueError | RecursionError) -> str:
    return str(error) if isinstance(error, ValueError) else _TOO_DEEP


def _from_chat_line(item: Item, keep: Keep) -> Conversation | BadLine | None:
    """None when it is not kept. Raises `BadTranscript` for the plainest faults, which show before that is asked."""
    labels = Labels(item.value, as_object(item.value.get("metadata")))
    timestamp, messages = labels.timestamp, messages_in(item.value)
    own = labels.text("id", "conversationid", "sessionid", "threadid", "traceid")
    id = own or digest(json.dumps(messages, sort_keys=True), timestamp)
    if not keep(id):
        return None
    line = item.text or json.dumps(item.value)
    try:
        if (record := load(line)) is None:  # Unlike the first reading, this one leaves no text that cannot be stored.
            raise BadTranscript(_TOO_DEEP)
        trace = read_log(record).model_copy(update={"usage": _usage(record, labels)})
        return Conversation(id, item.place, trace, timestamp, expect=_expect(record, line)).labelled(labels)
    except BadTranscript as error:
        return BadLine(item.place, str(error), was_kept=True)


def _expect(record: Json, line: str) -> object:
    if record.get("expect"):
        # Read again as a suite is, so that `"contains": 92.50` keeps every digit.
        return json.loads(line, parse_float=unquoted)["expect"]
    if wrong := next((key for key in record if re.fullmatch(r"(?i)\s*expects?\s*", key) and key != "expect"), None):
        raise BadTranscript(f"unknown key {quoted(wrong)}. Did you mean `expect`?")
    return None


def _usage(record: Json, labels: Labels) -> Usage:
    usage = Labels(as_object(record.get("usage")), record, as_object(record.get("metadata")))
    seconds = usage.amount("seconds", "latency", "duration") or (usage.amount("latencyms", "durationms") or 0) / 1000
    cost = usage.amount("cost", "costusd")
    charge = Charge(
        answered=labels.text("model") or "",
        input_tokens=int(usage.amount("inputtokens", "prompttokens") or 0),
        output_tokens=int(usage.amount("outputtokens", "completiontokens") or 0),
    )
    return Usage(
        calls=1,
        input_tokens=charge.input_tokens,
        output_tokens=charge.output_tokens,
        seconds=seconds,
        cost=cost,
        charges=(charge,) if cost is None else (),
    )
