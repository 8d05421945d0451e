"""Gets the workspace ready for the user's programs with the input `setup`."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from gate.core.errors import UsageError

_SHELL = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")  # As for a `run:` step.
_MOST_SECONDS = 30 * 60
_DRAIN_SECONDS = 1  # What it started in the background holds the pipe open.


def apart_from_the_gate(env: Mapping[str, str]) -> dict[str, str]:
    """Has `python` and `pip` be the job's own, so that nothing is installed among the gate's dependencies."""
    own = Path(sys.prefix).resolve() if sys.prefix != sys.base_prefix else None
    rest = dict(env)
    folders = rest.get("PATH", os.defpath).split(os.pathsep)
    # A `python` function runs in the active environment, whether or not that is on the PATH.
    if (active := rest.pop("VIRTUAL_ENV", "")) and Path(active).resolve() != own:
        rest["VIRTUAL_ENV"] = active
        folders.insert(0, str(Path(active, "bin")))
    kept = (folder for folder in folders if Path(folder).parent.resolve() != own)
    return rest | {"PATH": os.pathsep.join(dict.fromkeys(kept))}


@contextmanager
def set_up(
    command: str, folder: Path, env: Mapping[str, str], log: Callable[[str], None], seconds: float = _MOST_SECONDS
) -> Iterator[None]:
    """Runs the shell command to its end. What it leaves running, such as a database, lasts for the block.

    Raises `UsageError` unless it succeeds.
    """
    process = _start(command, folder, env)
    relay = threading.Thread(target=_relay, args=(process.stdout, log), daemon=True)
    relay.start()
    try:
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise _failed(f"did not end within {seconds / 60:.0f} minutes") from None
        relay.join(_DRAIN_SECONDS)
        if status:
            raise _failed(f"exited with code {status}" if status > 0 else f"was killed by signal {-status}")
        yield
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        relay.join(_DRAIN_SECONDS)


def _start(command: str, folder: Path, env: Mapping[str, str]) -> "subprocess.Popen[str]":
    try:
        return subprocess.Popen(
            [*_SHELL, command],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise UsageError(f"The input `setup` needs bash, which could not be started: {error.strerror}.") from None


def _relay(output: IO[str], log: Callable[[str], None]) -> None:
    with output:
        for line in output:
            log(line.removesuffix("\n"))


def _failed(how: str) -> UsageError:
    return UsageError(f"The `setup` command {how}, so nothing was tested. Its output is in the job's log.")
