"""Calls users' check functions in one long-lived child process, which is given no secret and little time."""

import atexit
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from gate.checks.base import CannotJudge
from gate.text.phrases import excerpt

_SECONDS = 10.0
_MOST_HANGS = 3  # Or a function that never returns would cost its time limit in each of thousands of trials.
_INHERITED = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ")
_REPLY_BYTES = 2**16


class CheckWorker:
    def __init__(self, seconds: float = _SECONDS) -> None:
        self._seconds = seconds
        self._hangs: Counter[tuple[bytes, str]] = Counter()
        self._child: subprocess.Popen[bytes] | None = None
        self._held = ExitStack()
        self._turn = threading.Lock()

    def call(self, code: bytes, name: str, trial: dict[str, Any], args: dict[str, Any]) -> str | None:
        """Why the trial fails, or None if it passes. Raises `CannotJudge`."""
        request = json.dumps({"code": code.hex(), "name": name, "trial": trial, "args": args})
        with self._turn:
            line = None if self._hangs[code, name] >= _MOST_HANGS else self._exchange(request.encode())
            if line is None:
                self._hangs[code, name] += 1
                raise CannotJudge(f"{name} took over {self._seconds:g} s")
        match _parsed(line):
            case {"fault": str() | None as fault}:
                return fault
            case {"doubt": str(doubt)}:
                raise CannotJudge(excerpt(doubt, 300))
        self.close()
        raise CannotJudge(f"{name} ended the process that it ran in")

    def close(self) -> None:
        if self._child:
            _kill(self._child)
        self._child = None
        with suppress(BrokenPipeError):
            self._held.close()

    def _exchange(self, request: bytes) -> bytes | None:
        """The reply; None when the time ran out."""
        child = self._child = self._child or self._start()
        assert child.stdin is not None
        assert child.stdout is not None
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            _kill(child)

        timer = threading.Timer(self._seconds, give_up)
        timer.start()
        try:
            child.stdin.write(request + b"\n")
            child.stdin.flush()
            line = child.stdout.readline(_REPLY_BYTES)
        except OSError:
            line = b""
        finally:
            timer.cancel()
            timer.join()
        if is_late.is_set():
            self.close()
            return None
        return line

    def _start(self) -> "subprocess.Popen[bytes]":
        # The checkout holds one side of a change, so it is neither the working folder nor on the import path.
        folder = self._held.enter_context(tempfile.TemporaryDirectory(prefix="gate-", ignore_cleanup_errors=True))
        libraries = [path for path in sys.path if Path(path).is_absolute() and Path(path) != Path.cwd()]
        worker = Path(__file__).with_name("python_worker.py")
        child = subprocess.Popen(
            [sys.executable, "-I", worker, str(2 * self._seconds), *libraries],
            cwd=folder,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self._held.enter_context(child)


@cache
def shared_host() -> CheckWorker:
    host = CheckWorker()
    atexit.register(host.close)
    return host


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None


def _kill(child: "subprocess.Popen[bytes]") -> None:
    """With whatever it started."""
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(child.pid, signal.SIGKILL)
        else:
            child.kill()
