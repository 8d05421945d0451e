"""Files of live traffic to conversations, in flat memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from gate.core.errors import UsageError
from gate.live.drift import otlp
from gate.live.drift.chat_lines import chat_conversation
from gate.live.drift.conversation import BadLine, Conversation, Keep
from gate.live.drift.sources import Item, files_in, read_items
from gate.live.drift.span_conversation import span_conversation
from gate.live.drift.spill import Spill

_TOO_DEEP = "it nests too deeply"


def read_conversations(paths: Iterable[Path], keep: Keep = lambda id: True) -> Iterator[Conversation | BadLine]:
    """Each path is a file, a folder or `-`. Those from spans come last. Raises `UsageError` for a missing path."""
    files = files_in(paths)
    try:
        with closing(Spill()) as spill:
            for item in (item for file in files for item in read_items(file)):
                if found := item if isinstance(item, BadLine) else _from_item(item, spill, keep):
                    yield found
            for id, place, entries in spill.conversations(keep):
                if found := _from_spans(id, place, entries):
                    yield found
    except sqlite3.OperationalError as error:
        raise UsageError(f"The spans could not be held in a temporary file: {error}. Give TMPDIR more room.") from None


def _from_item(item: Item, spill: Spill, keep: Keep) -> Conversation | BadLine | None:
    if not isinstance(item.value, dict):
        return BadLine(item.place, "each line must be an object: a conversation with `messages`, or an OTLP export")
    try:
        if not otlp.is_otlp(item.value):
            return chat_conversation(item, keep)
        for entry in otlp.entries(item.value):
            spill.add(entry, item.place)
    except (ValueError, RecursionError) as error:
        return BadLine(item.place, str(error) if isinstance(error, ValueError) else _TOO_DEEP)
    return None


def _from_spans(id: str, place: str, entries: list[otlp.Entry]) -> Conversation | BadLine | None:
    try:
        return span_conversation(id, place, entries)
    except (ValueError, RecursionError) as error:
        return BadLine(
            place, f"conversation {id}: {error if isinstance(error, ValueError) else _TOO_DEEP}", was_kept=True
        )
