"""Has requests with one long opening share the provider's prompt cache."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from gate.core.json_values import Json, dump
from gate.model.formats.base import Format

SHORTEST_CACHED = 4000  # Characters. No provider caches less than 1,024 tokens.
_LONGEST_WAIT = 30.0  # Seconds.


@dataclass(frozen=True)
class SharedOpening:
    key: int
    marked: Json  # The request, with cache points where its API needs them.

    @classmethod
    def of(cls, api: Format, request: Json, planted: str) -> "SharedOpening | None":
        """`planted` is what only this case has at the end of the system prompt. None for a short opening."""
        system, tools = api.system(request).removesuffix(planted).rstrip(), dump(request.get("tools"))
        if len(system) + len(tools) < SHORTEST_CACHED:
            return None
        return cls(hash((request.get("model"), system, tools)), api.with_cache_points(request, planted))


class Warming:
    """The first request with an opening goes alone. Sent together, each would pay for it in full."""

    def __init__(self) -> None:
        self._first: dict[int, asyncio.Event] = {}

    @asynccontextmanager
    async def turn(self, key: int, deadline: float) -> AsyncIterator[None]:
        if (done := self._first.get(key)) is None:
            self._first[key] = done = asyncio.Event()
        elif not done.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), min(_LONGEST_WAIT, (deadline - time.monotonic()) / 4))
        try:
            yield
        finally:
            done.set()
