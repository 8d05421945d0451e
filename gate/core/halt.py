"""Stops a run's trials early, for a signal or any other reason, and leaves the run able to write down what it has."""

import signal
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass
class Heard:
    number: int | None = None  # Of the last signal.

    def __call__(self, number: int, _: object = None) -> None:
        self.number = number


@contextmanager
def signals_held() -> Iterator[Heard]:
    """Goes around `execute` and the writing of its run. One that comes early waits for `execute`."""
    with _handling(heard := Heard()):
        yield heard


@contextmanager
def _handling(handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


class Halt:
    def __init__(self) -> None:
        self.reason: str | None = None  # A clause, for the headline.
        self._wake: Callable[[], object] | None = None
        self._has_work_to_lose = False
        self._loop: Callable[[], asyncio.Runner] | None = None

    def call(self, reason: str) -> None:
        """The first reason stands."""
        if self.reason is None:
            self.reason = reason
            if self._wake:
                self._wake()

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        """Until there is work to lose, SIGTERM raises `KeyboardInterrupt` as Ctrl-C does, so that cleanups run."""
        heard = next((each for each in map(signal.getsignal, _SIGNALS) if isinstance(each, Heard)), Heard())
        with _handling(partial(self._signalled, heard)):
            if heard.number:
                self._signalled(heard, heard.number)
            yield

    def _signalled(self, heard: Heard, number: int, _: object = None) -> None:
        heard(number)
        is_first = self.reason is None
        self.call(f"the run was stopped by {signal.Signals(number).name}")
        if is_first and not self._has_work_to_lose:
            raise KeyboardInterrupt

    @contextmanager
    def one_loop(self) -> Iterator[None]:
        """Within it, what one `run` has opened still works in the next. Nothing is imported until the first."""
        with ExitStack() as stack:

            @cache
            def loop() -> "asyncio.Runner":
                import asyncio

                return stack.enter_context(asyncio.Runner())

            self._loop = loop
            stack.callback(setattr, self, "_loop", None)
            yield

    def run(self, main: Coroutine[Any, Any, T]) -> T:
        """As `asyncio.run`. From here on a signal raises nothing, and ends only what `together` is waiting for."""
        import asyncio

        self._has_work_to_lose = True
        return self._loop().run(main) if self._loop else asyncio.run(main)

    async def together(self, works: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """The results of those that end before the halt. The rest are cancelled once, and have cleaned up by then."""
        import asyncio

        tasks = [asyncio.create_task(work) for work in works]
        if not tasks:
            return []
        loop, halted = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(halted.set)
        waits = (
            asyncio.create_task(asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)),
            asyncio.create_task(halted.wait()),
        )
        try:
            if self.reason is None:
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._wake = None
            for task in (*tasks, *waits):
                task.cancel()
            await asyncio.gather(*tasks, *waits, return_exceptions=True)
        return [task.result() for task in tasks if not task.cancelled()]
