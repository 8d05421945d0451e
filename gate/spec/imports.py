"""The repository's files that a program's own code imports, found without running it."""

import ast
import posixpath
from collections.abc import Collection, Iterable, Iterator

from gate.core.encoding import EncodingError, decode
from gate.core.patterns import lazy_re
from gate.core.snapshot import Snapshot

_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_RELATIVE = lazy_re(r"""["'](\.\.?/[^"'\n]+)["']""")


def with_imports(start: Iterable[str], folder: str, snapshot: Snapshot, paths: Collection[str]) -> set[str]:
    """Those files, and all that they lead to. `folder` is where the program starts."""
    found = set(start)
    waiting = list(found)
    roots = {folder, posixpath.join(folder, "src"), "", "src", *map(posixpath.dirname, found)}
    while waiting:
        path = waiting.pop()
        new = {each for each in map(posixpath.normpath, _candidates(path, roots, snapshot)) if each in paths} - found
        found |= new
        waiting += new
    return found


def _candidates(path: str, roots: Collection[str], snapshot: Snapshot) -> Iterator[str]:
    try:
        text = decode(snapshot.read(path)) if path.endswith((".py", *_SCRIPTS)) else ""
        yield from _python(path, text, roots) if path.endswith(".py") else _script(path, text)
    except (OSError, EncodingError, SyntaxError, ValueError, RecursionError):
        return  # The program will say so itself when it runs.


def _python(path: str, text: str, roots: Collection[str]) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            names, places = [alias.name for alias in node.names], roots
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
            places = [posixpath.join(path, *[".."] * node.level)] if node.level else roots
        else:
            continue
        for parts in (name.split(".") for name in names):
            stems = (posixpath.join(place, *parts[: end + 1]) for place in places for end in range(len(parts)))
            yield from (stem + ending for stem in stems for ending in (".py", "/__init__.py"))
    yield posixpath.join(path, "..", "__init__.py")


def _script(path: str, text: str) -> Iterator[str]:
    for target in _RELATIVE.findall(text):
        stem = posixpath.join(path, "..", target)
        yield stem
        # TypeScript imports `x.ts` as `x.js`.
        bases = (stem, stem.removesuffix(".js"), f"{stem}/index")
        yield from (base + ending for base in bases for ending in _SCRIPTS)
