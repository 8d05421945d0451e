"""PostgreSQL, through psycopg."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from gate.live.history.database import WAIT_SECONDS, StoreError
from gate.text.display import one_line

_LOCK = int.from_bytes(b"gate")
_CONNECT_SECONDS = 20


class Postgres:
    def __init__(self, url: str) -> None:
        try:
            settings = conninfo_to_dict(url)
            is_whole = "@" not in f"{settings.get('host')}{settings.get('port')}{settings.get('dbname')}"
        except (psycopg.Error, UnicodeError):
            is_whole = False
        if not is_whole:  # Whatever libpq would say of it quotes a part, which may be the password.
            raise StoreError(
                "The PostgreSQL URL cannot be read. Write `postgresql://user:password@host:5432/database`, "
                "with any sign in the password percent-encoded."
            )
        self.name = f"postgresql://{settings.get('host', '')}/{settings.get('dbname', '')}"
        try:
            # Nothing is prepared and every setting is local to a transaction, so that a pooler may stand in between.
            self._connection = psycopg.connect(
                url,
                autocommit=True,
                prepare_threshold=None,
                client_encoding="utf8",
                connect_timeout=settings.get("connect_timeout", _CONNECT_SECONDS),
            )
        except psycopg.Error as error:
            raise self._translated(error) from None

    def run(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        try:
            cursor = self._connection.execute(sql.replace("?", "%s"), values)
            return cursor.fetchall() if cursor.description else ()
        except psycopg.Error as error:
            raise self._translated(error) from None

    def has_table(self, table: str) -> bool:
        return bool(self.run("SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = current_schema()", table))

    @contextmanager
    def alone(self) -> Iterator[None]:
        # Under a stricter level, what the last holder of the lock wrote would not be seen.
        self.run("BEGIN ISOLATION LEVEL READ COMMITTED")
        try:
            self.run(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
            # A machine that vanishes closes no connection, and must not keep the lock.
            self.run(f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_SECONDS // 2}s'")
            self.run("SELECT pg_advisory_xact_lock(?)", _LOCK)
            yield
            self.run("COMMIT")
        finally:
            with suppress(psycopg.Error):
                self._connection.rollback()

    def close(self) -> None:
        self._connection.close()

    def _translated(self, error: psycopg.Error) -> StoreError:
        return StoreError(f"The history {self.name} cannot be used: {one_line(str(error))}")
