"""Requests under one set of model settings: timed out, retried, and held back while the server throttles."""

import asyncio
import heapq
import math
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import count

from gate.core.json_values import Json
from gate.model.caching import SharedOpening, Warming
from gate.model.endpoint import Endpoint
from gate.model.faults import FaultKind, ModelError
from gate.model.settings import Limits, Model

Sleep = Callable[[float], Awaitable[None]]

# What is worth a retry, with the first wait and the longest, in seconds. Rate limits are counted by the minute.
_WAITS = {FaultKind.OUTAGE: (0.5, 10.0), FaultKind.TIMEOUT: (0.5, 10.0), FaultKind.THROTTLE: (2.0, 60.0)}
_QUOTA_SECONDS = 65.0  # A throttled request waits at least this long for any request to be answered.
_DOWN_AFTER_REQUESTS = 3
_SLOW_SECONDS = 1.0
_REST_SECONDS = 30.0
_SHORTEST_ROUND = 8  # Answers. Widening is a gamble, and this keeps a low limit from losing it too often.


class ModelClient:
    """A server counts as down once several different requests have used up their retries with no answer to any
    request meanwhile. Requests then get one attempt, or none for a while if failing is slow. An answer ends that.
    """

    def __init__(self, model: Model, endpoint: Endpoint, sleep: Sleep) -> None:
        self.model = model
        self._endpoint = endpoint
        self._sleep = sleep
        self._rate_limit = RateLimit()
        self._warming = Warming()
        self._takes_marks = True
        self._answers = 0
        self._lasting: dict[bool, ModelError] = {}  # By whether the request has tools.
        self._abandoned: set[int] = set()
        self._rest_until = 0.0
        self._last_failure = ""

    async def ask(
        self, path: str, body: Json, limits: Limits, deadline: float, opening: SharedOpening | None = None
    ) -> tuple[Json, float]:
        """The reply, and the seconds that its own attempt took. `deadline` is on the monotonic clock."""
        if opening is None:
            return await self._ask(path, body, body, limits, deadline)
        async with self._warming.turn(opening.key, deadline):
            return await self._ask(path, body, opening.marked, limits, deadline)

    async def _ask(self, path: str, body: Json, marked: Json, limits: Limits, deadline: float) -> tuple[Json, float]:
        answers_before = answers_seen = self._answers
        retries, waited = 0, 0.0
        while True:
            async with self._rate_limit.place(deadline):
                self._refuse_if_hopeless(body)
                started = time.monotonic()
                sent = marked if self._takes_marks else body
                try:
                    reply = await self._attempt(path, sent, limits, deadline - started)
                except ModelError as error:
                    if sent is not body and "cach" in str(error).lower():  # Not every gateway knows cache points.
                        self._takes_marks = False
                        continue
                    if error.cause not in _WAITS:
                        raise self._remember(error, body) from None
                    is_spent = retries >= limits.retries
                    if error.cause is FaultKind.THROTTLE:
                        self._rate_limit.throttled()
                        answers_seen, waited = self._answers, waited if self._answers == answers_seen else 0.0
                        is_spent = is_spent and (not limits.retries or waited >= _QUOTA_SECONDS)
                    wait = _wait(error, retries)
                    if is_spent or self._is_down or time.monotonic() + wait >= deadline:
                        if self._answers == answers_before:
                            self._abandon(body, error, time.monotonic() - started)
                        raise
                else:
                    self._rate_limit.answered()
                    self._answers += 1
                    self._abandoned.clear()
                    return reply, time.monotonic() - started
            retries, waited = retries + 1, waited + wait
            await self._sleep(wait)

    async def _attempt(self, path: str, body: Json, limits: Limits, seconds_left: float) -> Json:
        try:
            async with asyncio.timeout(min(limits.request_seconds, seconds_left)):
                return await self._endpoint.post(path, body, limits)
        except TimeoutError:
            if seconds_left < limits.request_seconds:
                message = f"The trial timed out after {limits.seconds:g} s. Raise `limits.seconds`"
            else:
                message = f"The request timed out after {limits.request_seconds:g} s. Raise `limits.request_seconds`"
            raise ModelError(FaultKind.TIMEOUT, f"{message}, or lower `concurrency`.") from None

    @property
    def _is_down(self) -> bool:
        return len(self._abandoned) >= _DOWN_AFTER_REQUESTS

    def _refuse_if_hopeless(self, body: Json) -> None:
        if lasting := self._lasting.get("tools" in body):
            raise ModelError(lasting.cause, str(lasting))
        if self._is_down and time.monotonic() < self._rest_until:
            raise ModelError(FaultKind.OUTAGE, f"Not sent, as the model's server seems down. {self._last_failure}")

    def _remember(self, error: ModelError, body: Json) -> ModelError:
        if error.cause is FaultKind.SETTINGS and self._answers:
            # These settings have worked, so whatever the server says, it is this request that it dislikes.
            return ModelError(FaultKind.REQUEST, str(error))
        if error.cause is FaultKind.TOOL_USE:
            self._lasting["tools" in body] = error
        elif error.cause in (FaultKind.SETTINGS, FaultKind.ACCOUNT):
            self._lasting = {True: error, False: error}
        return error

    def _abandon(self, body: Json, error: ModelError, seconds: float) -> None:
        # Repeated trials of one case that upsets the server count once.
        self._abandoned.add(hash(repr(body)))
        self._last_failure = str(error)
        is_slow = error.cause is FaultKind.TIMEOUT or seconds > _SLOW_SECONDS
        self._rest_until = time.monotonic() + _REST_SECONDS if is_slow else 0.0


def _wait(error: ModelError, retries: int) -> float:
    first, longest = _WAITS[error.cause]
    wait = first * (1 << min(retries, 10)) if error.retry_after is None else error.retry_after
    return min(wait * random.uniform(1, 1.25), longest)


class RateLimit:
    """How many requests go at a time: all until one is throttled, and then as many as the server still has in hand.

    Each round of answers widens that: by one at first, and by twice as much after each round without a 429.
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
