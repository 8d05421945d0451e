"""Shows trials being run: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Told the trials finished and the trials asked for so far.
Progress = Callable[[int, int], None]

_SECONDS_BETWEEN_LINES = 15


def quiet(finished: int, asked: int) -> None:
    """Shows nothing."""


@contextmanager
def shown_progress(unit: str = "trials") -> Iterator[Progress]:
    if not sys.stderr.isatty():
        lines = _Lines(unit)
        yield lines
        lines.flush()
        return
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", leave=False, delay=0.5) as bar:

        def show(finished: int, asked: int) -> None:
            bar.total = asked
            bar.update(finished - bar.n)

        yield show


class _Lines:
    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._due = 0.0
        self._unsaid = ""

    def __call__(self, finished: int, asked: int) -> None:
        self._unsaid = f"{finished} of {asked} {self._unit} done"
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            self.flush()

    def flush(self) -> None:
        if self._unsaid:
            print(self._unsaid, file=sys.stderr, flush=True)
        self._unsaid = ""
