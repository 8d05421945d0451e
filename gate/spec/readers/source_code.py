"""Parses the user's source code, and finds the repository's files that it imports. None of it is run."""

import ast
import posixpath
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from gate.core.encoding import EncodingError, decode, decode_python
from gate.core.errors import Problem
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot, Unreadable, unread_submodules
from gate.spec.javascript.imports import SCRIPT_SUFFIXES, Imports

_RELATIVE = lazy_re(r"""["'](\.\.?/[^"'\n]+)["']""")
_IMPORTED = lazy_re(r"""\b(?:from|import|require)[\s(]*+["']([^"'\n]+)["']""")


class ImportedName(NamedTuple):
    """`from ..module import member` has the level 2. `import module` has the level 0, and no member."""

    level: int
    module: str
    member: str
    line: int


def read_module(_path: str, data: bytes, remedy: str = "Correct it.") -> ast.Module:
    """Raises `Problem` or `EncodingError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(decode_python(data))
    except (SyntaxError, RecursionError, MemoryError, ValueError) as error:
        raise not_python(error, remedy) from None


def not_python(error: Exception, remedy: str = "Correct it.") -> Problem:
    why = getattr(error, "msg", "it is too deeply nested or not text")
    return Problem(f"this cannot be read as Python: {why}", remedy, getattr(error, "lineno", None) or 1)


def imported_names(tree: ast.Module) -> Iterator[ImportedName]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (ImportedName(0, alias.name, "", node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (ImportedName(node.level, node.module or "", alias.name, node.lineno) for alias in node.names)


def module_paths(module: str, folders: Iterable[str]) -> list[str]:
    """Where a module's file would be, under each of the folders."""
    stems = (posixpath.join(folder, module.replace(".", "/")) for folder in folders)
    return [stem + ending for stem in stems for ending in (".py", "/__init__.py")]


def with_imports(start: Iterable[str], folder: str, snapshot: Snapshot, paths: Collection[str]) -> set[str]:
    """Those files, and all that they lead to. `folder` is where the program starts.

    A submodule that cannot be read stands for its files. Raises `Unreadable`.
    """
    unread = unread_submodules(snapshot)
    imports = Imports(snapshot, paths)
    found = set(start)
    waiting = list(found)
    roots = {folder, posixpath.join(folder, "src"), "", "src", *map(posixpath.dirname, found)}
    while waiting:
        path = waiting.pop()
        candidates = set(map(posixpath.normpath, _candidates(path, roots, snapshot, imports)))
        new = {*(each for each in candidates if each in paths), *holding(unread, candidates)} - found
        found |= new
        waiting += new
    return found


def holding(folders: Iterable[str], paths: Collection[str]) -> set[str]:
    """The folders that are, or would hold, one of the paths."""
    return {folder for folder in folders if any(f"{path}/".startswith(f"{folder}/") for path in paths)}


def _candidates(path: str, roots: Collection[str], snapshot: Snapshot, imports: Imports) -> Iterator[str]:
    try:
        if path.endswith(".py"):
            yield from _python(path, read_module(path, snapshot.read(path)), roots)
        elif path.endswith(SCRIPT_SUFFIXES):
            yield from _script(path, decode(snapshot.read(path)), imports)
    except Unreadable:
        raise
    except (OSError, EncodingError, Problem):  # The program will say so itself when it runs.
        return


def _python(path: str, tree: ast.Module, roots: Collection[str]) -> Iterator[str]:
    for level, module, member, _ in imported_names(tree):
        folders = [posixpath.join(path, *[".."] * level)] if level else roots
        parts = f"{module}.{member}".strip(".").split(".")
        for end in range(len(parts)):
            yield from module_paths(".".join(parts[: end + 1]), folders)
    yield posixpath.join(path, "..", "__init__.py")


def _script(path: str, text: str, imports: Imports) -> Iterator[str]:
    for target in _RELATIVE.findall(text):
        yield from imports.candidates(path, target)
    for target in _IMPORTED.findall(text):
        if not target.startswith("."):
            yield from imports.candidates(path, target)
            yield from imports.settings(path) if imports.find(path, target) else ()
