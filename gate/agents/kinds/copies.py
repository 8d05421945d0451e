"""Writes a snapshot to disk, with what it needs from the checkout in order to run."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from gate.core.git import Repository
from gate.core.snapshot import Snapshot

_LEFT_OUT = ("__pycache__", "*.pyc", "gate-out", ".git")
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF")
_MOST_COPIED_BYTES = 50_000_000
_BYTES_FOR_EACH_FILE = 10_000  # So that very many small files count as large.


def write(files: Snapshot, top: Path, root: Path | None) -> None:
    """A snapshot knows neither modes nor links, so the checkout at `root` says which files have them."""
    links = {}
    paths = files.paths()
    for path in paths:
        if Path(path).is_absolute() or {"..", ".git"}.intersection(Path(path).parts):
            continue
        content, target = _read(files, path), root and _link_target(root / path, top, root)
        inner = target.relative_to(top).as_posix() if target and target.is_relative_to(top) else None
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        if target and (content is None or (inner and inner in paths and _read(files, inner) == content)):
            links[top / path] = target
        elif content is not None:
            (top / path).write_bytes(content)
            if content.startswith(_EXECUTABLE_STARTS) or (root and os.access(root / path, os.X_OK)):
                (top / path).chmod(0o755)
    # Last, so that nothing is written through one.
    for link, target in links.items():
        link.symlink_to(target)


def ignored_in(root: Path) -> list[str]:
    listing = Repository(root).output("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return sorted(filter(None, (listing or "").split("\0")))


def add_ignored(paths: Iterable[str], top: Path, root: Path) -> None:
    for path in paths:
        parent = (top / path).parent
        is_file_here = any(each.is_file() for each in (top / path).parents)
        if not is_file_here and parent.resolve() == parent:
            parent.mkdir(parents=True, exist_ok=True)
            _add(Path(path), top, root)


def is_dependency(path: Path, root: Path) -> bool:
    """Whether it is in node_modules or a Python environment."""
    marks = (root / each / mark for each in (path, *path.parents[:-1]) for mark in ("pyvenv.cfg", "conda-meta"))
    return "node_modules" in path.parts or any(mark.exists() for mark in marks)


def _add(path: Path, top: Path, root: Path) -> None:
    """What is small is copied: through a link, a build would write to the checkout, and Node would read from it."""
    source, copy = root / path, top / path
    if any(map(path.match, _LEFT_OUT)) or copy.is_symlink() or copy.is_file() or top.is_relative_to(source):
        return
    if target := _link_target(source, top, root):
        if not copy.exists():
            copy.symlink_to(target)
    elif source.is_dir() and os.access(source, os.R_OK | os.X_OK) and (copy.exists() or _is_opened(path, root)):
        copy.mkdir(exist_ok=True)
        for entry in source.iterdir():
            _add(path / entry.name, top, root)
    elif source.is_file() and os.access(source, os.R_OK) and _is_small(source) and not copy.exists():
        # Dated long ago, so that a build tool does not take it for up to date.
        shutil.copy(source, copy)
        os.utime(copy, (0, 0))
    elif not copy.exists():
        copy.symlink_to(source)


def _is_opened(path: Path, root: Path) -> bool:
    """In node_modules, a workspace's packages are links back into the checkout."""
    if path.name == "node_modules" or (path.parent.name == "node_modules" and path.name.startswith(("@", ".bin"))):
        return True
    return not is_dependency(path, root) and _is_small(root / path)


def _is_small(source: Path) -> bool:
    size = source.stat().st_size
    for folder, _, names in os.walk(source):
        size += sum(Path(folder, name).lstat().st_size + _BYTES_FOR_EACH_FILE for name in names)
        if size > _MOST_COPIED_BYTES:
            break
    return size <= _MOST_COPIED_BYTES


def _link_target(source: Path, top: Path, root: Path) -> Path | None:
    """Where a link of the checkout leads in the copy. None for what is no link."""
    real = Path(os.path.realpath(source))
    if real == source:
        return None
    return top / real.relative_to(root) if real.is_relative_to(root) else real


def _read(files: Snapshot, path: str) -> bytes | None:
    try:
        return files.read(path)
    except (FileNotFoundError, PermissionError):  # A link to nothing, or to the outside.
        return None
