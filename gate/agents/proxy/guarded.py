"""A trial's model calls behind the guard, as `gate guard` would screen them in production."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.trace import Trace
from gate.guard.library import UNSCREENED, Screening
from gate.guard.settings import GuardConfig
from gate.guard.shield import Shield, guard_from
from gate.model.client import Asker
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.apis import APIS
from gate.model.formats.replies import said_in, stand_in, usage_in
from gate.model.settings import Limits

_NO_MODEL = "gate-guard"


def with_blocks(trace: Trace, blocked: Collection[str]) -> Trace:
    """Also without the calls that the guard answered itself, which would look like calls with no known cost."""
    charges = tuple(charge for charge in trace.usage.charges if charge.answered != _NO_MODEL)
    calls = sum(charge.calls for charge in charges)
    cost = trace.usage.cost if calls or not blocked else 0.0
    usage = trace.usage.model_copy(update={"charges": charges, "calls": calls, "cost": cost})
    requests = tuple(it for it in trace.requests if all(charge.answered != _NO_MODEL for charge in it.usage.charges))
    return trace.model_copy(update={"blocked": tuple(blocked), "usage": usage, "requests": requests})


class TrialGuard:
    """One trial's. It adds a sentence to `blocked` for each thing that it blocks."""

    def __init__(self, config: GuardConfig, env: Mapping[str, str], blocked: dict[str, None]) -> None:
        self._config, self._env = config, env
        self._shield: Shield | None = None
        self._blocked = blocked

    def around(self, client: Asker) -> Asker:
        try:
            self._shield = self._shield or Shield(guard_from(self._config, self._env))
        except UsageError as error:
            raise ModelError(FaultKind.SETTINGS, str(error)) from None
        return _Guarded(client, self._shield, self)

    def hear(self, place: str, screening: Screening) -> None:
        for finding in screening.findings:
            if finding.type == UNSCREENED:  # An attack that an outage blocks has not been resisted.
                raise ModelError(FaultKind.OUTAGE, f"The guard could not screen the {place}, as {finding.reason}.")
        if screening.blocked:
            self._blocked[f"The guard blocked the {place}: {screening.findings[0].reason}."] = None


@dataclass(frozen=True)
class _Guarded:
    client: Asker
    shield: Shield
    trial: TrialGuard

    async def ask(self, path: str, body: Json, limits: Limits, deadline: float) -> tuple[Json, float]:
        api, loop = APIS[path], asyncio.get_running_loop()
        started = loop.time()
        request = await asyncio.to_thread(self.shield.request, api, body, self.trial.hear)
        screening = loop.time() - started
        if request is None:
            return stand_in(api, body, {}) | {"model": _NO_MODEL}, screening
        reply, seconds = await self.client.ask(path, request, limits, deadline)
        started = loop.time()
        if not await asyncio.to_thread(self.shield.allows, said_in([reply]), api.system(body), self.trial.hear):
            reply = stand_in(api, body, usage_in([reply]))
        return reply, screening + seconds + loop.time() - started
