"""Where a program starts: in the checkout, or in a copy that holds one side of the change."""

import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from gate.agents.kinds import links
from gate.agents.kinds.builds import Builds
from gate.agents.kinds.home import copy_home
from gate.agents.kinds.scratch import Scratch
from gate.core.repository.git import Folder, Repository
from gate.core.repository.snapshot import Overlay, Snapshot, loose_end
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
_MOST_FILES_FOR_EACH_TRIAL = 20_000
_MOST_OF_A_LARGE_FOLDER = 200  # Entries.


class Folders:
    """`root` is the real checkout. Without it, a copy has only the files of its snapshot."""

    def __init__(self, root: Path | None) -> None:
        self._given = root
        self._root = root and root.resolve()
        self._copies: dict[object, Path] = {}
        self._temporary: list[TemporaryDirectory[str]] = []
        self._idle: dict[object, list[Scratch]] = defaultdict(list)
        self._has_few_files: dict[object, bool] = {}
        self._linked: dict[object, set[Path]] = {}
        self._homes: dict[str, Path] = {}
        self._made: dict[object, list[Scratch]] = defaultdict(list)
        self._copied_at: dict[object, int] = {}
        self._builds: dict[object, Builds] = {}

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
            template, key = self._copy_of(files), _identity(files)
            if self._is_copied_for_each_trial(files):
                if key not in self._linked:
                    paths = (template / path for path in files.paths())
                    self._linked[key] = links.heaviest(paths, _MOST_BYTES_FOR_EACH_TRIAL)
                scratch.add_files(template, self._root, self._linked[key])
            if Path(home := env.get("HOME", "")).is_absolute():
                if home not in self._homes:
                    copy_home(Path(home), copy := self._new_folder(), self._new_folder())
                    self._homes[home] = copy
                scratch.add_home(self._homes[home], Path(home))
            scratch.restore()
        self._made[key].append(scratch)
        return scratch

    def give_back(self, program: Program, scratch: Scratch | None) -> None:
        if scratch:
            self._idle[_identity(program.files)].append(scratch)

    def build_read(self, program: Program, watched: Collection[str], scratch: Scratch | None) -> str | None:
        """An ignored file that was built from the checkout's code, if a trial of other code has read one."""
        files, key = program.files, _identity(program.files)
        if scratch is None or self._root is None or isinstance(files, Folder):
            return None
        if (own := (key, tuple(watched))) not in self._builds:
            base, tracked = self._copy_of(files), set(files.paths())
            found = (Path(folder, name) for folder, _, names in os.walk(base) for name in names)
            paths = {path.relative_to(base).as_posix() for path in found} - tracked
            ignored = {
                path for path in paths if not (links.is_no_build(Path(path)) or _is_dependency(Path(path), self._root))
            }
            self._builds[own] = Builds(self._root, base, tracked, watched, ignored, not self._notes_reading)
        return self._builds[own].read_in(self._place_of(files, scratch))

    def left_behind(self, program: Program) -> Path | None:
        """A file that the program's trials wrote, and that could not be put back for the next."""
        key = _identity(program.files)
        places: dict[Path, int] = {}
        for scratch in self._made[key]:
            for target, since in scratch.used_links(self._notes_reading):
                places.setdefault(target, since)
        if self._made[key] and not self._is_copied_for_each_trial(program.files):
            places[self._copies[key]] = self._copied_at[key]
        found = next(filter(None, (links.written_since(*place) for place in places.items())), None)
        top = self._copies.get(key)
        return found.relative_to(top) if found and top and found.is_relative_to(top) else found

    def launch(
        self, program: Program, command: Sequence[str], env: Mapping[str, str], scratch: Scratch | None = None
    ) -> Launch:
        """In a copy, whatever pointed into the checkout points into the copy."""
        own = (
            {name: it for name, it in scratch.variables(env).items() if name not in program.settings.env}
            if scratch
            else {}
        )
        top = self._place_of(program.files, scratch) if scratch else self._top(program.files)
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
    def _notes_reading(self) -> bool:
        with suppress(OSError):
            return links.notes_reading(self._new_folder())
        return False

    def _new_folder(self) -> Path:
        self._temporary.append(TemporaryDirectory(prefix="gate-", ignore_cleanup_errors=True))
        return Path(self._temporary[-1].name).resolve()

    def _is_copied_for_each_trial(self, files: Snapshot) -> bool:
        if (key := _identity(files)) not in self._has_few_files:
            self._has_few_files[key] = len(files.paths()) <= _MOST_FILES_FOR_EACH_TRIAL
        return self._has_few_files[key]

    def _place_of(self, files: Snapshot, scratch: Scratch) -> Path:
        return scratch.top if self._is_copied_for_each_trial(files) else self._copy_of(files)

    def _top(self, files: Snapshot) -> Path:
        return files.root if isinstance(files, Folder) else self._copy_of(files)

    def _copy_of(self, files: Snapshot) -> Path:
        key = _identity(files)
        if key not in self._copies:
            with _copying():
                self._copies[key] = self._copy(files)
                self._copied_at[key] = time.time_ns()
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
    targets = {}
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
            targets[top / path] = target
        elif content is not None:
            (top / path).write_bytes(content)
            if content.startswith(_EXECUTABLE_STARTS) or (root and os.access(root / path, os.X_OK)):
                (top / path).chmod(0o755)
    # Last, so that nothing is written through one.
    for link, target in targets.items():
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
    elif not copy.exists():
        is_kept_whole = _is_dependency(path, root) or (links.holds_no_state(path.name) and path.name != "dist")
        opened, others = ([], [source]) if is_kept_whole else links.shallowest(source, _MOST_OF_A_LARGE_FOLDER)
        for folder in opened:
            (top / folder.relative_to(root)).mkdir()
        files = {it for it in others if os.access(it, os.R_OK) and it.is_file() and not it.is_symlink()}
        copied = files - links.heaviest(files, _MOST_COPIED_BYTES)
        for each in others:
            if each in copied:
                # Dated long ago, so that a build tool does not take it for up to date.
                os.utime(shutil.copy(each, top / each.relative_to(root)), (0, links.LONG_AGO))
            else:
                (top / each.relative_to(root)).symlink_to(_link_target(each, top, root) or each)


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
