"""Whether a change's globs cover what the base's do, in the same place or in one that the files have moved to."""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from wcmatch import glob

from gate.changes.selection import content
from gate.core.repository.snapshot import Snapshot, matching

EVERYTHING = "/**"  # In the whole repository, wherever gate.yml is.


@dataclass(frozen=True)
class Globs:
    config: str
    base_config: str
    files: Snapshot
    base_files: Snapshot

    def narrowed(self, key: str, old: Iterable[str], new: Iterable[str], *, by_file: bool = True) -> Iterator[str]:
        """With `by_file`, a glob moves only if each of its files can be found again."""
        now = [_from_root(pattern, self.config) for pattern in new]
        for written in old:
            pattern = _from_root(written, self.base_config)
            if not any(_covers(wider, pattern) for wider in now) and not self._has_moved(pattern, now, by_file):
                yield f"`{key}` no longer covers `{written.removeprefix('/')}`."

    def _has_moved(self, pattern: str, now: Collection[str], by_file: bool) -> bool:
        before = matching(self.base_files.paths(), pattern)
        if not before or matching(self.files.paths(), pattern):
            return False
        _, tail = _split(pattern)
        globs = (new for new in now if new not in self.files.paths())
        moved = [new for new in globs if _covers(new, posixpath.join(_split(new)[0], tail))] if tail else now
        arrived = {path for new in moved for path in matching(self.files.paths(), new)}.difference(
            self.base_files.paths()
        )
        if not by_file:
            return bool(arrived)
        names, contents = set(map(posixpath.basename, arrived)), {content(self.files, path) for path in arrived}
        return all(posixpath.basename(path) in names or content(self.base_files, path) in contents for path in before)


def _from_root(pattern: str, config: str) -> str:
    path = posixpath.normpath(posixpath.join(glob.escape(posixpath.dirname(config)), pattern.replace("\\", "/")))
    return "**" if path == "." else path.removeprefix("/")


def _covers(new: str, old: str) -> bool:
    """A glob counts for the files that it could match, not only for those that are there today."""
    # A new glob is as wide if it matches the old one's text. The extra folder keeps `*` from passing for `**`.
    return new == old or bool(matching([old.replace("**", "*/*")], new))


def _split(pattern: str) -> tuple[str, str]:
    """Its plain folders, and the rest."""
    parts = pattern.split("/")
    plain = list(takewhile(lambda part: not glob.is_magic(part, flags=glob.BRACE), parts))
    return "/".join(plain), "/".join(parts[len(plain) :])
