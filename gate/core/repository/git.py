"""Snapshots from disk and from git. Each has what a full clone would, or says what it lacks."""

import hashlib
import os
import posixpath
import shutil
import stat
import tempfile
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gate.core.errors import UsageError
from gate.core.repository.clone import Clone
from gate.core.repository.links import through_links, with_links_into, without_links
from gate.core.repository.snapshot import Gapped, Snapshot, Unreadable, lfs_id, unread_submodules

_LINK = "120000"
_SUBMODULE = "160000"


class _Object(NamedTuple):
    mode: str
    id: str


@dataclass
class _Index:
    """What git knows of a work tree, with its submodules."""

    paths: set[str] = field(default_factory=set)
    left_out: dict[str, tuple[Clone, _Object]] = field(default_factory=dict)  # By a sparse checkout.
    clones: dict[str, Clone] = field(default_factory=dict)  # By the prefix of their paths.
    unread: dict[str, str] = field(default_factory=dict)


class Repository(Clone):
    @classmethod
    def holding(cls, file: Path) -> "Repository | None":
        """The repository that tracks the file, or would."""
        for folder in file.parents:
            if (folder / ".git").exists():
                repository = cls(folder)
                return repository if repository.output("check-ignore", "--", str(file)) is None else None
        return None

    def work_tree(self) -> Snapshot:
        """Tracked and new files. Ignored ones are where secrets live, and the base could not have them anyway."""
        if not (self.root / ".git").exists():
            return Folder(self.root)
        index = _Index(set(self._files("--others", "--exclude-standard")))
        self._add_tracked(index, "")
        return _WorkTree(self.root, index)

    def snapshot(self, commit: str) -> Snapshot:
        return _Commit(self, commit)

    def completed(self, files: Snapshot, submodules: Mapping[str, str]) -> Snapshot:
        """A commit's own files, with those of its submodules and the content of those in Git LFS."""
        return _Completed(self, files, submodules)

    def parents(self, commit: str) -> list[str]:
        # The raw object still lists the parents that a shallow clone hides.
        header = (self.output("cat-file", "commit", "--end-of-options", commit) or "").partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def merge_base(self, one: str, other: str) -> str | None:
        return self._line("merge-base", "--end-of-options", one, other)

    def is_ancestor(self, ancestor: str, commit: str) -> bool:
        return self.output("merge-base", "--is-ancestor", "--end-of-options", ancestor, commit) is not None

    def submodule_at(self, path: str, commit: str, files: Snapshot) -> Snapshot | None:
        """A submodule of `files`. None if it cannot be had, or the user chose not to check it out."""
        if (self.root / path / ".git").exists():
            inner = Repository(self.root / path, self.credentials)
            if self._submodules.get(path, commit) != commit and inner.resolve("HEAD") == commit:
                return None  # The change moves it on, and the checkout has not followed: it would seem unchanged.
            if inner.resolve(commit) or inner.fetch(commit):
                return inner.snapshot(commit)
        elif not (self.root / ".git").exists() or path in self._submodules:
            return None
        # The change removes it, or takes it from another address.
        if address := self._address_of(path, files):
            inner = Repository(Path(tempfile.mkdtemp(prefix="gate-")), self.credentials)
            weakref.finalize(inner, shutil.rmtree, inner.root, ignore_errors=True)
            if inner.output("init", "-q") is not None and inner.fetch(commit, address):
                return inner.snapshot(commit)
        return None

    def _address_of(self, path: str, files: Snapshot) -> str | None:
        try:
            printed = self._run(("config", "-z", "-f", "-", "--list"), self._environment(), files.read(".gitmodules"))
        except OSError:
            return None
        settings = dict(entry.partition("\n")[::2] for entry in os.fsdecode(printed or b"").split("\0"))
        keys = (key.removesuffix("path") for key, value in settings.items() if key.endswith(".path") and value == path)
        address = settings.get(f"{next(keys, '')}url", "")
        if not address.startswith(("./", "../")):
            return address or None
        origin = (self._line("config", "remote.origin.url") or str(self.root)).rstrip("/")
        while address.startswith("../"):
            origin, address = posixpath.dirname(origin), address.removeprefix("../")
        return f"{origin}/{address.removeprefix('./')}"

    @cached_property
    def _submodules(self) -> dict[str, str]:
        rows = (entry.partition("\t") for entry in self._files("--stage") if entry.startswith(_SUBMODULE))
        return {path: details.split()[1] for details, _, path in rows}

    def _files(self, *options: str) -> list[str]:
        if (entries := self.listing("ls-files", "-z", *options)) is None:
            raise UsageError(f"git cannot list the files of {self.root}. Check that `git status` works there.")
        return entries

    def _add_tracked(self, index: _Index, prefix: str) -> None:
        index.clones[prefix] = self
        for entry in self._files("--stage", "-t"):
            details, _, path = entry.partition("\t")
            tag, mode, id, _ = details.split()
            if mode != _SUBMODULE:
                index.paths.add(prefix + path)
                if tag == "S" and not os.path.lexists(self.root / path):
                    index.left_out[prefix + path] = self, _Object(mode, id)
            elif (self.root / path / ".git").exists():
                Repository(self.root / path, self.credentials)._add_tracked(index, f"{prefix}{path}/")
            else:
                index.unread[prefix + path] = id


class Folder:
    """The files on disk under `root`; with `visible`, only those."""

    def __init__(self, root: Path, visible: Collection[str] | None = None) -> None:
        self.root = root.resolve()
        self._visible = visible

    def paths(self) -> Collection[str]:
        return self._listed

    def read(self, path: str) -> bytes:
        real = self._real(path)
        if (self._visible is not None and real not in self._visible) or not (self.root / real).is_file():
            raise FileNotFoundError(self._end_of(path))
        return (self.root / real).read_bytes()

    def _real(self, path: str) -> str:
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root) or ".git" in file.relative_to(self.root).parts:
            raise PermissionError(self._end_of(path))
        return file.relative_to(self.root).as_posix()

    def _end_of(self, path: str) -> str:
        """Where a link leads, in the words that a commit has for it."""
        return without_links(path, self._files_and_links[1]) if (self.root / path).is_symlink() else path

    @cached_property
    def _listed(self) -> frozenset[str]:
        return through_links(*self._files_and_links)

    @cached_property
    def _files_and_links(self) -> tuple[set[str], dict[str, str]]:
        return self._find()

    def _find(self) -> tuple[set[str], dict[str, str]]:
        files, links = set(), {}
        for path in self._walk() if self._visible is None else self._visible:
            with suppress(OSError):  # Git lists files that have been deleted.
                mode = os.lstat(f"{self.root}/{path}").st_mode
                if stat.S_ISLNK(mode):
                    links[path] = (self.root / path).readlink().as_posix()
                elif stat.S_ISREG(mode):
                    files.add(path)
        return files, links

    def _walk(self) -> Iterator[str]:
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name not in {".git", ".venv", "node_modules", "__pycache__"}]
            yield from (Path(folder, name).relative_to(self.root).as_posix() for name in folders + files)


class _WorkTree(Folder, Gapped):
    """What a sparse checkout leaves out is read from git."""

    def __init__(self, root: Path, index: _Index) -> None:
        super().__init__(root, index.paths)
        self._index = index

    def read(self, path: str) -> bytes:
        try:
            return super().read(path)
        except FileNotFoundError:
            if (real := self._followed(path)) not in self._index.left_out:
                return super().read(real)
        clone, entry = self._index.left_out[real]
        return clone.blob(entry.id, real, "HEAD")

    def unread_submodules(self) -> Mapping[str, str]:
        return with_links_into(self._index.unread, self._files_and_links[1]) if self._index.unread else {}

    def is_left_out(self, path: str) -> bool:
        return bool(self._index.left_out) and not (self.root / path).exists() and path in self._listed

    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        real = self._followed(path)
        prefix = max(filter(real.startswith, self._index.clones), key=len)
        return self._index.clones[prefix].from_lfs(real.removeprefix(prefix), pointer)

    def _followed(self, path: str) -> str:
        real = self._real(path)
        return without_links(real, self._files_and_links[1]) if self._index.left_out else real

    def _find(self) -> tuple[set[str], dict[str, str]]:
        files, links = super()._find()
        for path, (clone, entry) in self._index.left_out.items():
            if entry.mode == _LINK:
                with suppress(Unreadable):  # Whatever reads it is told so.
                    links[path] = os.fsdecode(clone.blob(entry.id, path, "HEAD"))
        return files | (self._index.left_out.keys() - links.keys()), links


class _Completed(Gapped):
    def __init__(self, repository: Repository, files: Snapshot, submodules: Mapping[str, str]) -> None:
        self._repository, self._files, self._submodules = repository, files, submodules

    def paths(self) -> Collection[str]:
        inside = {f"{folder}/{path}" for folder, inner in self._inner.items() for path in inner.paths()}
        return inside.union(self._files.paths())

    def read(self, path: str) -> bytes:
        """A file that the checkout has as the same pointer stays one: it is unchanged, and may be huge."""
        if holder := self._holder(path):
            return holder[0].read(holder[1])
        content = self._files.read(path)
        if id := lfs_id(content):
            with suppress(OSError):
                here = Folder(self._repository.root).read(path)
                if lfs_id(here) == id or hashlib.sha256(here).hexdigest() == id:
                    return here
                return self._repository.from_lfs(path, content) or content
        return content

    def unread_submodules(self) -> Mapping[str, str]:
        unread = {folder: commit for folder, commit in self._submodules.items() if folder not in self._inner}
        for folder, inner in self._inner.items():
            unread |= {f"{folder}/{path}": commit for path, commit in unread_submodules(inner).items()}
        return {**unread_submodules(self._files), **unread}

    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        if (holder := self._holder(path)) and isinstance(holder[0], Gapped):
            return holder[0].from_lfs(holder[1], pointer)
        return self._repository.from_lfs(path, pointer)

    def _holder(self, path: str) -> tuple[Snapshot, str] | None:
        folder = next((folder for folder in self._inner if path.startswith(f"{folder}/")), None)
        return None if folder is None else (self._inner[folder], path.removeprefix(f"{folder}/"))

    @cached_property
    def _inner(self) -> dict[str, Snapshot]:
        find = self._repository.submodule_at
        return {path: it for path, commit in self._submodules.items() if (it := find(path, commit, self._files))}


class _Commit(Gapped):
    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository, self._commit = repository, commit

    def paths(self) -> Collection[str]:
        return self._listed

    def read(self, path: str) -> bytes:
        return self._content.read(without_links(path, self._links))

    def unread_submodules(self) -> Mapping[str, str]:
        return with_links_into(self._content.unread_submodules(), self._links)

    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        return self._content.from_lfs(without_links(path, self._links), pointer)

    @cached_property
    def _entries(self) -> dict[str, _Object]:
        listing = self._repository.listing("ls-tree", "-r", "-z", "--full-tree", self._commit)
        if listing is None:
            raise Unreadable(f"git cannot read commit {self._commit}. Fetch it, and try again.")
        rows = (entry.partition("\t") for entry in listing)
        return {path: _Object(*details.split()[::2]) for details, _, path in rows}

    @cached_property
    def _links(self) -> dict[str, str]:
        links = ((path, entry) for path, entry in self._entries.items() if entry.mode == _LINK)
        return {path: os.fsdecode(self._repository.blob(entry.id, path, self._commit)) for path, entry in links}

    @cached_property
    def _content(self) -> _Completed:
        ids = {path: entry.id for path, entry in self._entries.items() if entry.mode not in (_LINK, _SUBMODULE)}
        submodules = {path: entry.id for path, entry in self._entries.items() if entry.mode == _SUBMODULE}
        return _Completed(self._repository, _Blobs(self._repository, self._commit, ids), submodules)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return through_links(self._content.paths(), self._links)


@dataclass(frozen=True)
class _Blobs:
    clone: Clone
    commit: str
    ids: Mapping[str, str]

    def paths(self) -> Collection[str]:
        return self.ids.keys()

    def read(self, path: str) -> bytes:
        if path not in self.ids:
            raise FileNotFoundError(path)
        return self.clone.blob(self.ids[path], path, self.commit)
