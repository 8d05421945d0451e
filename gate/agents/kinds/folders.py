"""Where a program starts: in the checkout, or in a copy that holds another side of the change."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from gate.agents.kinds.copies import add_ignored, ignored_in, is_dependency, write
from gate.agents.kinds.failure import ProgramError
from gate.agents.kinds.process import SCRIPTS, Launch
from gate.core.git import Folder
from gate.core.snapshot import Overlay, Snapshot
from gate.core.trace import Ending
from gate.spec.project import Program

_CODE = (".js", ".mjs", ".cjs", ".py", ".pyz", ".jar", ".dll", ".wasm")


class Folders:
    """`root` is the real checkout. Without it, a copy has only the files of its snapshot."""

    def __init__(self, root: Path | None) -> None:
        self._given = root
        self._root = root and root.resolve()
        self._copies: dict[object, Path] = {}
        self._temporary: list[TemporaryDirectory[str]] = []

    def of(self, program: Program) -> Path:
        """Raises `ProgramError` when a copy cannot be written."""
        return self._top(program.files) / program.folder

    def launch(self, program: Program, command: Sequence[str], env: Mapping[str, str]) -> Launch:
        """In a copy, whatever pointed into the checkout points into the copy."""
        top, folder = self._top(program.files), self.of(program)
        if self._root is None or isinstance(program.files, Folder):
            return Launch(tuple(command), folder, env)
        command = tuple(self._moved(word, top) for word in command)
        self._refuse_built(command, top, program)
        env = {name: self._moved(value, top) for name, value in env.items()}
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(SCRIPTS), env.get("PYTHONPATH"))))
        return Launch(command, folder, env | {"GATE_CHECKOUT": str(self._root), "GATE_COPY": str(top)})

    def close(self) -> None:
        self._copies.clear()
        while self._temporary:
            self._temporary.pop().cleanup()

    @cached_property
    def _ignored(self) -> list[str]:
        return ignored_in(self._root) if self._root else []

    def _top(self, files: Snapshot) -> Path:
        if isinstance(files, Folder):
            return files.root
        key = _identity(files)
        if key not in self._copies:
            try:
                self._copies[key] = self._copy(files)
            except OSError as error:
                problem = f"The program's files could not be copied to a temporary folder: {error}."
                raise ProgramError(f"{problem} Check TMPDIR and its free space.", Ending.FATAL) from None
        return self._copies[key]

    def _copy(self, files: Snapshot) -> Path:
        self._temporary.append(TemporaryDirectory(prefix="gate-", ignore_cleanup_errors=True))
        top = Path(self._temporary[-1].name).resolve() / (self._root.name if self._root else "files")
        top.mkdir()
        write(files, top, self._root)
        if self._root:
            add_ignored(self._ignored, top, self._root)
        return top

    def _moved(self, text: str, top: Path) -> str:
        assert self._given is not None
        spellings = "|".join(re.escape(str(path)) for path in (self._root, self._given.absolute()))
        return re.sub(rf"(?:(?<![\w./-])|(?<=file://))(?:{spellings})(?![\w.-])", lambda _: str(top), text)

    def _refuse_built(self, command: Sequence[str], top: Path, program: Program) -> None:
        """A build of the checkout would pass for the base, and each regression for a failure that the base has too."""
        assert self._root is not None
        for index, word in enumerate(command):
            if word.endswith(_CODE) or (index == 0 and "/" in word):
                path = Path(os.path.relpath(top / program.folder / word, top))
                is_ignored = any(map(path.is_relative_to, self._ignored)) and (self._root / path).is_file()
                if is_ignored and not is_dependency(path, self._root) and path.as_posix() not in program.files.paths():
                    problem = f"{path} is ignored by git, so only the checkout's version of it can be run."
                    raise ProgramError(f"{problem} Start the program from its source.", Ending.FATAL)


def _identity(files: Snapshot | None) -> object:
    """An overlay is made anew for each trial, so it goes by its content."""
    return (frozenset(files.files.items()), _identity(files.under)) if isinstance(files, Overlay) else files
