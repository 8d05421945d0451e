"""Runs git in a clone, and gets what a shallow or partial one, or Git LFS, has left on the server."""

import hashlib
import os
import subprocess
import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gate.core.errors import UsageError, quoted
from gate.core.ownership import handing_back
from gate.core.repository.snapshot import Unreadable, lfs_id

_SECONDS = 120
_MOST_SINGLE_DOWNLOADS = 10
_FETCH = ("fetch", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules")
# Git LFS installs hooks wherever it runs, and maintenance would go on in the background.
_DOWNLOAD_SETTINGS = {"core.hooksPath": os.devnull, "maintenance.auto": "false"}
_DOWNLOAD_VARIABLES = {"GIT_NO_LAZY_FETCH": "0", "GIT_LFS_SKIP_SMUDGE": "0"}


class Clone:
    """`credentials` are git settings for a download that fails without them. They are on no command line."""

    def __init__(self, root: Path, credentials: Mapping[str, str] | None = None) -> None:
        self.root = root.resolve()
        self.credentials = credentials or {}
        self._reader: subprocess.Popen[bytes] | None = None
        self._downloads = 0
        self._is_cut_off = False
        self._tried_in_lfs: dict[str, bytes | None] = {}

    def output(self, *arguments: str) -> str | None:
        """What git prints; None when it fails. It downloads nothing."""
        printed = self._run(arguments, self._environment())
        return None if printed is None else os.fsdecode(printed)

    def listing(self, *arguments: str) -> list[str] | None:
        """The entries that git prints for `-z`. A partial clone may have to download its trees first."""
        printed = self._run(arguments, self._environment())
        printed = self._download(*arguments) if printed is None else printed
        return None if printed is None else list(filter(None, os.fsdecode(printed).split("\0")))

    def resolve(self, ref: str) -> str | None:
        """The commit that a ref names; None when it is not in this clone."""
        return self._line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def is_shallow(self) -> bool:
        return self._line("rev-parse", "--is-shallow-repository") == "true"

    def fetch(self, commit: str, source: str = "origin") -> bool:
        """Gets one commit."""
        depth = ["--depth=1"] if self.is_shallow() or not self.resolve("HEAD") else []
        self._download(*_FETCH, *depth, "--end-of-options", source, commit, is_trusted=source == "origin")
        return self.resolve(commit) is not None

    def blob(self, id: str, path: str, commit: str) -> bytes:
        """The content of a file that the commit has. Raises `Unreadable`."""
        content = self._stored(id)
        if content is None and not self._is_cut_off:
            self._downloads += 1
            if self._downloads % _MOST_SINGLE_DOWNLOADS == 0:
                self._download_the_rest(commit)
            content = self._download("cat-file", "blob", id)
            self._is_cut_off = content is None  # Thousands more would each take as long to fail.
        if content is None:
            raise Unreadable(
                f"git could not download {quoted(path)}. Use a checkout with no filter, and not sparse.", id
            )
        return content

    def from_lfs(self, path: str, pointer: bytes) -> bytes | None:
        """The content that a Git LFS pointer stands for, if it can be had."""
        if (id := lfs_id(pointer)) and id not in self._tried_in_lfs:
            copies = (copy for copy in self._lfs_copies(path, pointer, id) if copy is not None)
            self._tried_in_lfs[id] = next((copy for copy in copies if hashlib.sha256(copy).hexdigest() == id), None)
        return self._tried_in_lfs.get(id or "")

    def _lfs_copies(self, path: str, pointer: bytes, id: str) -> Iterator[bytes | None]:
        with suppress(OSError):
            yield (self._git_folder / "lfs" / "objects" / id[:2] / id[2:4] / id).read_bytes()
        if blob := self._run(("hash-object", "--stdin"), self._environment(), pointer):
            yield self._download("cat-file", "--filters", f"--path={path}", blob.decode().strip())
        # The checkout may have no filter for the path.
        yield self._download("lfs", "smudge", "--", path, given=pointer)

    @cached_property
    def _git_folder(self) -> Path:
        return self.root / (self._line("rev-parse", "--git-common-dir") or ".git")

    def _stored(self, id: str) -> bytes | None:
        """One process does all reads, since `watch` can name thousands of files."""
        if self._reader is None:
            self._reader = subprocess.Popen(
                ["git", "cat-file", "--batch"],
                cwd=self.root,
                env=self._environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self._close_reader = weakref.finalize(self, self._reader.communicate)
        stdin, stdout = self._reader.stdin, self._reader.stdout
        assert stdin is not None
        assert stdout is not None
        stdin.write(f"{id}\n".encode())
        stdin.flush()
        header = stdout.readline().split()
        if header and header[-1].isdigit():
            content = stdout.read(int(header[-1]) + 1)
            if len(content) > int(header[-1]):
                return content[:-1]
        self._close_reader()  # Some versions of git end at a missing object.
        self._reader = None
        return None

    def _download_the_rest(self, commit: str) -> None:
        objects = self.output("rev-list", "--objects", "--no-walk", "--missing=print", commit, "--") or ""
        if missing := "".join(f"{line[1:]}\n" for line in objects.splitlines() if line.startswith("?")):
            command = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--filter=blob:none", "--stdin", "origin")
            self._download(*command, given=missing.encode())

    def _download(self, *arguments: str, given: bytes = b"", is_trusted: bool = True) -> bytes | None:
        """An address from a commit is not trusted: git then allows only the protocols that it does for submodules."""
        variables = _DOWNLOAD_VARIABLES | ({} if is_trusted else {"GIT_PROTOCOL_FROM_USER": "0"})
        # Ours go second: next to a header that the checkout kept, GitHub refuses both.
        attempts = [{}, self.credentials] if self.credentials else [{}]
        with handing_back([self._git_folder]):
            for credentials in attempts:
                env = self._environment({**_DOWNLOAD_SETTINGS, **credentials}) | variables
                if (printed := self._run(arguments, env, given)) is not None:
                    return printed
        return None

    def _line(self, *arguments: str) -> str | None:
        return (self.output(*arguments) or "").strip() or None

    def _run(self, arguments: tuple[str, ...], env: Mapping[str, str], given: bytes = b"") -> bytes | None:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.root, env=env, input=given, capture_output=True, timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            return None
        except FileNotFoundError as error:
            raise UsageError(f"Could not run git in {self.root}. Install git and put it on the PATH.") from error
        return done.stdout if done.returncode == 0 else None

    def _environment(self, config: Mapping[str, str] | None = None) -> dict[str, str]:
        # In a container, root works on a checkout that another user owns.
        settings = {"safe.directory": str(self.root), "core.fsmonitor": "false", **(config or {})}
        env = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
        env |= {"GIT_DIR": str(self.root / ".git"), "GIT_WORK_TREE": str(self.root)}
        start = int(env.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings.items(), start):
            env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return env | {"GIT_CONFIG_COUNT": str(start + len(settings))}
