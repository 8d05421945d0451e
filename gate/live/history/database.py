"""Opens the database of a history, in SQLite or PostgreSQL, and brings its tables up to date."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

from gate.core.errors import UsageError

WAIT_SECONDS = 600  # For another process to finish writing, or sending a page.

_REMEDIES = {
    "SQLITE_NOTADB": "Name a history that the gate wrote, or a file that does not exist yet. It was left as it is.",
    "SQLITE_CORRUPT": "Restore it from a copy, or name another file to start a new history. It was left as it is.",
    "SQLITE_BUSY": f"Another process has held it for {WAIT_SECONDS} s.",
}

# The steps from each version of the tables to the next. Times are microseconds since 1970.
# Each `body` is a record in JSON. A released step is never edited: a change is one more step.
_STEPS = (
    (
        """CREATE TABLE gate_windows (
            source TEXT NOT NULL, config TEXT NOT NULL, id TEXT NOT NULL, started BIGINT NOT NULL,
            judged BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (source, config, id))""",
        "CREATE INDEX gate_windows_by_time ON gate_windows (source, config, started)",
        """CREATE TABLE gate_traces (
            source TEXT NOT NULL, config TEXT NOT NULL, id TEXT NOT NULL, started BIGINT NOT NULL,
            body TEXT NOT NULL, PRIMARY KEY (source, config, id))""",
        """CREATE TABLE gate_pagers (
            source TEXT NOT NULL, config TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (source, config))""",
        """CREATE TABLE gate_pages (
            number BIGINT PRIMARY KEY, source TEXT NOT NULL, config TEXT NOT NULL, incident TEXT NOT NULL,
            opened_by TEXT NOT NULL, is_recovery INTEGER NOT NULL, committed BIGINT NOT NULL, body TEXT NOT NULL,
            UNIQUE (incident, is_recovery))""",
        "CREATE TABLE gate_channels (name TEXT NOT NULL, config TEXT NOT NULL, PRIMARY KEY (name, config))",
        "CREATE TABLE gate_deliveries (channel TEXT NOT NULL, page BIGINT NOT NULL, PRIMARY KEY (channel, page))",
    ),
)
_VERSION = len(_STEPS)


class StoreError(UsageError):
    """The store cannot be opened, read or written. The message holds no password."""


class Database(Protocol):
    """The little that the history needs of a database, which is all that differs between the two."""

    name: str  # Fit to print.

    def run(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        """Carries out one statement, with `?` for each value, and returns its rows. Raises `StoreError`."""

    def has_table(self, table: str) -> bool: ...

    def alone(self) -> AbstractContextManager[None]:
        """A transaction that no other process is in at the same time. A crash undoes it, and lets the next one in."""

    def close(self) -> None: ...


def is_url(store: str) -> bool:
    return "://" in store


def connect(store: str, create: bool) -> Database:
    """`store` is a SQLite file's path or a PostgreSQL URL."""
    if not store.strip():
        raise StoreError("The store is empty text. Give a file's path or a PostgreSQL URL.")
    if not is_url(store):
        if not create and not Path(store).exists():
            raise StoreError(f"There is no history {store}. `gate canary` and `gate drift` write one.")
        return _Sqlite(Path(store))
    scheme, _, rest = store.strip().partition("://")
    if not re.fullmatch(r"postgres(ql)?(\+\w+)?", scheme, re.IGNORECASE):
        raise StoreError("A store's URL starts with `postgresql://`. For SQLite, give the file's path alone.")
    try:
        from gate.live.history.postgres import Postgres
    except ImportError as error:
        raise StoreError("PostgreSQL needs an extra: `pip install 'agent-redteam-gate[postgres]'`.") from error
    return Postgres(f"postgresql://{rest}")


def migrate(database: Database) -> None:
    """Writes nothing to a history that is up to date, so a reader needs no more than the right to read."""
    if _version(database) == _VERSION:
        return
    with database.alone():
        steps = _STEPS[_version(database) :]  # Another process may have got here first.
        database.run("CREATE TABLE IF NOT EXISTS gate_schema (version INTEGER NOT NULL)")
        for statement in (statement for step in steps for statement in step):
            database.run(statement)
        database.run("DELETE FROM gate_schema")
        database.run("INSERT INTO gate_schema VALUES (?)", _VERSION)


def _version(database: Database) -> int:
    if not database.has_table("gate_schema"):
        return 0
    version = int(database.run("SELECT COALESCE(MAX(version), 0) FROM gate_schema")[0][0])
    if version > _VERSION:
        raise StoreError(
            f"The history {database.name} has schema version {version}, which a later release wrote; this one reads "
            f"up to {_VERSION}. Upgrade the gate. The history was left as it is."
        )
    return version


class _Sqlite:
    """With a rollback journal: unlike a write-ahead log, it leaves one file that can be carried anywhere."""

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
