"""What the kinds share for the length of a run: folders, processes and the model proxy."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from gate.agents.kinds.environment import child_environment
from gate.agents.kinds.folders import Folders
from gate.model.models import Models
from gate.spec.project import Agent
from gate.workers.process import Launch, Processes

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress, Proxy


class Host:
    def __init__(self, models: Models, root: Path | None, model_keys: Collection[str]) -> None:
        self.env = models.env
        self.sleep = models.sleep
        self.processes = Processes()
        self.folders = Folders(root)
        self._models = models
        self._model_keys = model_keys
        self._proxy: Proxy | None = None
        self._starting = asyncio.Lock()
        self._held = AsyncExitStack()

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
                from gate.agents.proxy.server import proxy

                self._proxy = await self._held.enter_async_context(proxy(self._models))
        return self._proxy.line()

    async def close(self) -> None:
        with closing(self.folders):
            async with self._held:
                await self.processes.close()
