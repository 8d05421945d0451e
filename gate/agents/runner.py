"""Turns a case into a trace."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Self

from gate.agents.address import Address, missing_key
from gate.agents.client import ModelClient, Sleep
from gate.agents.endpoint import Endpoint, SdkEndpoint
from gate.agents.faults import ModelError
from gate.agents.loop import Conversation
from gate.agents.wire import well_formed
from gate.spec.config import Model
from gate.spec.project import Agent, Case
from gate.trace import Ending, Trace

__all__ = ["Runner", "missing_key"]


class Runner:
    """Holds connections, and what it has learnt of each model, for one run. The caller bounds concurrency.

    `connect` is called once for each set of model settings. Without it, requests go through the openai SDK.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        connect: Callable[[Model], Endpoint] | None = None,
        *,
        sleep: Sleep = asyncio.sleep,
    ) -> None:
        self._env = env
        self._connect = connect
        self._sleep = sleep
        self._endpoints: dict[Address | str, Endpoint] = {}
        self._clients: dict[str, ModelClient] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._clients.clear()
        while self._endpoints:
            await self._endpoints.popitem()[1].close()

    async def trial(self, agent: Agent, case: Case) -> Trace:
        """Whatever the model or its server does ends in a trace, with the steps so far."""
        try:
            client = self._client(agent.model)
        except ModelError as error:
            return Trace(ending=Ending.FATAL, error=well_formed(str(error)), system=well_formed(agent.prompt))
        return await Conversation(agent, case).run(client)

    def _client(self, model: Model) -> ModelClient:
        settings = repr(model)
        if settings not in self._clients:
            key = settings if self._connect else Address.of(model, self._env)
            if key not in self._endpoints:
                self._endpoints[key] = self._connect(model) if self._connect else SdkEndpoint(model, self._env)
            self._clients[settings] = ModelClient(self._endpoints[key], self._sleep)
        return self._clients[settings]
