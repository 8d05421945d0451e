"""What is too large to copy for each trial is linked. This chooses it, and sees whether a trial wrote there."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gate.core.patterns import lazy_re

LONG_AGO = 1  # The time of change of an ignored file's copy, in seconds.

_LOG = r"logs?|nohup\.out|.*\.log([.-][\d_T-]+)?(\.gz)?"
# What changes here is a toolchain's or a log, and no memory of the agent's.
_NO_STATE = lazy_re(
    r"(?i).*cache.*|node_modules|site-packages|\.venv|\.git|\.gradle|[._]?build|dist|target|obj|\.next|gate-out"
    rf"|Library|{_LOG}|.*(\.lock|\.pid|\.pyc|-shm)"
)
# These may quote the change's text, and no program runs them.
_NO_BUILD = lazy_re(rf"(?i){_LOG}|\.(mypy|pytest|ruff)_cache|htmlcov")
_MOST_SEARCHED = 200_000


def heaviest(files: Iterable[Path], most_bytes: int) -> set[Path]:
    """Those to link, so that the rest fit. A database is there to be written, so it is always copied."""
    linked, total = set(), 0
    for size, file in sorted((size_of(file), file) for file in files):
        total += size
        if total > most_bytes and not _is_database(file):
            linked.add(file)
    return linked


def size_of(path: Path) -> int:
    try:
        return path.lstat().st_size
    except OSError:
        return 0


def shallowest(source: Path, most: int) -> tuple[list[Path], list[Path]]:
    """The folders that can be opened, from the top down, with at most so many entries in all; and the other entries."""
    opened, others, queue = [], [], [source]
    for path in queue:
        entries = None
        if not path.is_symlink():
            with suppress(OSError), os.scandir(path) as found:
                entries = [Path(it) for it in islice(found, max(0, most - len(queue) + 1))]
        if entries is None or len(queue) + len(entries) > most:
            others.append(path)
        else:
            opened.append(path)
            queue += sorted(entries)
    return opened, others


def copy_unread(source: Path | str, copy: Path | str) -> None:
    shutil.copy2(source, copy)
    mark_unread(copy)


def mark_unread(path: Path | str) -> None:
    """The file system then notes when the file is read, or the link is followed."""
    os.utime(path, ns=(0, os.lstat(path).st_mtime_ns), follow_symlinks=False)


def was_read(path: Path | str) -> bool:
    try:
        return os.lstat(path).st_atime_ns > 0
    except OSError:
        return False


def notes_reading(folder: Path) -> bool:
    """Some file systems do not. It tries in that empty folder."""
    file, link = folder / "file", folder / "link"
    file.write_text("x")
    link.symlink_to(file)
    mark_unread(file)
    mark_unread(link)
    link.read_bytes()
    return was_read(file) and was_read(link)


def holds_no_state(name: str) -> bool:
    return bool(_NO_STATE.fullmatch(name))


def is_no_build(path: Path) -> bool:
    return any(map(_NO_BUILD.fullmatch, path.parts))


def written_since(target: Path, nanoseconds: int) -> Path | None:
    """A file at or under `target` that has been written after that time."""
    for path in islice(_files_at(target), _MOST_SEARCHED):
        with suppress(OSError):
            status = path.stat()
            is_only_opened = path.name.endswith("-wal") and not status.st_size
            if min(status.st_mtime_ns, status.st_ctime_ns) > nanoseconds and path.is_file() and not is_only_opened:
                return path
    return None


def _files_at(target: Path) -> Iterator[Path]:
    if not target.is_dir():
        yield target
    for folder, folders, names in os.walk(target):
        folders[:] = [name for name in folders if not holds_no_state(name)]
        yield from (Path(folder, name) for name in names if not holds_no_state(name))


def _is_database(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        return file.name.endswith("-wal") or opened.read(15) == b"SQLite format 3"
    return False
