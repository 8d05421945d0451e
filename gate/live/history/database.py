"""The little that the history needs of a database, which is all that differs between the two."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from gate.core.errors import UsageError

WAIT_SECONDS = 600  # For another process to finish writing, or sending a page.


class StoreError(UsageError):
    """The store cannot be opened, read or written. The message holds no password."""


class Database(Protocol):
    name: str  # Fit to print.

    def run(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        """Carries out one statement, with `?` for each value, and returns its rows. Raises `StoreError`."""

    def has_table(self, table: str) -> bool: ...

    def alone(self) -> AbstractContextManager[None]:
        """A transaction that no other process is in at the same time. A crash undoes it, and lets the next one in."""

    def close(self) -> None: ...
