"""Reads and writes the history. Each write is one transaction that no other process shares."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gate.core.frozen import Record
from gate.core.trace import Outcome
from gate.live.history.database import Database, StoreError, connect, migrate
from gate.live.pager import Incident, Page, Pager, step
from gate.live.window import Failure, Window, WindowSource
from gate.privacy.redact import rewritten
from gate.text.display import clip

M = TypeVar("M", bound=BaseModel)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_STALE = timedelta(days=1)  # A new channel is not told of incidents that were over longer ago.
_ONE = "source = ? AND config = ? AND id = ?"
_SENT = "number IN (SELECT page FROM gate_deliveries WHERE channel = ?)"

# Kept for each source and configuration.
MOST_WINDOWS = 5000
MOST_WITH_TRACES = 100
# Kept for each window.
_MOST_FAILURES = 20
_MOST_CHARS = 8000


class _Traces(Record):
    failures: tuple[Failure, ...]


@contextmanager
def open_history(store: str, *, create: bool = True) -> Iterator["History"]:
    """`store` is a SQLite file's path or a PostgreSQL URL. This, and every method, raises `StoreError`."""
    with closing(connect(store, create)) as database:
        if not create and not database.has_table("gate_schema"):
            raise StoreError(f"{database.name} holds no history. `gate canary` and `gate drift` write one.")
        migrate(database)
        yield History(database)


class History:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._run = database.run
        self.name = database.name

    def record(self, window: Window, *, windows: int | None = None) -> tuple[Page, ...]:
        """Stores the window and the pages that it causes, both or neither. Returns those pages, not yet sent.

        `windows` is how many bad ones in a row page; None keeps the last number. A window that is already there
        changes nothing, except that one of drift's replaces itself when more of it has been judged.
        """
        window = window.model_copy(update={"started": window.started.astimezone(UTC)})
        key = _key(window)
        with self._database.alone():
            known = self._run(f"SELECT judged, started FROM gate_windows WHERE {_ONE}", *key)
            if known and (window.source is WindowSource.CANARY or window.judged <= known[0][0]):
                return ()
            if known:  # The pager knows a window by when it started.
                window = window.model_copy(update={"started": _EPOCH + timedelta(microseconds=known[0][1])})
            pager, pages = step(self.pager(window.source, window.config), window, windows)
            self._put("gate_pagers", "source, config", key[:2], body=pager.model_dump_json())
            for page in pages:
                self._add(page)
            self._keep(window, key)
            self._prune(window.source, window.config)
        return pages

    def has(self, window: Window) -> bool:
        return bool(self._run(f"SELECT 1 FROM gate_windows WHERE {_ONE}", *_key(window)))

    def streams(self) -> list[tuple[WindowSource, str]]:
        """Each source and configuration that has windows."""
        return sorted((WindowSource(row[0]), row[1]) for row in self._run("SELECT source, config FROM gate_pagers"))

    def pager(self, source: WindowSource, config: str) -> Pager:
        rows = self._run("SELECT body FROM gate_pagers WHERE source = ? AND config = ?", source.value, config)
        return self._parsed(Pager, rows[0][0]) if rows else Pager()

    def windows(
        self, source: WindowSource | None = None, config: str | None = None, *, last: int | None = None
    ) -> list[Window]:
        """Oldest first, and without their failures, which `window` has."""
        where, values = _of(source, config)
        limit = "" if last is None else f"LIMIT {last:d}"
        rows = self._run(f"SELECT body FROM gate_windows WHERE {where} ORDER BY started DESC, id DESC {limit}", *values)
        return [self._parsed(Window, row[0]) for row in reversed(rows)]

    def window(self, source: WindowSource, config: str, id: str) -> Window | None:
        """With its failures, if it is recent or opened an incident."""
        rows = self._run(f"SELECT body FROM gate_windows WHERE {_ONE}", source.value, config, id)
        if not rows:
            return None
        return self._parsed(Window, rows[0][0]).model_copy(update={"failures": self._failures(source, config, id)})

    def incidents(self, source: WindowSource | None = None, config: str | None = None) -> list[Incident]:
        """Open and closed, in the order in which they were paged."""
        return list({page.incident.id: page.incident for page in self.pages(source, config)}.values())

    def pages(self, source: WindowSource | None = None, config: str | None = None) -> list[Page]:
        """Pages and recoveries, sent or not, oldest first."""
        return self._pages(*_of(source, config))

    def unsent(self, channel: str, config: str) -> list[Page]:
        return self._pages(f"config = ? AND NOT {_SENT}", (config, channel))

    def send_next(self, channel: str, config: str, send: Callable[[Page], None]) -> Page | None:
        """Hands the oldest unsent page to `send`, and marks it as sent unless that raises. None when there is none.

        No other process gets in meanwhile, so none sends the same page, or a later one first.
        """
        self._introduce(channel, config)
        with self._database.alone():
            query = f"SELECT number, body FROM gate_pages WHERE config = ? AND NOT {_SENT} ORDER BY number LIMIT 1"
            if not (rows := self._run(query, config, channel)):
                return None
            page = self._parsed(Page, rows[0][1])
            send(page)
            self._run("INSERT INTO gate_deliveries VALUES (?, ?)", channel, rows[0][0])
        return page

    def with_open_pages(self, channel: str, config: str, use: Callable[[list[Page]], None]) -> None:
        """Hands over the sent pages of open incidents, if there are any. None of them can close meanwhile."""
        is_open = "incident NOT IN (SELECT incident FROM gate_pages WHERE is_recovery = 1)"
        with self._database.alone():
            if pages := self._pages(f"config = ? AND {is_open} AND {_SENT}", (config, channel)):
                use(pages)

    def _introduce(self, channel: str, config: str) -> None:
        with self._database.alone():
            if self._run("SELECT 1 FROM gate_channels WHERE name = ? AND config = ?", channel, config):
                return
            self._run("INSERT INTO gate_channels VALUES (?, ?)", channel, config)
            over = "SELECT incident FROM gate_pages WHERE config = ? AND is_recovery = 1 AND committed < ?"
            query = f"INSERT INTO gate_deliveries SELECT ?, number FROM gate_pages WHERE incident IN ({over})"
            self._run(query, channel, config, _micros(datetime.now(UTC) - _STALE))

    def _add(self, page: Page) -> None:
        incident = page.incident
        self._run(
            "INSERT INTO gate_pages SELECT COALESCE(MAX(number), 0) + 1, ?, ?, ?, ?, ?, ?, ? FROM gate_pages",
            *(incident.source.value, incident.config, incident.id, incident.window, int(page.is_recovery)),
            *(_micros(datetime.now(UTC)), page.model_dump_json()),
        )

    def _keep(self, window: Window, key: tuple[str, str, str]) -> None:
        started, bare = _micros(window.started), window.model_copy(update={"failures": ()}).model_dump_json()
        self._put("gate_windows", "source, config, id", key, started=started, judged=window.judged, body=bare)
        cited = {page.incident.failure for page in self._pages("source = ? AND config = ? AND opened_by = ?", key)}
        earlier = [each for each in self._failures(window.source, window.config, window.id) if each.id in cited]
        if failures := _trimmed([*earlier, *(each for each in window.failures if each not in earlier)], cited):
            body = _Traces(failures=failures).model_dump_json()
            self._put("gate_traces", "source, config, id", key, started=started, body=body)

    def _prune(self, source: WindowSource, config: str) -> None:
        """Pages stay, and so does each window that opened an incident, with its traces."""
        stream, key = "source = ? AND config = ?", (source.value, config)
        cited = f"SELECT opened_by FROM gate_pages WHERE {stream}"
        for table, most in (("gate_windows", MOST_WINDOWS), ("gate_traces", MOST_WITH_TRACES)):
            query = f"SELECT started FROM {table} WHERE {stream} ORDER BY started DESC LIMIT 1 OFFSET ?"
            delete = f"DELETE FROM {table} WHERE {stream} AND started <= ? AND id NOT IN ({cited})"
            for (newest,) in self._run(query, *key, most):
                self._run(delete, *key, newest, *key)

    def _failures(self, source: WindowSource, config: str, id: str) -> tuple[Failure, ...]:
        rows = self._run(f"SELECT body FROM gate_traces WHERE {_ONE}", source.value, config, id)
        return self._parsed(_Traces, rows[0][0]).failures if rows else ()

    def _put(self, table: str, key_columns: str, key: tuple[str, ...], **columns: object) -> None:
        marks = ", ".join("?" * (len(key) + len(columns)))
        updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
        insert = f"INSERT INTO {table} ({key_columns}, {', '.join(columns)}) VALUES ({marks})"
        self._run(f"{insert} ON CONFLICT ({key_columns}) DO UPDATE SET {updates}", *key, *columns.values())

    def _pages(self, where: str, values: tuple[str, ...]) -> list[Page]:
        rows = self._run(f"SELECT body FROM gate_pages WHERE {where} ORDER BY number", *values)
        return [self._parsed(Page, row[0]) for row in rows]

    def _parsed(self, model: type[M], body: str) -> M:
        try:
            return model.model_validate_json(body)
        except ValidationError as error:
            raise StoreError(
                f"The history {self.name} has a record that cannot be read ({error.errors()[0]['msg']}). "
                "Upgrade the gate if a later release wrote it, or restore it from a copy."
            ) from error


def _key(window: Window) -> tuple[str, str, str]:
    return window.source.value, window.config, window.id


def _of(source: WindowSource | None, config: str | None) -> tuple[str, tuple[str, ...]]:
    given = {column: str(value) for column, value in (("source", source), ("config", config)) if value is not None}
    return " AND ".join(f"{column} = ?" for column in given) or "1 = 1", tuple(given.values())


def _micros(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def _trimmed(failures: Iterable[Failure], cited: Collection[str | None]) -> tuple[Failure, ...]:
    """Those that a page points at come first, and errors last."""
    ranked = sorted(failures, key=lambda each: (each.id not in cited, each.trial.outcome is not Outcome.FAILED))
    return tuple(
        each.model_copy(update={"trial": rewritten(each.trial, partial(clip, limit=_MOST_CHARS))})
        for each in ranked[:_MOST_FAILURES]
    )
