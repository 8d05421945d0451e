"""The workers for `python` agents and tools, each on its own side of the change."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gate.agents.kinds.host import Host
from gate.spec.project import Agent
from gate.workers.pool import Pool, Worker, worker_command

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress


@dataclass
class ProgramWorker(Worker):
    line: "ProgramAddress | None"  # Its way to the model.


class Workers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._pool = Pool[ProgramWorker]()

    def lease(self, agent: Agent) -> AbstractAsyncContextManager[ProgramWorker]:
        """A worker for the `python` function of an agent or a real tool, which nobody else uses meanwhile."""
        host, program = self._host, agent.program
        assert program is not None
        function = program.settings.python
        assert function is not None

        async def start() -> ProgramWorker:
            line = await host.line() if program.uses_proxy else None
            launch = host.launch(agent, worker_command(function, {**host.env, **program.settings.env}), line)
            return ProgramWorker(function, await host.processes.start(launch, agent.limits.reply_bytes), line)

        return self._pool.lease(start, (host.folders.of(program), repr((program.settings, agent.model, agent.limits))))

    async def close(self) -> None:
        await self._pool.close()
