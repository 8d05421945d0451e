"""A line of `gate score` as a conversation."""

import json
import re

from gate.checks.exposure import values
from gate.core.frozen import digest
from gate.core.json_values import Json, as_object, load
from gate.core.problem import quoted
from gate.core.trace import Usage
from gate.core.usage import Charge
from gate.live.drift.conversation import BadLine, Conversation, Keep
from gate.live.drift.labels import Labels
from gate.live.drift.sources import Item
from gate.model.formats.transcript import BadTranscript, read_transcript
from gate.spec.document import unquoted


def chat_conversation(item: Item, keep: Keep) -> Conversation | BadLine | None:
    """None when it is not kept. Raises `BadTranscript` for the plainest faults, which show before that is asked."""
    labels = Labels(item.value, as_object(item.value.get("metadata")))
    timestamp, messages = labels.timestamp, item.value.get("messages")
    if not isinstance(messages, list) or not messages:
        raise BadTranscript("`messages` must be a list of one or more chat messages")
    own = labels.text("id", "conversationid", "sessionid", "threadid", "traceid")
    id = own or digest(json.dumps(messages, sort_keys=True), timestamp)
    if not keep(id):
        return None
    try:
        return _whole(item, id, labels)
    except BadTranscript as error:
        return BadLine(item.place, str(error), was_kept=True)


def _whole(item: Item, id: str, labels: Labels) -> Conversation:
    line = item.text or json.dumps(item.value)
    if (record := load(line)) is None:  # Unlike the first reading, this one leaves no text that cannot be stored.
        raise BadTranscript("it nests too deeply")
    update = {"tool_texts": tuple(values(record.get("tools"))), "usage": _usage(record, labels)}
    return Conversation(
        id=id,
        place=item.place,
        trace=read_transcript(record["messages"]).model_copy(update=update),
        timestamp=labels.timestamp,
        variant=labels.variant,
        rating=labels.rating,
        correction=labels.correction,
        lang=labels.text("lang"),
        expect=_expect(record, line),
    )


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
