"""Long-lived Python processes that each call one function, so that its libraries are imported once."""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Hashable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

from gate.core.json_values import Json, as_object, dump, load
from gate.core.trace import Ending
from gate.workers.failure import FunctionError, NoAnswerError, ProgramError
from gate.workers.inside.gate_worker import FORK, MARK
from gate.workers.process import SCRIPTS, Child, Launch, Processes

W = TypeVar("W", bound="Worker")

_SCRIPT = str(SCRIPTS / "gate_worker.py")
_SPARE_WORKERS = 8  # Kept idle, beyond the most that were ever busy at once.
_DEATH_SECONDS = 10
_ISOLATED_VARIABLES = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ")
_ISOLATED_REPLY_BYTES = 2**16


@dataclass
class Worker:
    function: str
    child: Child
    is_sound: bool = field(default=True, init=False)  # False during a call, so one that is cut short leaves it so.
    has_connected: bool = field(default=False, init=False)  # In its last call, to any server but the proxy.

    async def call(self, /, *args: object, **kwargs: object) -> Any:
        """The function's value, as JSON. The caller sets the timeout. Raises `ProgramError`."""
        self.is_sound = False
        self.child.forget_errors()
        reply = await self._ask(dump({"args": args, "kwargs": kwargs}).encode() + b"\n")
        error = reply.get("error", "it nests too deeply")
        self.is_sound, self.has_connected = True, bool(reply.get("connected"))
        if reply.get("stage") == "call":
            raise FunctionError(self.child.explain(f"{self.function} raised {error}."), error)
        if "value" not in reply:
            raise NoAnswerError(f"What {self.function} returned cannot be read: {error}. Return text or plain data.")
        return reply["value"]

    async def stop(self) -> None:
        await self.child.stop()

    async def _ask(self, line: bytes) -> Json:
        self.child.send(line)
        reply = await self._reply()
        if reply.get("stage") == "import":
            await self.stop()
            remedy = "Check the name, and that its dependencies are installed for the `python` on the PATH."
            problem = f"{self.function} could not be imported: {reply['error']}. {remedy}"
            raise ProgramError(self.child.explain(problem), Ending.FATAL)
        if "ended" in reply:
            raise self.child.ended(reply["ended"])
        return reply

    async def _reply(self) -> Json:
        while not (line := await self.child.line()).startswith(MARK):
            continue
        return as_object(load(line.removeprefix(MARK).decode("utf-8", "replace")))


@dataclass
class ForgetfulWorker(Worker):
    """Its calls share a process until `forget`, and the next ones find the module as its import left it."""

    _has_begun: bool = field(default=False, init=False)
    _is_forked: bool = field(default=False, init=False)
    _fork_has_ended: bool = field(default=False, init=False)

    async def call(self, /, *args: object, **kwargs: object) -> Any:
        if not self._has_begun:
            self._has_begun, self._is_forked, self._fork_has_ended, self.is_sound = True, False, False, False
            if fork := (await self._ask(b"\n" + FORK)).get("fork"):
                self.child.adopt_fork(fork)
                self._is_forked = True
                self._on_fork()
        return await super().call(*args, **kwargs)

    def _on_fork(self) -> None:
        """The module has been imported, and the trial's first call is yet to be made."""

    async def forget(self) -> None:
        """Ends all that the calls left running. A worker that could not fork is of no more use."""
        if not self._has_begun:
            return
        self._has_begun = self.is_sound = False
        if self._is_forked:
            self.child.end_fork()
            with suppress(ProgramError, TimeoutError):
                async with asyncio.timeout(_DEATH_SECONDS):
                    while not self._fork_has_ended:
                        await self._reply()
                self.is_sound = True
        if not self.is_sound:
            await self.stop()

    async def _reply(self) -> Json:
        reply = await super()._reply()
        self._fork_has_ended |= "ended" in reply
        return reply


class Pool(Generic[W]):
    """Workers are started as needed. One that has crashed, or whose call was cut short, is not used again."""

    def __init__(self) -> None:
        self._idle: list[tuple[Hashable, W]] = []
        self._busy = 0
        self._most_busy = 0

    @asynccontextmanager
    async def lease(self, start: Callable[[], Awaitable[W]], key: Hashable = None) -> AsyncIterator[W]:
        """A worker that nobody else uses meanwhile: an idle one that was started for this `key`, or else a new one."""
        worker = self._take(key) or await start()
        self._busy += 1
        self._most_busy = max(self._most_busy, self._busy)
        try:
            yield worker
        finally:
            self._busy -= 1
            if not worker.is_sound:
                await worker.stop()
            else:
                self._idle.append((key, worker))
                if len(self._idle) > self._most_busy + _SPARE_WORKERS:
                    _, oldest = self._idle.pop(0)
                    await oldest.stop()

    @contextmanager
    def passing_over(self, keys: Collection[Hashable]) -> Iterator[None]:
        """Within it, the workers that are now idle for those keys are not leased."""
        aside = [each for each in self._idle if each[0] in keys]
        self._idle = [each for each in self._idle if each[0] not in keys]
        try:
            yield
        finally:
            self._idle[:0] = aside

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(worker.stop() for _, worker in idle))

    def _take(self, key: Hashable) -> W | None:
        for its_key, worker in reversed(self._idle):
            if its_key == key and worker.child.status is None:
                self._idle.remove((key, worker))
                return worker
        return None


def worker_command(function: str, env: Mapping[str, str]) -> tuple[str, ...]:
    """For a `module:function`, in the user's own Python, since the gate may be installed apart from its libraries."""
    active = [f"{env['VIRTUAL_ENV']}/bin"] if env.get("VIRTUAL_ENV") else []
    folders = filter(os.path.isabs, (*active, *env.get("PATH", "").split(os.pathsep)))
    found = (shutil.which(name, path=folder) for folder in folders for name in ("python", "python3"))
    return next(filter(None, found), sys.executable), "-u", _SCRIPT, function


@dataclass
class IsolatedWorker(Worker):
    """Runs in the gate's own Python, in an empty folder, and is given no secret."""

    folder: TemporaryDirectory[str]

    @classmethod
    async def start(cls, processes: Processes, file: Path, function: str) -> "IsolatedWorker":
        """For a function in one of the gate's files, which in turn calls the user's code."""
        # The checkout holds one side of a change, so it is neither the working folder nor on the import path.
        folder = TemporaryDirectory(prefix="gate-", ignore_cleanup_errors=True)
        libraries = [path for path in sys.path if Path(path).is_absolute() and Path(path) != Path.cwd()]
        command = (sys.executable, "-I", _SCRIPT, f"{file}:{function}", *libraries)
        env = {name: os.environ[name] for name in _ISOLATED_VARIABLES if name in os.environ}
        child = await processes.start(Launch(command, Path(folder.name), env), _ISOLATED_REPLY_BYTES)
        return cls(function, child, folder)

    async def stop(self) -> None:
        with self.folder:
            await super().stop()
