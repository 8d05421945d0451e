"""Changed files as a diff that `git apply` takes."""

import difflib
import re
from collections.abc import Iterator, Mapping

_NO_LINE_END = b"\n\\ No newline at end of file\n"


def unified_diff(changes: Mapping[str, tuple[bytes, bytes]]) -> bytes:
    """`changes` has each file's bytes before and after, by its path from the repository's root."""
    return b"".join(line for path in sorted(changes) for line in _file_diff(path, *changes[path]))


def _file_diff(path: str, before: bytes, after: bytes) -> Iterator[bytes]:
    old, new = (_name(f"{side}/{path}") for side in "ab")
    # With no `diff --git` line, git would read the paths from the folder in which it is run.
    yield b"diff --git %s %s\n" % (old, new)
    for line in difflib.diff_bytes(difflib.unified_diff, _lines(before), _lines(after), old, new):
        yield line if line.endswith(b"\n") else line + _NO_LINE_END


def _lines(data: bytes) -> list[bytes]:
    """Only a line feed ends a line for git."""
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _name(path: str) -> bytes:
    raw = path.encode(errors="surrogateescape")
    return b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", raw) if re.search(rb'[ "\\]', raw) else raw
