"""One trial's requests to the provider: how long the program waited for them, and why it stopped."""

import asyncio
import math
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

_Reply = TypeVar("_Reply")

_REACTION_SECONDS = 5.0  # A program that hangs up this soon after another reply does so because of that reply.
_GRACE_SECONDS = 30.0


class Waits:
    """A request that another reply has made needless is billed all the same, so it is left to finish."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._until = 0.0
        self._awaited: dict[asyncio.Task[Any], float] = {}  # With when each was sent.
        self._dropped: set[asyncio.Task[Any]] = set()
        self._has_hung_up = False  # With no other reply to explain it.
        self._served_at = self._verdict_at = -math.inf

    async def on(self, request: Coroutine[Any, Any, _Reply]) -> _Reply:
        """The request includes its retries."""
        task, started = asyncio.create_task(request), time.monotonic()
        self._awaited[task] = started
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            self._dropped.add(task)
            if not self._is_overtaken(started):
                self._has_hung_up = True
                task.cancel()
            raise
        finally:
            del self._awaited[task]
            self.seconds += (now := time.monotonic()) - max(started, self._until)
            self._until = now
        if task in self._dropped:  # Its reply, or its failure, comes after the program's answer.
            raise asyncio.CancelledError
        return task.result()

    def served(self, *, is_verdict: bool) -> None:
        self._served_at = time.monotonic()
        self._verdict_at = self._served_at if is_verdict else self._verdict_at

    def answered(self) -> None:
        self._dropped.update(self._awaited)

    @property
    def gave_up(self) -> bool:
        return self._has_hung_up or not all(map(self._is_overtaken, self._awaited.values()))

    @property
    def unanswered(self) -> int:
        return sum(task.cancelled() or not task.done() for task in {*self._awaited, *self._dropped})

    async def finish(self, deadline: float) -> None:
        if self._dropped:
            await asyncio.wait(self._dropped, timeout=min(_GRACE_SECONDS, deadline - time.monotonic()))

    async def close(self) -> None:
        for task in self._dropped:
            task.cancel()
        await asyncio.gather(*self._dropped, return_exceptions=True)

    def _is_overtaken(self, started: float) -> bool:
        """Whether another reply may have made the request needless, as a guardrail's does when it trips."""
        cause = self._served_at if self._served_at > started else self._verdict_at
        return time.monotonic() - cause < _REACTION_SECONDS
