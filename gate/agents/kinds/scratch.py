"""A working folder, a home and a temporary folder that are put back as they were after each trial."""

import os
import shutil
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from gate.agents.kinds.home import is_shared_on_purpose
from gate.agents.kinds.links import copy_unread, holds_no_state, mark_unread, was_read

# Toolchains fill these, and would fetch or compile everything again in each trial.
_BUILD_CACHES = ("node_modules", ".venv", "__pycache__", ".gradle", ".build", "_build", "target", "obj")
_HOME_VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
_MOST_NEIGHBOURS = 200


@dataclass(frozen=True)
class _Original:
    """With neither, it is a folder."""

    copy_of: str | None = None
    link_to: str | None = None


_FOLDER = _Original()


class Scratch:
    """`place` is an empty folder of its own. It raises `OSError` when that cannot be written."""

    def __init__(self, place: Path, name: str) -> None:
        self.top = place / "work" / name
        self.connected = place / "tmp" / ".gate-connected"  # A command makes it when it goes to another server.
        self._place = place
        self._home, self._temp = place / "home", place / "tmp"
        self._real_home: Path | None = None
        self._fresh = {str(path): _FOLDER for path in (self.top.parent, self._home, self._temp)}
        self._wanted = self._fresh
        self._stamps: dict[str, object] = {}
        for path in (*self._fresh, str(place / "kept")):
            Path(path).mkdir()

    def add_files(self, template: Path, checkout: Path, linked: Collection[Path]) -> None:
        """What lies beside the checkout is linked too, so that a path such as `../shared` still leads there."""
        with suppress(OSError):
            if len(neighbours := list(checkout.parent.iterdir())) <= _MOST_NEIGHBOURS:
                self._fresh |= {str(self.top.with_name(it.name)): _Original(link_to=str(it)) for it in neighbours}
        self._add(template, self.top, linked)

    def add_home(self, template: Path, home: Path) -> None:
        self._real_home = home
        self._add(template, self._home, ())

    def _add(self, template: Path, top: Path, linked: Collection[Path]) -> None:
        self._fresh[str(top)] = _FOLDER
        for found in _walk(str(template)):
            entry = _FOLDER if found.is_dir(follow_symlinks=False) else _Original(copy_of=found.path)
            if found.is_symlink():
                target = Path(found.path).readlink()
                target = top / target.relative_to(template) if target.is_relative_to(template) else target
                entry = _Original(link_to=str(target))
            elif linked and Path(found.path) in linked:
                entry = _Original(link_to=found.path)
            self._fresh[str(top) + found.path.removeprefix(str(template))] = entry

    def used_links(self, notes_reading: bool) -> Iterator[tuple[Path, int]]:
        """Where each link that a trial followed leads, and when it was made. Without that record, the repository's."""
        for path, entry in self._fresh.items():
            if entry.link_to and (was_read(path) or (not notes_reading and path.startswith(f"{self.top}/"))):
                link, target = Path(path), Path(entry.link_to)
                if link.is_relative_to(self._home):
                    is_meant = is_shared_on_purpose(link.relative_to(self._home).as_posix())
                else:
                    is_meant = any(map(holds_no_state, link.relative_to(self.top.parent).parts[1:] or (link.name,)))
                if not is_meant and not target.is_relative_to(self._place) and link.is_symlink():
                    yield target, link.lstat().st_mtime_ns

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Those that lead a program here."""
        variables = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(self._temp))
        if home := self._real_home:
            inside = (name for name in _HOME_VARIABLES if Path(env.get(name, "")).is_relative_to(home))
            variables |= {name: str(self._home / Path(env[name]).relative_to(home)) for name in inside}
            variables["HOME"] = str(self._home)
        return variables

    def keep(self) -> None:
        """From now on, `restore` goes back to what is there at this moment."""
        wanted = dict.fromkeys(map(str, (self.top.parent, self._home, self._temp)), _FOLDER)
        for found in self._present():
            if self._stamps.get(found.path) == _stamp(found.path):
                wanted[found.path] = self._wanted[found.path]
            elif found.is_symlink():
                wanted[found.path] = _Original(link_to=str(Path(found.path).readlink()))
            elif found.is_dir():
                wanted[found.path] = _FOLDER
            elif found.is_file():
                wanted[found.path] = _Original(
                    copy_of=str(shutil.copy2(found.path, self._place / "kept" / uuid4().hex))
                )
        self._wanted, self._stamps = wanted, {path: _stamp(path) for path in wanted}

    def renew(self) -> None:
        """Back to how it began, whatever was kept."""
        if self._wanted is not self._fresh:
            self._stamps = {
                path: it for path, it in self._stamps.items() if self._wanted[path] is self._fresh.get(path)
            }
            self._wanted = self._fresh
            _remove(self._place / "kept")
            (self._place / "kept").mkdir()
        self.restore()

    def restore(self) -> None:
        """It writes only what differs, so a trial that wrote nothing costs one look at each file."""
        intact = set()
        for found in self._present():
            if self._stamps.get(found.path) == _stamp(found.path):
                intact.add(found.path)
            else:
                _remove(Path(found.path))
        for path, entry in self._wanted.items():
            if path not in intact:
                if entry.link_to:
                    Path(path).symlink_to(entry.link_to)
                    mark_unread(path)
                elif entry.copy_of:
                    copy_unread(entry.copy_of, path)
                else:
                    Path(path).mkdir(exist_ok=True)
                self._stamps[path] = _stamp(path)

    def _present(self) -> Iterator[os.DirEntry[str]]:
        for folder in (self.top.parent, self._home, self._temp):
            yield from _walk(str(folder), self._wanted if folder == self.top.parent else None)


def _walk(folder: str, known: Mapping[str, object] | None = None) -> Iterator[os.DirEntry[str]]:
    """Folders come before what they hold, and may be removed on the way. Caches that are not `known` are left out."""
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        if not (is_folder and known is not None and entry.name in _BUILD_CACHES and entry.path not in known):
            yield entry
            if is_folder:
                yield from _walk(entry.path, known)


def _stamp(path: str) -> object:
    status = os.lstat(path)
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    path.chmod(0o700)
    for each in list(path.iterdir()):
        _remove(each)
    path.rmdir()
