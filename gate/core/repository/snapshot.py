"""A repository's files at one moment. The PR, its base and the PR with a hunk put back are all snapshots."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from wcmatch import glob
from wcmatch._wcparse import PATTERN_LIMIT, expand

from gate.core.errors import UsageError, quoted
from gate.core.patterns import lazy_re

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_ID = lazy_re(r"\noid sha256:([0-9a-f]{64})\b")
_LONGEST_POINTER = 1024
_GLOB_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE


class Unreadable(UsageError, OSError):
    """The repository has it, and this checkout cannot get it. `id` is git's name for its content."""

    def __init__(self, message: str, id: str = "") -> None:
        super().__init__(message)
        self.id = id


class Snapshot(Protocol):
    """Paths are normalised, use `/`, and are relative to the repository's root."""

    def paths(self) -> Collection[str]: ...

    def read(self, path: str) -> bytes:
        """Raises `FileNotFoundError`, `Unreadable`, or `PermissionError` for what leads out of the repository.

        For a link, the first and the last have the path that it leads to as their argument.
        """
        ...


class Gapped(ABC):
    """A snapshot from git, of which a checkout may hold only a part."""

    @abstractmethod
    def unread_submodules(self) -> Mapping[str, str]:
        """The commit of each submodule whose files are not among the paths, by its folder."""

    @abstractmethod
    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        """The content of a file that reads as a Git LFS pointer, if it can be had."""

    def is_left_out(self, path: str) -> bool:
        """True for a file that a program in a sparse checkout would not find."""
        return False


@dataclass(frozen=True)
class Overlay(Gapped):
    """Files held in memory, over another snapshot or over nothing."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    under: Snapshot | None = None

    def paths(self) -> Collection[str]:
        return {*self.files, *(self.under.paths() if self.under else ())}

    def read(self, path: str) -> bytes:
        if path in self.files:
            return self.files[path]
        if self.under is None:
            raise FileNotFoundError(path)
        return self.under.read(path)

    def unread_submodules(self) -> Mapping[str, str]:
        return unread_submodules(self.under)

    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        return self.under.from_lfs(path, pointer) if isinstance(self.under, Gapped) else None


def unread_submodules(snapshot: Snapshot | None) -> Mapping[str, str]:
    return snapshot.unread_submodules() if isinstance(snapshot, Gapped) else {}


def not_checked_out(submodule: str) -> Unreadable:
    return Unreadable(
        f"{quoted(submodule)} is a submodule whose commit is not checked out. Run `git submodule update --init "
        "--recursive`, or give actions/checkout `submodules: recursive` and a token that can read it."
    )


def loose_end(snapshot: Snapshot, path: str) -> str | None:
    """Where a link leads, from the repository's root, if that is outside it or to no file of the snapshot."""
    try:
        snapshot.read(path)
    except (FileNotFoundError, PermissionError) as error:
        return str(error) if len(error.args) == 1 and str(error) != path else None
    return None


def is_lfs_pointer(content: bytes) -> bool:
    return content.startswith(_LFS_POINTER)


def lfs_id(content: bytes) -> str | None:
    """For a Git LFS pointer, the SHA-256 of the content that it stands for."""
    found = is_lfs_pointer(content) and _LFS_ID.search(content[:_LONGEST_POINTER].decode(errors="replace"))
    return found[1] if found else None


def read_whole(snapshot: Snapshot, path: str) -> bytes:
    """As `read`, for a file that is needed: it raises `Unreadable` rather than give a pointer or miss a submodule."""
    try:
        content = snapshot.read(path)
    except FileNotFoundError:
        if folder := next((it for it in unread_submodules(snapshot) if f"{path}/".startswith(f"{it}/")), None):
            raise not_checked_out(folder) from None
        raise
    if not lfs_id(content):
        return content
    if isinstance(snapshot, Gapped) and (whole := snapshot.from_lfs(path, content)) is not None:
        return whole
    raise Unreadable(
        f"{quoted(path)} is a Git LFS pointer, and its content could not be downloaded. Install Git LFS and run "
        "`git lfs pull`, or give actions/checkout `lfs: true`."
    )


def matching(paths: Iterable[str], pattern: str) -> list[str]:
    """The paths that a glob matches, sorted. `**` crosses folders, and a folder stands for all that it holds."""
    patterns = [pattern, f"{pattern.rstrip('/')}/**"]
    return sorted(glob.globfilter(list(paths), patterns, flags=_GLOB_FLAGS))


def reached(folders: Collection[str], pattern: str) -> list[str]:
    """The folders in which a glob could match something."""
    if not folders:
        return []
    found = set(matching(folders, pattern))
    for spelling in expand(pattern, _GLOB_FLAGS, PATTERN_LIMIT):
        parts = spelling.rstrip("/").split("/")
        for end in range(1, len(parts)):
            found.update(glob.globfilter(list(folders), "/".join(parts[:end]), flags=_GLOB_FLAGS))
    return sorted(found)
