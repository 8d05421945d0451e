"""`command`: a program that reads the user's message on standard input, and prints its answer."""

from gate.agents.kinds.host import Host
from gate.agents.kinds.process import Child
from gate.agents.kinds.proxied import converse, settings_for
from gate.core.json_values import Json, dump
from gate.core.trace import Trace
from gate.spec.project import Agent, Case


class CommandKind:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def trial(self, agent: Agent, case: Case) -> Trace:
        command = settings_for(agent, case).command
        assert command is not None
        line = await self._host.line()
        launch = self._host.launch(agent, command, line)
        child: Child | None = None

        async def ask(message: str | list[Json]) -> str:
            nonlocal child
            child = await self._host.processes.start(launch, agent.limits.reply_bytes)
            try:
                child.send((message if isinstance(message, str) else dump(message)).encode(), is_last=True)
                return (await child.output()).decode("utf-8-sig", "replace").replace("\r\n", "\n")
            finally:
                await child.stop()

        return await converse(agent, case, line, ask, lambda problem: child.explain(problem) if child else problem)

    async def close(self) -> None:
        """No process outlasts its turn."""
