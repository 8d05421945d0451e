"""The files in which a user's own agent could be, with paths from the folder that gate.yml will be in."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from gate.core.encoding import EncodingError, decode
from gate.core.snapshot import Snapshot
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

_ELSEWHERE = re.compile(
    r"\..*|node_modules|bower_components|_?vendor(s|ed)?|(third|3rd)[-_]?party|externals?|site-packages|venv|dist|build"
    r"|target|gate-out|docs?|documentation|blog|_posts|wiki|(__)?(tests?|mocks|snapshots|fixtures)(__)?|testdata|evals?"
    r"|examples?|samples?|archived?|old|deprecated|locales?|i18n",
    re.IGNORECASE,
)
_NOT_OURS = re.compile(r"(test_|conftest\.|\.).*|.*(_test|\.test|\.spec|\.min|\.d|-lock)\.\w+")
_LARGEST = 2**20


class AgentFiles:
    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self._files = Files(snapshot, posixpath.join(folder, "gate.yml"))
        self._prefix = f"{folder}/" if folder else ""
        inside = [path.removeprefix(self._prefix) for path in snapshot.paths() if path.startswith(self._prefix)]
        environments = tuple(path.removesuffix("pyvenv.cfg") for path in inside if path.endswith("/pyvenv.cfg"))
        self.paths = frozenset(path for path in inside if _is_own(path) and not path.startswith(environments))

    def texts(self, *suffixes: str) -> Iterator[tuple[str, str]]:
        """Each such file that is text of a sensible size, the shallowest first."""
        for path in sorted(self.paths, key=lambda path: (path.count("/"), path)):
            if path.lower().endswith(suffixes) and (text := self.text(path)):
                yield path, text

    def text(self, path: str) -> str:
        with suppress(OSError, EncodingError):
            if len(data := self._files.snapshot.read(self._prefix + path)) <= _LARGEST:
                return decode(data)
        return ""

    def document(self, path: str) -> Node | None:
        return self._files.document(self._prefix + path, Node(path, Document(), [], None), ours=False)


def values_in(spot: Node) -> Iterator[Node]:
    """The spot, and every value under it."""
    yield spot
    if isinstance(spot.value, dict | list):
        for inner in spot.each() if isinstance(spot.value, list) else (spot[name] for name in spot.names()):
            yield from values_in(inner)


def key_of(spot: Node) -> str:
    return ".".join(map(str, spot.route))


def _is_own(path: str) -> bool:
    *folders, name = path.split("/")
    is_nameable = path.isprintable() and not set(path) & set("#\\")
    return is_nameable and not _NOT_OURS.fullmatch(name) and not any(map(_ELSEWHERE.fullmatch, folders))
