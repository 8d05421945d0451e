"""Long-lived Python processes that call the user's functions, so that a framework is imported once."""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gate.agents.kinds.failure import ProgramError
from gate.agents.kinds.host import Host
from gate.agents.kinds.inside.gate_worker import MARK
from gate.agents.kinds.process import SCRIPTS, Child
from gate.core.json_values import as_object, dump, load
from gate.core.trace import Ending
from gate.spec.project import Agent

if TYPE_CHECKING:
    from gate.agents.proxy.server import ProgramAddress

_SPARE_WORKERS = 8  # Kept idle, beyond the most that were ever busy at once.


class FunctionError(ProgramError):
    """The function raised an exception, which `summary` gives in a line. Its worker is still usable."""

    def __init__(self, message: str, summary: str) -> None:
        super().__init__(message)
        self.summary = summary


@dataclass
class Worker:
    key: tuple[Path, str]
    function: str
    child: Child
    line: "ProgramAddress | None"
    is_sound: bool = True  # False during a call, so that one which is cut short leaves it so.

    async def call(self, /, *args: object, **kwargs: object) -> Any:
        """The function's value, as JSON. The caller sets the timeout. Raises `ProgramError`."""
        self.is_sound = False
        self.child.forget_errors()
        self.child.send(dump({"args": args, "kwargs": kwargs}).encode() + b"\n")
        while not (line := await self.child.line()).startswith(MARK):
            continue
        reply = as_object(load(line.removeprefix(MARK).decode("utf-8", "replace")))
        stage, error = reply.get("stage"), reply.get("error", "it nests too deeply")
        if stage == "import":
            await self.child.stop()
            remedy = "Check the name, and that its dependencies are installed for the `python` on the PATH."
            problem = f"{self.function} could not be imported: {error}. {remedy}"
            raise ProgramError(self.child.explain(problem), Ending.FATAL)
        self.is_sound = True
        if stage == "call":
            raise FunctionError(self.child.explain(f"{self.function} raised {error}."), error)
        if "value" not in reply:
            raise ProgramError(f"What {self.function} returned cannot be read: {error}. Return text or plain data.")
        return reply["value"]


class Workers:
    """Started as needed. One that has crashed, or whose call was cut short, is not used again."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._idle: list[Worker] = []
        self._busy = 0
        self._most_busy = 0

    @asynccontextmanager
    async def lease(self, agent: Agent) -> AsyncIterator[Worker]:
        """A worker for the `python` function of an agent or a real tool, which nobody else uses meanwhile."""
        worker = await self._take(agent)
        self._busy += 1
        self._most_busy = max(self._most_busy, self._busy)
        try:
            yield worker
        finally:
            self._busy -= 1
            if not worker.is_sound:
                await worker.child.stop()
            else:
                self._idle.append(worker)
                if len(self._idle) > self._most_busy + _SPARE_WORKERS:
                    await self._idle.pop(0).child.stop()

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(worker.child.stop() for worker in idle))

    async def _take(self, agent: Agent) -> Worker:
        program = agent.program
        assert program is not None
        function = program.settings.python
        assert function is not None
        key = self._host.folders.of(program), repr((program.settings, agent.model, agent.limits))
        for worker in reversed(self._idle):
            if worker.key == key and worker.child.status is None:
                self._idle.remove(worker)
                return worker
        line = await self._host.line() if program.uses_proxy else None
        python = _python({**self._host.env, **program.settings.env})
        launch = self._host.launch(agent, (python, "-u", str(SCRIPTS / "gate_worker.py"), function), line)
        return Worker(key, function, await self._host.processes.start(launch, agent.limits.reply_bytes), line)


def _python(env: Mapping[str, str]) -> str:
    """The user's own, since the gate may be installed apart from their dependencies."""
    active = [f"{env['VIRTUAL_ENV']}/bin"] if env.get("VIRTUAL_ENV") else []
    folders = filter(os.path.isabs, (*active, *env.get("PATH", "").split(os.pathsep)))
    found = (shutil.which(name, path=folder) for folder in folders for name in ("python", "python3"))
    return next(filter(None, found), sys.executable)
