"""Whether a trial of the base read a file that git ignores, and that was built from the change.

The base would then fail as the change does, and a regression would pass for an old failure.
"""

import filecmp
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gate.agents.kinds.links import LONG_AGO, size_of, was_read
from gate.core.patterns import lazy_re
from gate.core.repository.git import Repository
from gate.text.source_words import Phrase, phrases_in

_ONLY_QUOTES = lazy_re(r"(?i)(\b|_)(tests?|specs?|docs?|snap(shot)?s?|fixtures?|cassettes?|readme|changelog)(\b|_)")
_MAY_BE_CASES = (".yml", ".yaml", ".json", ".jsonl", ".csv")
_COMPILED = (".go", ".rs", ".java", ".kt", ".scala", ".cs", ".c", ".cc", ".cpp", ".h", ".swift", ".pyx")
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm", b"MZ\x90")
_ARCHIVES = {".jar": _COMPILED, ".pyz": (".py",), ".pex": (".py",), ".whl": (".py",)}
_LIKENESS = 0.25  # The share of a source's phrases that a build of it keeps, at the least.
_MOST_SOURCE_BYTES = 2_000_000
_MOST_BUILD_BYTES = 20_000_000


@dataclass
class Builds:
    """`base` is the first copy of the base, and `ignored` the files that it took from the checkout."""

    checkout: Path
    base: Path
    tracked: Collection[str]
    watched: Collection[str]
    ignored: set[str]
    counts_all_as_read: bool
    _found: str | None = None

    def read_in(self, top: Path) -> str | None:
        """One that has been read in that copy, and not built again there."""
        for path in [] if self._found else sorted(self.ignored):
            file = f"{top}/{path}"
            if (self.counts_all_as_read or was_read(file)) and _is_untouched(file):
                self.ignored.remove(path)
                if not Path(path).name.startswith(".env") and self._is_from_change(self.checkout / path):
                    self._found = path
                    break
        return self._found

    def _is_from_change(self, file: Path) -> bool:
        content = _start_of(file, _MOST_BUILD_BYTES)
        sources = _COMPILED if content.startswith(_MACHINE_CODE) else _ARCHIVES.get(file.suffix, ())
        if any(path.endswith(sources) for path in self._changes):
            return True
        wanted = {phrase for old, new in self._changes.values() for phrase in old | new}
        held = wanted.intersection(_phrases(content)) if wanted else set()
        if only_new := {phrase for old, new in self._changes.values() for phrase in held & new - old}:
            for path in self.tracked:
                only_new.difference_update(_phrases(_start_of(self.base / path, _MOST_SOURCE_BYTES)))
        # A change that only deletes may have no text of its own. Its build is like the source, and lacks the same.
        lacks = (old - new - held and len(held & new) > len(new) * _LIKENESS for old, new in self._changes.values())
        return bool(only_new) or any(lacks)

    @cached_property
    def _changes(self) -> dict[str, tuple[set[Phrase], set[Phrase]]]:
        """Each changed file's phrases, before and after. Tests and cases may quote data that git ignores."""
        added = set(Repository(self.checkout).work_tree().paths()).difference(self.tracked)
        paths = {*self.watched, *(path for path in added if not path.endswith(_MAY_BE_CASES))}
        pairs = {path: (self.base / path, self.checkout / path) for path in paths if not _ONLY_QUOTES.search(path)}
        return {
            path: (set(_phrases(_start_of(old, _MOST_SOURCE_BYTES))), set(_phrases(_start_of(new, _MOST_SOURCE_BYTES))))
            for path, (old, new) in pairs.items()
            if size_of(old) != size_of(new) or (old.is_file() and new.is_file() and not filecmp.cmp(old, new, False))
        }


def _is_untouched(file: str) -> bool:
    with suppress(OSError):
        return Path(file).is_symlink() or os.lstat(file).st_mtime == LONG_AGO
    return False


def _start_of(file: Path, size: int) -> bytes:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(size)
    return b""


def _phrases(content: bytes) -> Iterator[Phrase]:
    return phrases_in(content.decode(errors="replace"))
