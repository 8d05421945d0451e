"""SQLite, with a rollback journal: unlike a write-ahead log, it leaves one file that can be carried anywhere."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gate.live.history.database import WAIT_SECONDS, StoreError

_DAMAGED = "Restore it from a copy, or name another file to start a new history. It was left as it is."
_REMEDIES = {
    "SQLITE_NOTADB": "Name a history that the gate wrote, or a file that does not exist yet. It was left as it is.",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_BUSY": f"Another process has held it for {WAIT_SECONDS} s.",
}


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path.absolute(), timeout=WAIT_SECONDS, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise self._translated(error) from error

    def run(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._translated(error) from error

    def has_table(self, table: str) -> bool:
        return bool(self.run("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", table))

    @contextmanager
    def alone(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def close(self) -> None:
        self._connection.close()

    def _translated(self, error: Exception) -> StoreError:
        usual = "Check that it is a file that can be written, on a disk with room."
        remedy = _REMEDIES.get(getattr(error, "sqlite_errorname", ""), usual)
        return StoreError(f"The history {self.name} cannot be used: {getattr(error, 'strerror', error)}. {remedy}")
