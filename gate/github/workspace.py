"""Where the inputs' paths lead."""

import glob
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gate.core.errors import UsageError


@dataclass(frozen=True)
class Workspace:
    folder: Path
    root: Path  # The repository's, which is deeper when actions/checkout was given a `path`.
    config: str  # Relative to the root.

    def locate(self, path: str) -> Path:
        return Path(os.path.normpath(self.folder / path))

    def matching(self, patterns: Iterable[str]) -> list[Path]:
        """One that matches nothing stands for itself, for its reader to complain of."""

        def matches(pattern: str) -> list[str]:
            found = [] if self.locate(pattern).exists() else glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207
            return sorted(found) or [pattern]

        return [self.locate(path) for pattern in patterns for path in matches(pattern)]

    def in_repository(self, *paths: str) -> list[str]:
        """Those that are, from its root."""
        return [it.relative_to(self.root).as_posix() for it in map(self.locate, paths) if it.is_relative_to(self.root)]

    def relative(self, path: Path) -> str:
        """For outputs: a path of the container means nothing to the next step."""
        return (path.relative_to(self.folder) if path.is_relative_to(self.folder) else path).as_posix()


def open_workspace(folder: Path, config: str) -> Workspace:
    real = folder.resolve()
    file = Path(os.path.normpath(folder.absolute() / config))
    if not file.is_relative_to(folder.absolute()):
        raise UsageError(f"The input `config` is {config!r}, which is outside the workspace.")
    inside = file.relative_to(folder.absolute())
    root = next((real / parent for parent in reversed(inside.parents) if (real / parent / ".git").exists()), real)
    return Workspace(real, root, (real / inside).relative_to(root).as_posix())
