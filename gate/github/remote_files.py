"""A commit's files through the API, for when git cannot get it. Only what differs from the checkout is fetched."""

import base64
import hashlib
import posixpath
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gate.core.frozen import Record
from gate.core.repository.git import Repository
from gate.core.repository.snapshot import Snapshot, Unreadable, unread_submodules
from gate.github.event import PullRequest
from gate.github.rest import GitHubError, Rest

_LINK = "120000"
_MOST_LINKS = 20
_MOST_BLOBS = 200  # A workflow has 1,000 requests an hour.


class _Entry(Record):
    path: str
    sha: str
    type: str = "blob"
    mode: str = ""


class _Tree(Record):
    tree: tuple[_Entry, ...]
    truncated: bool = False


class _Blob(Record):
    sha: str = ""
    content: str = ""
    encoding: str = "base64"

    def decoded(self) -> bytes:
        """A damaged prompt would fail on the base, and so hide a regression."""
        with suppress(ValueError):
            if _git_id(content := base64.b64decode(self.content)) == self.sha:
                return content
        raise GitHubError("GitHub's reply holds a damaged file")


class _ChangedFile(Record):
    filename: str
    status: str = "modified"
    previous_filename: str | None = None

    @property
    def name_before(self) -> str:
        return self.previous_filename if self.previous_filename and self.status == "renamed" else self.filename


def _git_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class HostedRepository(Repository):
    """Asks the API for a file that a partial clone cannot download."""

    def __init__(self, root: Path, credentials: Mapping[str, str], rest: Rest) -> None:
        super().__init__(root, credentials)
        self._rest = rest
        self._asked: dict[str, bytes | None] = {}

    def blob(self, id: str, path: str, commit: str) -> bytes:
        try:
            return self._asked.get(id) or super().blob(id, path, commit)
        except Unreadable:
            if id not in self._asked and len(self._asked) < _MOST_BLOBS and None not in self._asked.values():
                self._asked[id] = None
                with suppress(GitHubError):
                    self._asked[id] = self._rest.get(f"git/blobs/{id}", _Blob).decoded()
            if (content := self._asked.get(id)) is None:
                raise
            return content


def top_level_id(rest: Rest, commit: str, name: str) -> str | None:
    """Git's id of a file or folder. Raises `GitHubError`."""
    return next((entry.sha for entry in rest.get(f"git/trees/{commit}", _Tree).tree if entry.path == name), None)


def from_tree(rest: Rest, commit: str, local: Snapshot, repository: Repository) -> Snapshot:
    """Raises `GitHubError`, and so can each later read."""
    listing = rest.get(f"git/trees/{commit}", _Tree, recursive=1)
    if listing.truncated:
        raise GitHubError("the repository has more files than GitHub lists")
    files = _TreeFiles(rest, {entry.path: entry for entry in listing.tree if entry.type == "blob"}, local)
    return repository.completed(files, {entry.path: entry.sha for entry in listing.tree if entry.type == "commit"})


def from_file_list(rest: Rest, commit: str, local: Snapshot, repository: Repository, pull: PullRequest) -> Snapshot:
    """The checkout with the pull request's files put back. Raises `GitHubError`, and so can each later read."""
    files = list(rest.pages(f"pulls/{pull.number}/files", _ChangedFile))
    # The list stops at 3,000 without saying so, and describes the pull request as it is now.
    current = rest.get(f"pulls/{pull.number}", PullRequest)
    if current.head.sha != pull.head.sha:
        raise GitHubError("the pull request has a newer commit")
    if len(files) != (current.changed_files or pull.changed_files):
        raise GitHubError("GitHub does not list all of the pull request's files")
    # A wrong name would leave the real file as it is here, and the change would seem to touch nothing.
    present = local.paths()
    if any(file.filename not in present for file in files if file.status != "removed"):
        raise GitHubError("GitHub lists a file that the checkout does not have")
    new = {file.filename for file in files if file.status in ("added", "copied", "renamed")}
    old = {file.name_before for file in files if file.status not in ("added", "copied")}
    return repository.completed(
        _PutBack(rest, commit, local, repository.root, new - old, old), unread_submodules(local)
    )


@dataclass(frozen=True)
class _TreeFiles:
    rest: Rest
    entries: dict[str, _Entry]
    local: Snapshot
    fetched: dict[str, bytes] = field(default_factory=dict)

    def paths(self) -> Collection[str]:
        return self.entries.keys()

    def read(self, path: str) -> bytes:
        entry = self.entries.get(self._without_links(path))
        if entry is None:
            raise FileNotFoundError(path)
        with suppress(OSError):
            content = self.local.read(entry.path)
            if _git_id(content) == entry.sha:
                return content
        return self._fetch(entry)

    def _fetch(self, entry: _Entry) -> bytes:
        if entry.sha not in self.fetched:
            self.fetched[entry.sha] = self.rest.get(f"git/blobs/{entry.sha}", _Blob).decoded()
        return self.fetched[entry.sha]

    def _without_links(self, path: str) -> str:
        for _ in range(_MOST_LINKS):
            parts = path.split("/")
            steps = (self.entries.get("/".join(parts[:end])) for end in range(1, len(parts) + 1))
            link = next((step for step in steps if step and step.mode == _LINK), None)
            if link is None:
                return path
            target = posixpath.join(posixpath.dirname(link.path), self._fetch(link).decode(errors="replace"))
            path = posixpath.normpath(target + path.removeprefix(link.path))
            if path.split("/")[0] in ("", ".."):
                raise PermissionError(path)
        raise FileNotFoundError(path)


@dataclass(frozen=True)
class _PutBack:
    rest: Rest
    commit: str
    local: Snapshot
    root: Path
    added: set[str]
    changed: set[str]
    fetched: dict[str, bytes] = field(default_factory=dict)

    def paths(self) -> Collection[str]:
        return (set(self.local.paths()) - self.added) | self.changed

    def read(self, path: str) -> bytes:
        if path in self.added:
            raise FileNotFoundError(path)
        # A link reads as its target, which the pull request may have changed under another name.
        if path not in self.changed and (self.root / path).resolve() == self.root / path:
            return self.local.read(path)
        if path not in self.fetched:
            blob = self.rest.get(f"contents/{path}", _Blob, ref=self.commit)
            if blob.encoding != "base64":  # Over 1 MB.
                blob = self.rest.get(f"git/blobs/{blob.sha}", _Blob)
            self.fetched[path] = blob.decoded()
        return self.fetched[path]
