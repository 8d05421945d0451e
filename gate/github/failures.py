"""A call to GitHub that failed, and how long the gate keeps trying."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

TIMEOUT_SECONDS = 30
_PAUSES = (0.5, 1.0, 2.0, 4.0)
_SECONDARY_LIMIT_SECONDS = 60.0


class GitHubError(Exception):
    """`wait` is the least pause before another try, and None when trying again is of no use."""

    def __init__(self, message: str, *, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.wait = wait

    def advice(self, permission: str) -> str:
        """The error as a sentence, with the permission to grant if the lack of one can explain it."""
        # GitHub answers 404 for what a token may not see.
        denied = self.status in (401, 403, 404) and "rate limit" not in str(self).lower()
        return f"{self}. The job needs the permission `{permission}`." if denied else f"{self}."


class UnansweredError(Exception):
    """Something could not be found out or done. The message says why, in whole sentences."""


@contextmanager
def needing(permission: str) -> Iterator[None]:
    """Explains a `GitHubError` by the permission that the calls inside need."""
    try:
        yield
    except GitHubError as error:
        raise UnansweredError(error.advice(permission)) from error


def refusal(status: int, message: str, headers: Mapping[str, str]) -> GitHubError:
    """The error for a reply that is no success. Header names are lower case."""
    said = " ".join(message.split())[:200].rstrip(".")
    text = f"GitHub answered {status} ({said})" if said else f"GitHub answered {status}"
    return GitHubError(text, status=status, wait=_wait(status, said.lower(), headers))


def _wait(status: int, message: str, headers: Mapping[str, str]) -> float | None:
    broken = status in (500, 502, 503, 504)
    if "insufficient usage" in message or not (broken or status in (403, 429)):
        return None
    if (after := headers.get("retry-after", "")).isdecimal():
        return float(after)
    if broken:
        return 0.0
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(int(reset) - time.time(), 0.0)
    return _SECONDARY_LIMIT_SECONDS if status == 429 or "rate limit" in message else None


@dataclass
class RetryBudget:
    """One budget for all failed tries and pauses, so that an outage cannot hold the job for long."""

    seconds: float = 120
    sleep: Callable[[float], None] = time.sleep

    def retry(self, call: Callable[[], T]) -> T:
        pauses = iter(_PAUSES)
        while True:
            started = time.monotonic()
            try:
                return call()
            except GitHubError as error:
                if error.wait is None:
                    raise
                self.seconds -= time.monotonic() - started
                pause = max(next(pauses, float("inf")), error.wait)
                if pause > self.seconds:
                    error.wait = None  # Or a retry around this one would start it all again.
                    raise
                self.seconds -= pause
                self.sleep(pause)
