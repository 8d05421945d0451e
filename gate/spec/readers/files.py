"""Finds and reads the files that a user's files name. What goes wrong is reported, and the answer is then None."""

import posixpath
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from wcmatch import glob
from wcmatch._wcparse import PatternLimitException

from gate.core.encoding import EncodingError, decode
from gate.core.errors import ConfigError, Mistake, Problem, nearest, quoted
from gate.core.patterns import lazy_re
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import (
    Snapshot,
    Unreadable,
    is_lfs_pointer,
    matching,
    not_checked_out,
    reached,
    read_whole,
    unread_submodules,
)
from gate.spec import bounds
from gate.spec.readers.document import Document, read_json
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_reader import read_yaml

T = TypeVar("T")
DATA_SUFFIXES = (".yml", ".yaml", ".json")
_OUTSIDE = lazy_re(r"/|[A-Za-z]:/|\.\.(/|$)")
_STAY_INSIDE = "Give a path inside the repository, relative to the folder of gate.yml."


class Unavailable(Mistake):
    """The fault is in the checkout, and not in the files."""


class Mistakes(list[Mistake]):
    """Ends the load with `ConfigError` once it holds more than anyone would read, since each takes time to word."""

    def __init__(self, config_path: str) -> None:
        super().__init__()
        self._config_path = config_path

    def append(self, mistake: Mistake) -> None:
        if len(self) >= bounds.MISTAKES:
            message = f"reading stopped here, after {bounds.MISTAKES} mistakes"
            last = Mistake(mistake.path, mistake.line, message, "Correct those, and run again.")
            raise ConfigError([*self.error().mistakes, last])
        super().append(mistake)

    def extend(self, mistakes: Iterable[Mistake]) -> None:
        for mistake in mistakes:
            self.append(mistake)

    def error(self) -> ConfigError:
        return ConfigError(sorted(self, key=lambda it: (it.path != self._config_path, it.path, it.line)))


class Files:
    """`at` is the value that names a file, where a missing one is reported. By default it is the top of gate.yml."""

    def __init__(self, snapshot: Snapshot, config_path: str, mistakes: list[Mistake] | None = None) -> None:
        self.snapshot = snapshot
        self.config_path = config_path
        self.mistakes = [] if mistakes is None else mistakes
        self.folder = posixpath.dirname(config_path)
        self._top = Node(config_path, Document(), self.mistakes, None)
        self._parsed: dict[tuple[str, object], object] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self.snapshot.paths())

    @cached_property
    def _by_composed_name(self) -> dict[str, str]:
        # An accent is one character or two, depending on the system that named the file.
        return {unicodedata.normalize("NFC", path): path for path in self.paths if not path.isascii()}

    def locate(self, written: str, at: Node | None = None) -> str | None:
        """The path from the repository's root, whether or not a file is there."""
        path, at = _join(self.folder, written), at or self._top
        if _OUTSIDE.match(path):
            at.report(f"{quoted(written)} is outside the repository", _STAY_INSIDE)
            return None
        if not path.isprintable():
            at.report(f"{quoted(written)} holds a control character", "Write the path with `/` between folders.")
            return None
        if path.isascii() or path in self.paths:
            return path
        return self._by_composed_name.get(unicodedata.normalize("NFC", path), path)

    @cached_property
    def unread(self) -> Mapping[str, str]:
        return unread_submodules(self.snapshot)

    def glob(self, written: str, at: Node, *, to_watch: bool = False) -> list[str] | None:
        """A submodule that it reaches into and that cannot be read is a mistake, or with `to_watch`, a match."""
        if (path := self.locate(written, at)) is None:
            return None
        if path in self.paths:
            return [path]
        pattern = _join(glob.escape(self.folder), written)
        pattern = "**" if pattern == "." else pattern
        try:
            matches, unread = matching(self.paths, pattern), reached(self.unread, pattern)
        except PatternLimitException:
            at.report(f"the braces in {quoted(written)} expand to too many globs", "Use `*` instead.")
            return None
        if unread and not to_watch:
            self._report_unavailable(not_checked_out(unread[0]), at)
            return None
        return matches + unread

    def exists(self, path: str) -> bool:
        try:
            self._read(path)
        except (OSError, Problem) as error:
            return not isinstance(error, FileNotFoundError)
        return True

    def parse(self, path: str, at: Node | None, parser: Callable[[str, bytes], T]) -> T | None:
        """What the parser makes of the file. It is called once, however often the file is named."""
        if (path, parser) not in self._parsed:
            try:
                self._parsed[path, parser] = parser(path, self._read(path))
            except Unreadable as error:
                self._report_unavailable(error, at or self._top)
                return None
            except OSError as error:
                (at or self._top).report(*self._unreadable(path, error))
                return None
            except (Problem, EncodingError) as problem:
                self.mistakes.append(Mistake(path, problem.line, problem.message, problem.remedy))
                self._parsed[path, parser] = None
        return self._parsed[path, parser]  # type: ignore[return-value]

    def document(self, path: str, at: Node | None = None, *, ours: bool = True) -> Node | None:
        """`ours` is false for a file that the user's program reads too, where YAML's meaning is the right one."""
        document = self.parse(path, at, our_document if ours else _their_document)
        return None if document is None else Node(path, document, self.mistakes, document.value)

    def _read(self, path: str) -> bytes:
        if isinstance(self.snapshot, Folder):  # On disk, a file can be larger than memory.
            with suppress(OSError):
                _check_size((self.snapshot.root / path).stat().st_size)
        _check_size(len(data := read_whole(self.snapshot, path)))
        if is_lfs_pointer(data):
            raise Problem("this is a Git LFS pointer, not the file's content", "Keep the file in Git itself.")
        return data

    def _report_unavailable(self, error: Unreadable, at: Node) -> None:
        message, _, remedy = str(error).rpartition(". ")
        at.mistakes.append(Unavailable(at.path, at.place.line, message, remedy))

    def _unreadable(self, path: str, error: OSError) -> tuple[str, str]:
        if isinstance(error, PermissionError):
            return f"{quoted(path)} leads out of the repository, or may not be read", _STAY_INSIDE
        if any(other.startswith(f"{path}/") for other in self.paths):
            return f"{quoted(path)} is a folder", "Name a file in it, or list several."
        if path == self.config_path:
            return f"there is no file {quoted(path)}", "Create it, or name yours with --config or the input `config`."
        name = posixpath.basename(path).casefold()
        alike = [other for other in self.paths if posixpath.basename(other).casefold() == name]
        beside = (other for other in self.paths if posixpath.dirname(other) == posixpath.dirname(path))
        match = nearest(path, sorted(alike), 0) or nearest(path, sorted(beside), 0.8)
        hint = f"Did you mean {quoted(posixpath.relpath(f'/{match}', f'/{self.folder}'))}? " if match else ""
        return (
            f"there is no file {quoted(path)}",
            f"{hint}Paths are relative to the folder of gate.yml, and files that git ignores are not read.",
        )


def our_document(path: str, data: bytes) -> Document:
    return read_json(decode(data)) if path.lower().endswith(".json") else read_yaml(decode(data))


def _their_document(path: str, data: bytes) -> Document:
    return read_json(decode(data)) if path.lower().endswith(".json") else read_yaml(decode(data), wary=False)


def _join(folder: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")))


def _check_size(size: int) -> None:
    if size > bounds.FILE_BYTES:
        raise Problem(f"the file is larger than {bounds.FILE_BYTES // 2**20} MiB", "Split it.")
