"""How many requests a model gets at a time: fewer while it answers 429, and more again once it stops."""

import asyncio
import heapq
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

_SHORTEST_ROUND = 8  # Answers. Widening is a gamble, and this keeps a narrow window from losing it too often.


class RateLimit:
    """Unbounded until a request is throttled, and then as wide as the number that the server still has in hand.

    Each round of answers widens it: by one at first, and by twice as much after each round without a 429.
    """

    def __init__(self) -> None:
        self._width = math.inf
        self._inside = 0
        self._answers = 0
        self._step = 1
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._tickets = count()

    @asynccontextmanager
    async def place(self, deadline: float) -> AsyncIterator[None]:
        """The nearest deadline goes first. None waits over half of its time, so no trial times out in the queue."""
        await self._enter(deadline)
        try:
            yield
        finally:
            self._leave()

    def throttled(self) -> None:
        """Call it while the request has its place."""
        self._width = max(1, min(self._width, self._inside) - 1)
        self._step = 1

    def answered(self) -> None:
        self._answers += 1
        if self._width < math.inf and self._answers >= max(self._width, _SHORTEST_ROUND):
            self._width += self._step
            self._answers, self._step = 0, self._step * 2

    async def _enter(self, deadline: float) -> None:
        if self._inside >= self._width:
            turn = asyncio.get_running_loop().create_future()
            heapq.heappush(self._waiting, (deadline, next(self._tickets), turn))
            try:
                await asyncio.wait([turn], timeout=(deadline - time.monotonic()) / 2)
            except asyncio.CancelledError:
                if not turn.cancel():
                    self._leave()
                raise
            if not turn.cancel():  # It was let in, and counted then.
                return
        self._inside += 1

    def _leave(self) -> None:
        self._inside -= 1
        while self._waiting and self._inside < self._width:
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                self._inside += 1
                turn.set_result(None)
