"""Child processes, each in a group of its own, with bounded output. None outlives the gate."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from gate.core.trace import Ending
from gate.workers.failure import NoAnswerError, ProgramError

SCRIPTS = Path(__file__).with_name("inside")
LAST_WORDS = " Its standard error ends:\n"

_STDIN, _STDOUT = 0, 1
_TAIL_BYTES = 1500
_DRAIN_SECONDS = 1  # A process that has left the group may hold the pipes open.
_DEATH_SECONDS = 10


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    folder: Path
    env: Mapping[str, str] = field(repr=False)


class Child(asyncio.SubprocessProtocol):
    """Its waits have no timeout: the caller sets one, and calls `stop` whatever happens."""

    def __init__(self, limit: int, owner: "Processes") -> None:
        self._limit = limit
        self._owner = owner
        self._output = bytearray()
        self._errors = b""
        self._changed = asyncio.Event()
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._transport.get_returncode()

    def send(self, data: bytes, *, is_last: bool = False) -> None:
        stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(_STDIN))
        if not stdin.is_closing():
            stdin.write(data)
            if is_last:
                stdin.close()

    async def output(self) -> bytes:
        """All that it printed, once it has ended well. Raises `ProgramError` otherwise."""
        await self._until(lambda: False)
        if self.status:
            raise self.ended(self.status)
        return bytes(self._output)

    async def line(self) -> bytes:
        """The next line that it prints. Raises `ProgramError` if it ends first."""
        await self._until(lambda: b"\n" in self._output)
        line, found, self._output = self._output.partition(b"\n")
        if not found:
            raise self.ended(self.status or 0)
        return bytes(line)

    def explain(self, problem: str) -> str:
        """The problem, with the end of what it wrote to standard error."""
        tail = self._errors.decode("utf-8", "replace").strip()
        return f"{problem}{LAST_WORDS}{tail}" if tail else problem

    def forget_errors(self) -> None:
        self._errors = b""

    def ended(self, status: int) -> ProgramError:
        how = f"was killed by signal {-status}" if status < 0 else f"exited with code {status}"
        return NoAnswerError(self.explain(f"The program {how}."))

    def adopt_fork(self, group: int) -> None:
        """A group that it has started, and that ends with it at the latest."""
        self._owner.adopt_fork(self, group)

    def end_fork(self) -> None:
        self._owner.end_fork(self)

    async def stop(self) -> None:
        self._owner.end(self, self._transport.get_pid())
        try:
            await _briefly(self._exited, _DEATH_SECONDS)
            await _briefly(self._drained, _DRAIN_SECONDS)
        finally:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._owner.adopt(self, self._transport.get_pid())

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if fd != _STDOUT:
            self._errors = _tail(self._errors + data)
        elif len(self._output) <= self._limit:
            self._output += data
            self._changed.set()

    def process_exited(self) -> None:
        self._owner.end(self, self._transport.get_pid())
        self._exited.set()
        self._changed.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()

    async def _until(self, is_ready: Callable[[], bool]) -> None:
        while not (is_ready() or self._exited.is_set() or len(self._output) > self._limit):
            self._changed.clear()
            await self._changed.wait()
        if self._exited.is_set():
            await self.stop()
        if len(self._output) > self._limit:
            problem = f"The program's output is over {self._limit:,} bytes."
            raise NoAnswerError(f"{problem} Raise `limits.reply_bytes` if that is expected.")


class Processes:
    """A reaper process knows each group, and ends them if the gate is killed: no signal handler could promise that."""

    def __init__(self) -> None:
        self._running: set[Child] = set()
        self._forks: dict[Child, int] = {}
        self._reaper: subprocess.Popen[bytes] | None = None

    async def start(self, launch: Launch, limit: int) -> Child:
        """`limit` bounds the bytes of output that wait to be read. Raises `ProgramError`."""
        self._reaper = self._reaper or _start_reaper()
        child = Child(limit, self)
        starting = asyncio.create_task(_spawn(child, launch))
        try:
            await asyncio.shield(starting)
        except asyncio.CancelledError:
            # Left to itself, asyncio would end only the first process of the group.
            with suppress(ProgramError):
                await starting
                await child.stop()
            raise
        return child

    def adopt(self, child: Child, group: int) -> None:
        self._running.add(child)
        self._tell(group)

    def end(self, child: Child, group: int) -> None:
        # Only once, as the id may later be another group's.
        if child in self._running:
            self._running.remove(child)
            self._kill(group)
        self.end_fork(child)

    def adopt_fork(self, child: Child, group: int) -> None:
        self._forks[child] = group
        self._tell(group)

    def end_fork(self, child: Child) -> None:
        if group := self._forks.pop(child, None):
            self._kill(group)

    async def close(self) -> None:
        try:
            await asyncio.gather(*(child.stop() for child in self._running))
        finally:
            reaper, self._reaper = self._reaper, None
            if reaper:
                reaper.communicate()

    def _kill(self, group: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(group, signal.SIGKILL)
            else:  # Windows, where Python checks still run.
                os.kill(group, signal.SIGTERM)
        self._tell(-group)

    def _tell(self, number: int) -> None:
        if self._reaper and self._reaper.stdin:
            with suppress(BrokenPipeError):
                self._reaper.stdin.write(b"%d\n" % number)


def _start_reaper() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-I", "-S", str(SCRIPTS / "gate_reaper.py")]
    libraries = {name: value for name, value in os.environ.items() if name.endswith("_LIBRARY_PATH")}
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=libraries, start_new_session=True)


async def _spawn(child: Child, launch: Launch) -> None:
    env = {**launch.env, "PWD": str(launch.folder)}
    try:
        await asyncio.get_running_loop().subprocess_exec(
            lambda: child, *launch.command, cwd=launch.folder, env=env, start_new_session=True
        )
    except (OSError, ValueError) as error:
        problem = f"`{launch.command[0]}` could not be started: {getattr(error, 'strerror', None) or error}."
        if isinstance(error, BlockingIOError):
            raise ProgramError(f"{problem} Lower `concurrency`.") from None
        remedy = (
            "Check that it is installed where the gate runs, and is executable. A path starts at gate.yml's folder."
        )
        raise ProgramError(f"{problem} {remedy}", Ending.FATAL) from None


def _tail(data: bytes) -> bytes:
    """Cut between words, as half a secret would not be recognised and redacted."""
    return data if len(data) <= _TAIL_BYTES else b"... " + b"".join(data[-_TAIL_BYTES:].split(maxsplit=1)[1:])


async def _briefly(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
