"""Where a program starts: in the checkout, or in a copy that holds one side of the change."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from gate.agents.kinds.scratch import Scratch
from gate.core.git import Folder, Repository
from gate.core.snapshot import Overlay, Snapshot, loose_end
from gate.core.trace import Ending
from gate.spec.project import Program
from gate.workers.failure import ProgramError
from gate.workers.process import SCRIPTS, Launch

_CODE = (".js", ".mjs", ".cjs", ".py", ".pyz", ".jar", ".dll", ".wasm")
_LEFT_OUT = ("__pycache__", "*.pyc", "gate-out", ".git")
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF")
_MOST_COPIED_BYTES = 50_000_000
_BYTES_FOR_EACH_FILE = 10_000  # So that very many small files count as large.
_MOST_BYTES_FOR_EACH_TRIAL = 200_000_000


class Folders:
    """`root` is the real checkout. Without it, a copy has only the files of its snapshot."""

    def __init__(self, root: Path | None) -> None:
        self._given = root
        self._root = root and root.resolve()
        self._copies: dict[object, Path] = {}
        self._temporary: list[TemporaryDirectory[str]] = []
        self._idle: dict[object, list[Scratch]] = defaultdict(list)
        self._sizes: dict[object, int] = {}

    def of(self, program: Program) -> Path:
        """Raises `ProgramError` when a copy cannot be written."""
        return self._top(program.files) / program.folder

    def borrow(self, program: Program, env: Mapping[str, str]) -> Scratch | None:
        """Folders that no other trial uses until they are given back. None when there is no checkout."""
        if self._root is None:
            return None
        files, idle = program.files, self._idle[_identity(program.files)]
        while idle:
            with suppress(OSError):  # Its last trial has left it beyond repair.
                (scratch := idle.pop()).renew()
                return scratch
        with _copying():
            scratch = Scratch(self._new_folder(), self._root.name)
            if self._is_copied_for_each_trial(files):
                scratch.add_files(self._copy_of(files), self._root)
            if Path(env.get("HOME", "")).is_absolute():
                scratch.add_home(Path(env["HOME"]), self._caches)
            scratch.restore()
        return scratch

    def give_back(self, program: Program, scratch: Scratch | None) -> None:
        if scratch:
            self._idle[_identity(program.files)].append(scratch)

    def launch(
        self, program: Program, command: Sequence[str], env: Mapping[str, str], scratch: Scratch | None = None
    ) -> Launch:
        """In a copy, whatever pointed into the checkout points into the copy."""
        own = (
            {name: it for name, it in scratch.variables(env).items() if name not in program.settings.env}
            if scratch
            else {}
        )
        top = scratch.top if scratch and self._is_copied_for_each_trial(program.files) else self._top(program.files)
        folder, is_checkout = top / program.folder, isinstance(program.files, Folder)
        if self._root is None or (is_checkout and top == self._top(program.files)):
            return Launch(tuple(command), folder, {**env, **own})
        command = tuple(self._moved(word, top) for word in command)
        if is_checkout:
            own["GATE_IS_INSTALLED"] = "1"
        else:
            self._refuse_built(command, top, program)
        env = {name: self._moved(value, top) for name, value in env.items()} | own
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(SCRIPTS), env.get("PYTHONPATH"))))
        return Launch(command, folder, env | {"GATE_CHECKOUT": str(self._root), "GATE_COPY": str(top)})

    def close(self) -> None:
        self._copies.clear()
        self._idle.clear()
        while self._temporary:
            self._temporary.pop().cleanup()

    @cached_property
    def _ignored(self) -> list[str]:
        flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        listing = self._root and Repository(self._root).output("ls-files", *flags)
        return sorted(filter(None, (listing or "").split("\0")))

    @cached_property
    def _caches(self) -> Path:
        return self._new_folder()

    def _new_folder(self) -> Path:
        self._temporary.append(TemporaryDirectory(prefix="gate-", ignore_cleanup_errors=True))
        return Path(self._temporary[-1].name).resolve()

    def _is_copied_for_each_trial(self, files: Snapshot) -> bool:
        assert self._root is not None
        if (key := _identity(files)) not in self._sizes:
            self._sizes[key] = sum(_size(self._root / path) + _BYTES_FOR_EACH_FILE for path in files.paths())
        return self._sizes[key] <= _MOST_BYTES_FOR_EACH_TRIAL

    def _top(self, files: Snapshot) -> Path:
        return files.root if isinstance(files, Folder) else self._copy_of(files)

    def _copy_of(self, files: Snapshot) -> Path:
        key = _identity(files)
        if key not in self._copies:
            with _copying():
                self._copies[key] = self._copy(files)
        return self._copies[key]

    def _copy(self, files: Snapshot) -> Path:
        top = self._new_folder() / (self._root.name if self._root else "files")
        top.mkdir()
        _write(files, top, self._root)
        if self._root:
            _add_ignored(self._ignored, top, self._root)
            if isinstance(files, Folder):
                _add_unlisted(files, top)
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
                if is_ignored and not _is_dependency(path, self._root) and path.as_posix() not in program.files.paths():
                    problem = f"{path} is ignored by git, so only the checkout's version of it can be run."
                    raise ProgramError(f"{problem} Start the program from its source.", Ending.FATAL)


@contextmanager
def _copying() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"The program's files could not be copied to a temporary folder: {error}."
        raise ProgramError(f"{problem} Check TMPDIR and its free space.", Ending.FATAL) from None


def _size(path: Path) -> int:
    try:
        return path.lstat().st_size
    except OSError:
        return 0


def _add_unlisted(files: Folder, top: Path) -> None:
    """A program that works in the checkout may rely on git, on an empty folder or on a link to the outside."""
    for folder in {Path(), *(parent for path in files.paths() for parent in Path(path).parents)}:
        if (top / folder).resolve() == top / folder and (top / folder).is_dir() and (files.root / folder).is_dir():
            for entry in (files.root / folder).iterdir():
                if entry.name == ".git":
                    (top / folder / entry.name).symlink_to(entry)
                elif not (top / folder / entry.name).exists():
                    _add(folder / entry.name, top, files.root)


def _identity(files: Snapshot | None) -> object:
    """An overlay is made anew for each trial, so it goes by its content."""
    return (frozenset(files.files.items()), _identity(files.under)) if isinstance(files, Overlay) else files


def _write(files: Snapshot, top: Path, root: Path | None) -> None:
    """A snapshot knows neither modes nor links, so the checkout at `root` says which files have them."""
    links = {}
    paths = files.paths()
    for path in paths:
        if Path(path).is_absolute() or {"..", ".git"}.intersection(Path(path).parts):
            continue
        content, target = _read(files, path), root and _link_target(root / path, top, root)
        if root and content is None and (end := loose_end(files, path)):
            target = Path(os.path.normpath((root if end.startswith("..") else top) / end))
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


def _add_ignored(paths: Iterable[str], top: Path, root: Path) -> None:
    """What git ignores is in no snapshot, and a program may need it in order to run."""
    for path in paths:
        parent = (top / path).parent
        is_file_here = any(each.is_file() for each in (top / path).parents)
        if not is_file_here and parent.resolve() == parent:
            parent.mkdir(parents=True, exist_ok=True)
            _add(Path(path), top, root)


def _is_dependency(path: Path, root: Path) -> bool:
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
    return not _is_dependency(path, root) and _is_small(root / path)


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
