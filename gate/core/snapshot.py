"""A repository's files at one moment. The PR, its base and the PR with a hunk put back are all snapshots."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from wcmatch import glob


class Snapshot(Protocol):
    """Paths are normalised, use `/`, and are relative to the repository's root."""

    def paths(self) -> Collection[str]: ...

    def read(self, path: str) -> bytes:
        """Raises `FileNotFoundError`, or `PermissionError` for a path or link that leads out of the repository."""
        ...


@dataclass(frozen=True)
class Overlay:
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


def matching(paths: Iterable[str], pattern: str) -> list[str]:
    """The paths that a glob matches, sorted. `**` crosses folders, and a folder stands for all that it holds."""
    patterns = [pattern, f"{pattern.rstrip('/')}/**"]
    return sorted(glob.globfilter(list(paths), patterns, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE))
