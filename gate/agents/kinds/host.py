"""What the kinds share for the length of a run: folders, processes, workers and the model proxy."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Hashable, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, ExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gate.agents.kinds.environment import child_environment
from gate.agents.kinds.folders import Folders
from gate.agents.kinds.lookout import Lookout
from gate.agents.kinds.probation import Supervision
from gate.agents.kinds.scratch import Scratch
from gate.model.formats.registry import PROVIDERS
from gate.model.models import Models
from gate.spec.project import Agent
from gate.workers.pool import ForgetfulWorker, Pool, worker_command
from gate.workers.process import Launch, Processes

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress, Proxy


@dataclass
class Host:
    models: Models
    root: Path | None = None  # The real checkout.
    model_keys: Collection[str] = ()  # The variables that hold other agents' keys, which no program gets.
    supervision: Supervision | None = None  # With it, each program is on `Probation`.

    def __post_init__(self) -> None:
        self.env = self.models.env
        self.sleep = self.models.sleep
        self.processes = Processes()
        self.folders = Folders(self.root)
        self.workers = Workers(self)
        self._proxy: Proxy | None = None
        self._starting = asyncio.Lock()
        self._held = AsyncExitStack()

    def launch(
        self, agent: Agent, command: Sequence[str], line: "ProgramAddress | None" = None, scratch: Scratch | None = None
    ) -> Launch:
        """How to start a command on the agent's side of the change. Raises `ProgramError`."""
        assert agent.program is not None
        keys = {agent.model.api_key_env, *self.model_keys}
        env = child_environment(self.env, keys, agent.program.settings.env, line.env if line else {})
        return self.folders.launch(agent.program, command, env, scratch)

    async def watched(
        self, agent: Agent, command: Sequence[str], line: "ProgramAddress", scratch: Scratch | None, lookout: Lookout
    ) -> Launch:
        """As `launch`, for a program that may reach a model only by its `line`."""
        assert agent.program is not None
        models = [agent.model.base_url or "", *(self.env.get(each.address_variable, "") for each in PROVIDERS)]
        return await lookout.watch(self.launch(agent, command, line, scratch), models, agent.program.settings.env)

    async def line(self) -> "ProgramAddress":
        """One process's way to the model."""
        async with self._starting:
            if self._proxy is None:
                from gate.agents.proxy.server import proxy

                self._proxy = await self._held.enter_async_context(proxy(self.models))
        return self._proxy.line()

    async def close(self) -> None:
        with closing(self.folders):
            async with self._held:
                self._held.push_async_callback(self.processes.close)
                await self.workers.close()


@dataclass
class ProgramWorker(ForgetfulWorker):
    line: "ProgramAddress | None"  # Its way to the model.
    scratch: Scratch | None
    on_stop: Callable[[], None] | None
    _has_kept_files: bool = field(default=False, init=False)

    async def forget(self) -> None:
        await super().forget()
        if self.is_sound and self.scratch and self.on_stop:
            self.is_sound = False
            with suppress(OSError):
                self.scratch.restore()
                self.is_sound = self._has_kept_files

    async def stop(self) -> None:
        await super().stop()
        on_stop, self.on_stop = self.on_stop, None
        if on_stop:
            on_stop()

    def _on_fork(self) -> None:
        if self.scratch and not self._has_kept_files:
            with suppress(OSError):
                self.scratch.keep()  # The import is not repeated, so later trials need the files that it made.
                self._has_kept_files = True


class Workers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._pool = Pool[ProgramWorker]()

    @asynccontextmanager
    async def lease(self, agent: Agent) -> AsyncIterator[ProgramWorker]:
        """A worker for the `python` function of an agent or a real tool. No lease sees what another has left."""
        host, program = self._host, agent.program
        assert program is not None
        function = program.settings.python
        assert function is not None

        async def start() -> ProgramWorker:
            line = await host.line() if program.uses_proxy else None
            scratch = host.folders.borrow(program, host.env) if program.uses_proxy else None
            command = worker_command(function, {**host.env, **program.settings.env})
            with ExitStack() as held:
                held.callback(host.folders.give_back, program, scratch)
                if line:
                    lookout = held.enter_context(closing(Lookout(line.went_around)))
                    launch = await host.watched(agent, command, line, scratch, lookout)
                else:
                    launch = host.launch(agent, command)
                child = await host.processes.start(launch, agent.limits.reply_bytes)
                return ProgramWorker(function, child, line, scratch, held.pop_all().close)

        async with self._pool.lease(start, self._key(agent)) as worker:
            try:
                yield worker
            finally:
                await worker.forget()

    def importing_anew(self, *agents: Agent) -> AbstractContextManager[None]:
        """Within it, no trial of those agents has the import that an earlier one had."""
        return self._pool.passing_over([self._key(it) for it in agents if it.program and it.program.settings.python])

    async def close(self) -> None:
        await self._pool.close()

    def _key(self, agent: Agent) -> Hashable:
        assert agent.program is not None
        return self._host.folders.of(agent.program), repr((agent.program.settings, agent.model, agent.limits))
