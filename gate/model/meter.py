"""Counts every model call of a run where it leaves the gate, and refuses those that the budget does not cover."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date

from gate.core.dossier import ReplyMemo, number_of
from gate.core.halt import Halt
from gate.core.json_values import Json, as_text
from gate.core.patterns import lazy_re
from gate.core.run import Run
from gate.core.usage import PriceList, Usage
from gate.model.endpoint import Endpoint
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.registry import FORMATS, format_at
from gate.model.pricing import Pricer
from gate.model.settings import Budget, Limits, Model

_FREE = lazy_re(r"/moderations|.*[/:]count[_-]?[Tt]okens")
_MARGIN = 2  # Each trial under way is expected to need up to this many times the average.


@dataclass
class Meter:
    """By default it has no budget, and only counts."""

    budget: Budget = field(default_factory=Budget)
    pricer: Pricer = field(default_factory=lambda: Pricer(PriceList(), date.min))
    halt: Halt = field(default_factory=Halt)
    shares: int = 1  # A shard has this many equals, among which the budget is split.
    usage: Usage = field(default_factory=Usage)  # Of the calls that were answered.
    memo: Callable[[], ReplyMemo | None] = lambda: None  # While it gives one, an earlier run's replies save calls.
    unpriced: str | None = None  # Why a budget in dollars cannot be kept.
    calls: int = 0  # With those that are under way.
    counts_refused: bool = False  # Whether a call that the provider refuses is spent all the same.
    _dollars: float = 0.0
    _running: int = 0
    _finished: int = 0
    _changed: asyncio.Condition = field(default_factory=asyncio.Condition)

    def after(self, shard: Run) -> None:
        """Leaves only what the shard did not spend."""
        self.calls += shard.usage.calls
        self._dollars += shard.usage.cost or 0
        self._finished += len(shard.partial.trials) if shard.partial else 0
        if self.budget.dollars and shard.usage.calls and shard.usage.cost is None:
            self.unpriced = "the budget in dollars cannot be kept, as a shard's cost is unknown: see `prices`"

    def claim(self) -> None:
        """Counts a call that is about to be sent. Raises `ModelError`, and halts the run, if there is no room."""
        if reason := self.refusal():
            self.halt.call(reason)
            raise ModelError(FaultKind.REQUEST, f"Not sent: {reason}.")
        self.calls += 1

    def refusal(self) -> str | None:
        calls, dollars = self.budget.calls, self.budget.dollars
        budget = "the budget" if self.shares == 1 else "this shard's share of the budget"
        if calls and self.calls + 1 > calls / self.shares:
            return f"{budget} of {calls:,} model call{'s' * (calls != 1)} ran out"
        if dollars and self._dollars >= dollars / self.shares:
            return f"{budget} of ${dollars:g} ran out"
        return self.unpriced

    def refund(self) -> None:
        self.calls -= not self.counts_refused

    def add_reported(self, usage: Usage) -> None:
        """Calls that are heard of only once they have been made."""
        if usage.calls and (reason := self.refusal()):
            self.halt.call(reason)
        self.calls += usage.calls
        self.add(usage)

    def add(self, usage: Usage) -> None:
        self.usage += usage
        for charge in usage.charges if self.budget.dollars else ():
            cost = self.pricer.cost(charge)
            self._dollars += cost or 0
            if cost is None:
                # The name that was asked for: the one in a reply is the server's text.
                name = charge.asked or "an agent's model"
                why = f"{name} has no known price: add it to `prices`"
                why = why if charge.input_tokens else f"the server of {name} reports no tokens: use `budget.calls`"
                self.unpriced = f"the budget in dollars cannot be kept, as {why}"

    @asynccontextmanager
    async def room(self) -> AsyncIterator[None]:
        """Held for a trial. Fewer run at once as the budget runs low, so that it is not spent on half trials."""
        if not (self.budget.calls or self.budget.dollars):
            yield
            return
        async with self._changed:
            await self._changed.wait_for(self._has_room)
            self._running += 1
        try:
            yield
        finally:
            self._running, self._finished = self._running - 1, self._finished + 1
            async with self._changed:
                self._changed.notify_all()

    def _has_room(self) -> bool:
        if not self._running or not self._finished:
            return not self._running
        growth = 1 + _MARGIN * (self._running + 1) / self._finished
        limits = ((self.calls, self.budget.calls), (self._dollars, self.budget.dollars))
        return all(spent * growth <= limit / self.shares for spent, limit in limits if limit)


@dataclass(frozen=True)
class MeteredEndpoint:
    endpoint: Endpoint
    model: Model
    meter: Meter
    role: str = ""

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        if not body or _FREE.fullmatch(path):
            return await self.endpoint.post(path, body, limits)
        api, model, started = format_at(path), self.model, time.monotonic()
        memo = self.meter.memo() if api else None
        key = number_of(model.base_url, path, body) if memo else 0
        if memo and (reply := memo.take(key)) is not None:
            return reply
        self.meter.claim()
        try:
            reply = await self.endpoint.post(path, body, limits)
        except ModelError:
            self.meter.refund()  # Providers do not bill what they refuse. A call that times out may be billed.
            raise
        usage = (api or FORMATS["chat"]).usage(reply)  # Embeddings count their tokens as chat does.
        name, seconds = as_text(body.get("model")), time.monotonic() - started
        self.meter.add(usage.of_request(name, model.base_url, seconds, self.role))
        if memo:
            memo.keep(key, reply)
        return reply

    async def close(self) -> None:
        await self.endpoint.close()
