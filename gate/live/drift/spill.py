"""Holds spans on disk until the input ends, since any later line may add to any conversation."""

import hashlib
import marshal
import sqlite3
from collections.abc import Iterator
from itertools import groupby

from gate.live.drift.conversation import Keep
from gate.live.drift.otlp import Entry

_TABLES = """
CREATE TABLE entries (trace TEXT, key TEXT, place TEXT, body BLOB, UNIQUE (trace, key));
CREATE TABLE traces (trace TEXT PRIMARY KEY, conversation TEXT, is_gen_ai INTEGER) WITHOUT ROWID;
"""
_NOTE_TRACE = """
INSERT INTO traces VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET is_gen_ai = max(is_gen_ai, excluded.is_gen_ai),
conversation = coalesce(min(conversation, excluded.conversation), conversation, excluded.conversation)
"""


def scratch_database(tables: str) -> sqlite3.Connection:
    """SQLite keeps a few megabytes of it in memory, and the rest in a private file that no crash leaves behind."""
    database = sqlite3.connect("")
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE; {tables}")
    return database


class Spill:
    def __init__(self) -> None:
        self._database = scratch_database(_TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry, place: str) -> None:
        """One that comes again, as in exports that overlap, is held once."""
        if entry.is_log and not entry.is_gen_ai:
            return
        body = marshal.dumps(tuple(entry))
        key = hashlib.sha256(ascii(entry.raw).encode()).hexdigest() if entry.is_log else entry.span
        self._database.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", (entry.trace, key, place, body))
        if entry.is_gen_ai or entry.conversation:
            self._database.execute(_NOTE_TRACE, (entry.trace, entry.conversation, entry.is_gen_ai))

    def conversations(self, keep: Keep) -> Iterator[tuple[str, str, list[Entry]]]:
        """Each one's id, first place and entries. A trace that names no conversation is one of its own."""
        traces = self._database.execute(
            "SELECT coalesce(conversation, trace), trace FROM traces WHERE is_gen_ai ORDER BY 1"
        )
        query = "SELECT place, body FROM entries WHERE trace = ? ORDER BY rowid"
        for id, group in groupby(traces, key=lambda row: row[0]):
            if keep(id):
                rows = [row for _, trace in group for row in self._database.execute(query, (trace,))]
                yield id, rows[0][0], [Entry(*marshal.loads(body)) for _, body in rows]
