"""Requests under one set of model settings: timeouts, retries, and memory of what retries cannot mend."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import Protocol

from gate.core.json_values import Json
from gate.model.endpoint import Endpoint
from gate.model.faults import FaultKind, ModelError
from gate.model.rate_limit import RateLimit
from gate.model.settings import Limits

Sleep = Callable[[float], Awaitable[None]]

# What is worth a retry, with the first wait and the longest, in seconds. Rate limits are counted by the minute.
_WAITS = {FaultKind.OUTAGE: (0.5, 10.0), FaultKind.TIMEOUT: (0.5, 10.0), FaultKind.THROTTLE: (2.0, 60.0)}
_DOWN_AFTER_REQUESTS = 3
_SLOW_SECONDS = 1.0
_REST_SECONDS = 30.0


class Asker(Protocol):
    """A `ModelClient`, or something that wraps one."""

    async def ask(self, path: str, body: Json, limits: Limits, deadline: float) -> tuple[Json, float]: ...


class ModelClient:
    """A server counts as down once several different requests have used up their retries with no answer to any
    request meanwhile. Requests then get one attempt, or none for a while if failing is slow. An answer ends that.
    """

    def __init__(self, endpoint: Endpoint, sleep: Sleep) -> None:
        self._endpoint = endpoint
        self._sleep = sleep
        self._window = RateLimit()
        self._answers = 0
        self._lasting: dict[bool, ModelError] = {}  # By whether the request has tools.
        self._abandoned: set[int] = set()
        self._rest_until = 0.0
        self._last_failure = ""

    async def ask(self, path: str, body: Json, limits: Limits, deadline: float) -> tuple[Json, float]:
        """The reply, and the seconds that its own attempt took. `deadline` is on the monotonic clock."""
        answers_before = self._answers
        retries = 0
        while True:
            async with self._window.place(deadline):
                self._refuse_if_hopeless(body)
                started = time.monotonic()
                try:
                    reply = await self._attempt(path, body, limits, deadline - started)
                except ModelError as error:
                    if error.cause not in _WAITS:
                        raise self._remember(error, body) from None
                    if error.cause is FaultKind.THROTTLE:
                        self._window.throttled()
                    wait = _wait(error, retries)
                    if retries >= limits.retries or self._is_down or time.monotonic() + wait >= deadline:
                        if self._answers == answers_before:
                            self._abandon(body, error, time.monotonic() - started)
                        raise
                else:
                    self._window.answered()
                    self._answers += 1
                    self._abandoned.clear()
                    return reply, time.monotonic() - started
            retries += 1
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
