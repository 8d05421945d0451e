"""`python`: a function that takes the user's message, and returns its answer."""

from gate.agents.kinds.host import Host
from gate.agents.kinds.proxied import converse, settings_for
from gate.agents.kinds.workers import Workers
from gate.core.json_values import Json, dump
from gate.core.trace import Ending, Trace
from gate.spec.project import Agent, Case


class FunctionKind:
    def __init__(self, host: Host) -> None:
        self._workers = Workers(host)

    async def trial(self, agent: Agent, case: Case) -> Trace:
        settings_for(agent, case)
        async with self._workers.lease(agent) as worker:
            assert worker.line is not None

            async def ask(message: str | list[Json]) -> str:
                try:
                    return _text(await worker.call(message))
                finally:
                    if not worker.is_sound:
                        await worker.child.stop()

            trace = await converse(agent, case, worker.line, ask, worker.child.explain)
            # A function that failed may have left tasks behind, whose requests would land in the next trial.
            worker.is_sound &= trace.ending is Ending.ANSWERED
            return trace

    async def close(self) -> None:
        await self._workers.close()


def _text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else dump(value)
