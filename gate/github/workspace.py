"""Where the inputs' paths lead."""

import os
from dataclasses import dataclass
from pathlib import Path

from gate.errors import UsageError


@dataclass(frozen=True)
class Workspace:
    folder: Path
    root: Path  # The repository's, which is deeper when actions/checkout was given a `path`.
    config: str  # Relative to the root.

    def locate(self, path: str) -> Path:
        return Path(os.path.normpath(self.folder / path))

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
