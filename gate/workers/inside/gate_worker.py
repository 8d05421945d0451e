"""Imports the function that its argument names, and calls it for each line of input.

The argument is a user's `module:function`, or a `/path/file.py:function` of the gate's and folders to import from.
A request is `{args, kwargs}`. A reply is a marked line: `{value, connected}`, or `{error}` with the stage that failed.

The line FORK begins a trial. The reply `{fork}` names a copy of this process, which answers until it is killed, and
`{ended}` then gives its status. Where a copy would not be as good as a new process, `fork` is null and none is made.
"""

from __future__ import annotations

import asyncio
import dataclasses
import datetime
import decimal
import enum
import functools
import importlib
import inspect
import json
import os
import runpy
import selectors
import stat
import sys
import traceback
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

MARK = b"gate-reply "  # Python itself, or a wrapper around it, may print before this script starts.
FORK = b"fork\n"


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """From here on, the function and its children read nothing, and print to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def find(target: str, *libraries: str) -> Any:
    del sys.argv[1:]
    module, _, name = target.rpartition(":")
    if libraries:
        sys.path += [path for path in libraries if path not in sys.path]
        return runpy.run_path(module)[name]
    # A package may keep its __init__.py in src itself, whose modules must not hide others.
    folders = [Path.cwd()] + ([] if Path("src/__init__.py").exists() else [Path.cwd() / "src"])
    sys.path[:] = [*map(str, folders), *(entry for entry in sys.path if Path(entry) != Path(__file__).parent)]
    function: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
    if not callable(function):
        raise TypeError(f"{target} is a {type(function).__name__}, not a function")
    return function


def joined(parts: list[Any]) -> Any:
    """A generator of text is an answer that is streamed."""
    return "".join(parts) if parts and all(isinstance(part, str) for part in parts) else parts


async def settled(value: Any) -> Any:
    return joined([part async for part in value]) if inspect.isasyncgen(value) else await value


def plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "tolist"):
        return value.tolist()
    for types, convert in (
        ((datetime.date, datetime.time), lambda: value.isoformat()),
        ((enum.Enum,), lambda: value.value),
        ((decimal.Decimal,), lambda: float(value)),
        ((uuid.UUID, Path), lambda: str(value)),
        ((set, frozenset), lambda: sorted(value, key=repr)),
    ):
        if isinstance(value, types):
            return convert()
    raise TypeError(f"a {type(value).__name__} is neither text nor JSON")


def failure(stage: str, error: BaseException) -> str:
    traceback.print_exc()
    return json.dumps({"stage": stage, "error": f"{type(error).__name__}: {error}"})


def answer(function: Any, request: Any, loop: asyncio.AbstractEventLoop, footprint: Footprint) -> str:
    stage, footprint.has_connected = "call", False
    try:
        value = function(*request["args"], **request["kwargs"])
        if inspect.isawaitable(value) or inspect.isasyncgen(value):
            value = loop.run_until_complete(settled(value))
        elif inspect.isgenerator(value):
            value = joined(list(value))
        stage = "result"
        return json.dumps({"value": value, "connected": footprint.has_connected}, default=plain)
    except Exception as error:
        return failure(stage, error)


def descriptors() -> set[str]:
    """Those through which one copy could affect another. A log that is only added to is not among them."""
    import fcntl

    def is_shared(number: int) -> bool:
        try:
            flags, mode = fcntl.fcntl(number, fcntl.F_GETFL), os.fstat(number).st_mode
        except OSError:  # The listing's own.
            return False
        is_log = flags & os.O_WRONLY and (flags & os.O_APPEND or os.path.sameopenfile(number, 2))
        return not (is_log or stat.S_ISCHR(mode))

    return {name for name in os.listdir("/proc/self/fd") if is_shared(int(name))}  # noqa: PTH208


def has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


class Footprint:
    """What the user's code does outside its own memory, from now on."""

    def __init__(self) -> None:
        # Elsewhere, threads cannot be counted, and macOS's own libraries crash in a copy.
        self._can_look = sys.platform == "linux" and Path("/proc/self/task").exists()
        self._descriptors = descriptors() if self._can_look else set()
        self._temporary: list[Any] = []
        self._proxy = urlsplit(os.environ.get("GATE_REPLAY_URL", "")).port
        self.has_connected = False  # To any server but the gate's proxy.
        sys.addaudithook(self._hear)

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self._temporary.append(args[0])
        elif event == "socket.connect" and isinstance(args[1], tuple) and args[1][1] != self._proxy:
            self.has_connected = True

    def allows_copies(self) -> bool:
        """A copy has no other thread, and shares open files, event loops, helpers and temporary folders."""
        if not self._can_look or has_children() or descriptors() - self._descriptors:
            return False
        if any(map(os.path.exists, self._temporary)) or b" rw-s " in Path("/proc/self/maps").read_bytes():
            return False
        # Threads are counted after a fork, since libraries that can start theirs again, like NumPy's, end them for it.
        pid = os.fork()
        if not pid:
            os._exit(0)
        status_of(pid)
        return len(list(Path("/proc/self/task").iterdir())) == 1


def status_of(pid: int) -> int:
    try:
        _, status = os.waitpid(pid, 0)
    except ChildProcessError:  # The user's code ignores SIGCHLD.
        return 0
    return -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def fork_for_each_trial(requests: BinaryIO, reply: Callable[[str], None]) -> None:
    """Returns only in a copy, which leads a process group of its own. This process never calls the function."""
    while True:
        pid = os.fork()
        if not pid:
            os.setpgid(0, 0)
            reply(json.dumps({"fork": os.getpid()}))
            return
        reply(json.dumps({"ended": status_of(pid)}))
        if FORK not in requests:  # This passes over whatever the copy left unread.
            os._exit(0)


def main() -> None:
    requests, replies = private_pipes()

    def reply(text: str) -> None:
        replies.write(b"\n" + MARK + text.encode() + b"\n")
        replies.flush()

    # One loop for all calls, since a client that a module keeps is tied to the loop that first used it.
    # Copies would share the kernel's side of epoll, and poll has none.
    loop = asyncio.SelectorEventLoop(selectors.PollSelector()) if sys.platform == "linux" else asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    footprint = Footprint()
    try:
        function = find(*sys.argv[1:])
    except Exception as error:
        reply(failure("import", error))
        return
    for line in requests:
        if line == FORK and footprint.allows_copies():
            fork_for_each_trial(requests, reply)
            asyncio.set_event_loop(loop)
        elif line == FORK:
            reply(json.dumps({"fork": None}))
        elif line.strip():
            reply(answer(function, json.loads(line), loop, footprint))


if __name__ == "__main__":
    main()
