"""What the kinds share for the length of a run: folders, processes and the model proxy."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from gate.agents.kinds.environment import child_environment
from gate.agents.kinds.folders import Folders
from gate.agents.kinds.process import Launch, Processes
from gate.model.client import ModelClient, Sleep
from gate.model.settings import Model
from gate.spec.project import Agent

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress, Proxy


class Host:
    def __init__(
        self,
        env: Mapping[str, str],
        client_for: Callable[[Model], ModelClient],
        sleep: Sleep,
        root: Path | None,
        model_keys: Collection[str],
    ) -> None:
        self.env = env
        self.sleep = sleep
        self.processes = Processes()
        self.folders = Folders(root)
        self._client_for = client_for
        self._model_keys = model_keys
        self._proxy: Proxy | None = None
        self._starting = asyncio.Lock()

    def launch(self, agent: Agent, command: Sequence[str], line: "ProgramAddress | None" = None) -> Launch:
        """How to start a command on the agent's side of the change. Raises `ProgramError`."""
        assert agent.program is not None
        keys = {agent.model.api_key_env, *self._model_keys}
        env = child_environment(self.env, keys, agent.program.settings.env, line.env if line else {})
        return self.folders.launch(agent.program, command, env)

    async def line(self) -> "ProgramAddress":
        """One process's way to the model."""
        async with self._starting:
            if self._proxy is None:
                from gate.agents.proxy.server import Proxy

                proxy = Proxy(self.env, self._client_for)
                await proxy.start()
                self._proxy = proxy
        return self._proxy.line()

    async def close(self) -> None:
        async with AsyncExitStack() as stack:
            stack.callback(self.folders.close)
            if self._proxy:
                stack.push_async_callback(self._proxy.close)
            await self.processes.close()
