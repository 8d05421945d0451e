"""Snapshots from disk and from git."""

import os
import posixpath
import stat
import subprocess
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.snapshot import Snapshot

_SECONDS = 120
_LINK = "120000"
_SUBMODULE = "160000"


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    @classmethod
    def holding(cls, file: Path) -> "Repository | None":
        """The repository that tracks the file, or would."""
        for folder in file.parents:
            if (folder / ".git").exists():
                repository = cls(folder)
                return repository if repository.output("check-ignore", "--", str(file)) is None else None
        return None

    def work_tree(self) -> Snapshot:
        return Folder(self.root, self._visible_files())

    def snapshot(self, commit: str) -> Snapshot:
        return _Commit(self, commit)

    def resolve(self, ref: str) -> str | None:
        """The commit that a ref names; None when it is not in this clone."""
        return self._line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def parents(self, commit: str) -> list[str]:
        # The raw object still lists the parents that a shallow clone hides.
        header = (self.output("cat-file", "commit", "--end-of-options", commit) or "").partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def merge_base(self, one: str, other: str) -> str | None:
        return self._line("merge-base", "--end-of-options", one, other)

    def is_ancestor(self, ancestor: str, commit: str) -> bool:
        return self.output("merge-base", "--is-ancestor", "--end-of-options", ancestor, commit) is not None

    def is_shallow(self) -> bool:
        return self._line("rev-parse", "--is-shallow-repository") == "true"

    def fetch(self, commit: str, *, config: Mapping[str, str] | None = None) -> bool:
        """Gets one commit from origin. `config` goes by environment, so a token in it is on no command line."""
        options = ["--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"]
        depth = ["--depth=1"] if self.is_shallow() else []
        self.output("fetch", *options, *depth, "--end-of-options", "origin", commit, config=config)
        return self.resolve(commit) is not None

    def output(self, *arguments: str, config: Mapping[str, str] | None = None) -> str | None:
        """What git prints; None when it fails."""
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=self.environment(config),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return None
        except FileNotFoundError as error:
            raise UsageError(f"Could not run git in {self.root}. Install git and put it on the PATH.") from error
        return os.fsdecode(done.stdout) if done.returncode == 0 else None

    def environment(self, config: Mapping[str, str] | None = None) -> dict[str, str]:
        # In a container, root works on a checkout that another user owns.
        settings = {"safe.directory": str(self.root), "core.fsmonitor": "false", **(config or {})}
        env = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
        env |= {"GIT_DIR": str(self.root / ".git"), "GIT_WORK_TREE": str(self.root)}
        start = int(env.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings.items(), start):
            env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return env | {"GIT_CONFIG_COUNT": str(start + len(settings))}

    def _line(self, *arguments: str) -> str | None:
        return (self.output(*arguments) or "").strip() or None

    def _visible_files(self) -> frozenset[str] | None:
        """Tracked and new files. Ignored ones are where secrets live, and the base could not have them anyway."""
        if not (self.root / ".git").exists():
            return None
        tracked = self.output("ls-files", "-z", "--cached", "--recurse-submodules")
        new = self.output("ls-files", "-z", "--others", "--exclude-standard")
        if tracked is None or new is None:
            raise UsageError(f"git cannot list the files of {self.root}. Check that `git status` works there.")
        return frozenset(filter(None, (tracked + new).split("\0")))


class Folder:
    """The files on disk under `root`; with `visible`, only those."""

    def __init__(self, root: Path, visible: frozenset[str] | None = None) -> None:
        self.root = root.resolve()
        self._visible = visible

    def paths(self) -> Collection[str]:
        return self._listed

    def read(self, path: str) -> bytes:
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root) or ".git" in file.relative_to(self.root).parts:
            raise PermissionError(path)
        hidden = self._visible is not None and file.relative_to(self.root).as_posix() not in self._visible
        if hidden or not file.is_file():
            raise FileNotFoundError(path)
        return file.read_bytes()

    @cached_property
    def _listed(self) -> frozenset[str]:
        files, links = set(), {}
        for path in self._walk() if self._visible is None else self._visible:
            with suppress(OSError):  # Git lists files that have been deleted.
                mode = os.lstat(f"{self.root}/{path}").st_mode
                if stat.S_ISLNK(mode):
                    links[path] = (self.root / path).readlink().as_posix()
                elif stat.S_ISREG(mode):
                    files.add(path)
        return _through_links(files, links)

    def _walk(self) -> Iterator[str]:
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name not in {".git", ".venv", "node_modules", "__pycache__"}]
            yield from (Path(folder, name).relative_to(self.root).as_posix() for name in folders + files)


def _through_links(files: set[str], links: Mapping[str, str]) -> frozenset[str]:
    """All paths, where a link to a folder stands for the files in that folder, so that globs see them."""
    paths = set(files)
    for link, target in links.items():
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(link), target)) + "/"
        paths |= {f"{link}/{path.removeprefix(folder)}" for path in files if path.startswith(folder)} or {link}
    return frozenset(paths)


class _Commit:
    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository = repository
        self._commit = commit

    def paths(self) -> Collection[str]:
        files, submodules = self._tree
        return files | {f"{folder}/{path}" for folder, inner in submodules.items() for path in inner.paths()}

    def read(self, path: str) -> bytes:
        for folder, inner in self._tree[1].items():
            if path.startswith(f"{folder}/"):
                return inner.read(path.removeprefix(f"{folder}/"))
        if "\n" in path:
            raise FileNotFoundError(path)
        stdin, stdout = self._reader.stdin, self._reader.stdout
        assert stdin is not None
        assert stdout is not None
        stdin.write(os.fsencode(f"{self._commit}:{path}\n"))
        stdin.flush()
        header = stdout.readline().split()
        if not header or not header[-1].isdigit():
            raise FileNotFoundError(path)
        content = stdout.read(int(header[-1]) + 1)[:-1]
        if header[0] == b"symlink":
            raise PermissionError(path)
        if header[-2] != b"blob":
            raise FileNotFoundError(path)
        return content

    @cached_property
    def _tree(self) -> tuple[frozenset[str], dict[str, "_Commit"]]:
        listing = self._repository.output("ls-tree", "-r", "-z", "--full-tree", self._commit)
        if listing is None:
            raise UsageError(f"git cannot read commit {self._commit}. Fetch it, and try again.")
        files, links, submodules = set(), {}, {}
        for entry in filter(None, listing.split("\0")):
            details, _, path = entry.partition("\t")
            mode, _, target = details.split()
            if mode == _LINK:
                links[path] = self._repository.output("cat-file", "blob", target) or ""
            elif mode != _SUBMODULE:
                files.add(path)
            elif (self._repository.root / path / ".git").exists():
                inner = Repository(self._repository.root / path)
                if inner.resolve(target):
                    submodules[path] = _Commit(inner, target)
        return _through_links(files, links), submodules

    @cached_property
    def _reader(self) -> "subprocess.Popen[bytes]":
        """One process for all reads, since `watch` can name thousands of files."""
        process = subprocess.Popen(
            ["git", "cat-file", "--batch", "--follow-symlinks"],
            cwd=self._repository.root,
            env=self._repository.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        weakref.finalize(self, process.communicate)
        return process
