"""Calls users' check functions and conditions in an isolated worker, which is given little time."""

import asyncio
import atexit
import threading
from collections import Counter
from collections.abc import Hashable
from functools import cache, partial
from pathlib import Path
from typing import Any

from gate.checks.base import CannotJudge
from gate.text.display import excerpt
from gate.workers.failure import ProgramError
from gate.workers.pool import IsolatedWorker, Pool
from gate.workers.process import Processes

_SECONDS = 10.0
_PYTHON_CALL = Path(__file__).with_name("python_call.py")
_MOST_HANGS = 3  # Or a function that never returns would cost its time limit in each of thousands of trials.


class CheckWorker:
    """Its methods block, and any thread may call them."""

    def __init__(self, seconds: float = _SECONDS, file: Path = _PYTHON_CALL) -> None:
        """The worker calls the function `judge` in `file`."""
        self._file = file
        self._seconds = seconds
        self._hangs: Counter[Hashable] = Counter()
        self._processes = Processes()
        self._pool = Pool[IsolatedWorker]()
        self._turn = asyncio.Lock()
        self._loop = _background_loop()

    def call(self, code: bytes, name: str, trial: dict[str, Any], args: dict[str, Any]) -> str | None:
        """Why the trial fails, or None if it passes. Raises `CannotJudge`."""
        match self.ask((code, name), name, code.hex(), name, trial, args):
            case ["judged", str() | None as fault]:
                return fault
            case ["unjudged", str(reason)]:
                raise CannotJudge(excerpt(reason, 300))
        raise CannotJudge(f"{name} ended the process that it ran in")

    def ask(self, key: Hashable, name: str, *arguments: object) -> Any:
        """The worker's reply. `key` stands for the code, whose hangs are counted. Raises `CannotJudge`."""
        try:
            return asyncio.run_coroutine_threadsafe(self._call(key, arguments), self._loop).result()
        except TimeoutError:
            raise CannotJudge(f"{name} took over {self._seconds:g} s") from None
        except ProgramError:
            raise CannotJudge(f"{name} ended the process that it ran in") from None

    def close(self) -> None:
        """Also ends a call that is under way."""
        for each in (self._pool, self._processes):
            asyncio.run_coroutine_threadsafe(each.close(), self._loop).result()

    async def _call(self, key: Hashable, arguments: tuple[object, ...]) -> Any:
        start = partial(IsolatedWorker.start, self._processes, self._file, "judge")
        async with self._turn:
            if self._hangs[key] >= _MOST_HANGS:
                raise TimeoutError
            try:
                async with self._pool.lease(start) as worker, asyncio.timeout(self._seconds):
                    return await worker.call(*arguments)
            except TimeoutError:
                self._hangs[key] += 1
                raise


@cache
def shared_host() -> CheckWorker:
    host = CheckWorker()
    atexit.register(host.close)
    return host


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """Checks are not coroutines, and block the loop that they are called in. So their workers need another."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
