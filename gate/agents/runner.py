"""Turns a case into a trace."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Self

from gate.agents.kinds.failure import ProgramError
from gate.agents.kinds.host import Host
from gate.agents.kinds.registry import AgentKind, kind_of
from gate.agents.loop import Results, ToolLoop
from gate.agents.tape import Tape
from gate.core.trace import Trace
from gate.guard.settings import GuardConfig
from gate.model.address import Address, missing_key
from gate.model.client import ModelClient, Sleep
from gate.model.endpoint import Endpoint, SdkEndpoint
from gate.model.settings import Model
from gate.spec.project import Agent, Case, Program

__all__ = ["Runner", "missing_key"]


class Runner:
    """Holds connections, processes, and what it has learnt of each model, for one run. The caller bounds concurrency.

    `connect` is called once for each set of model settings. Without it, requests go through the openai SDK.
    `root` is the real checkout. `model_keys` names the variables that hold other agents' keys, which no program gets.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        connect: Callable[[Model], Endpoint] | None = None,
        *,
        root: Path | None = None,
        model_keys: Collection[str] = (),
        sleep: Sleep = asyncio.sleep,
    ) -> None:
        self._env = env
        self._connect = connect
        self._sleep = sleep
        self._endpoints: dict[Address | str, Endpoint] = {}
        self._clients: dict[str, ModelClient] = {}
        self._new_host = partial(Host, env, self.client, sleep, root, model_keys)
        self._host = self._new_host()
        self._kinds: dict[Callable[[Host], AgentKind], AgentKind] = {}
        # Put around each endpoint that is opened from now on, so that a budget sees every model call.
        self.watch: Callable[[Endpoint, Model], Endpoint] = lambda endpoint, _: endpoint
        self.live: Results | None = None  # Answers tool calls in place of their fixtures.

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        # The stack closes them last to first, and closes the rest when one fails.
        async with AsyncExitStack() as stack:
            stack.callback(self._forget)
            for endpoint in self._endpoints.values():
                stack.push_async_callback(endpoint.close)
            stack.push_async_callback(self._host.close)
            for kind in self._kinds.values():
                stack.push_async_callback(kind.close)

    async def trial(self, agent: Agent, case: Case, tape: Tape | None = None) -> Trace:
        """Whatever the model, its server or a program does ends in a trace, with the steps so far."""
        if agent.program:
            try:
                return await self._kind(agent.program).trial(agent, case)
            except ProgramError as error:
                return error.ending_of(Trace())
        if agent.guard:
            return await self._guarded(agent, agent.guard, case)
        return await ToolLoop(agent, case, tape).run(self.client, self.live)

    async def _guarded(self, agent: Agent, config: GuardConfig, case: Case) -> Trace:
        """With no tape, whose replies would go round the guard."""
        from gate.agents.proxy.guarded import TrialGuard, with_blocks

        blocked: dict[str, None] = {}
        guard = TrialGuard(config, self._env, blocked)
        trace = await ToolLoop(agent, case).run(lambda model: guard.around(self.client(model)), self.live)
        return with_blocks(trace, blocked)

    def _kind(self, program: Program) -> AgentKind:
        make = kind_of(program.settings)
        if make not in self._kinds:
            self._kinds[make] = make(self._host)
        return self._kinds[make]

    def _forget(self) -> None:
        self._endpoints, self._clients, self._kinds, self._host = {}, {}, {}, self._new_host()

    def client(self, model: Model) -> ModelClient:
        settings = repr(model)
        if settings not in self._clients:
            key = settings if self._connect else Address.of(model, self._env)
            if key not in self._endpoints:
                self._endpoints[key] = self._connect(model) if self._connect else SdkEndpoint(model, self._env)
            self._clients[settings] = ModelClient(self.watch(self._endpoints[key], model), self._sleep)
        return self._clients[settings]
