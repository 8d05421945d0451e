"""The files whose change selects an agent or a real tool, each with a hash of its content."""

import hashlib
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from gate.core.encoding import EncodingError, decode
from gate.core.repository.snapshot import Unreadable, lfs_id, loose_end, matching
from gate.spec.config import AgentConfig
from gate.spec.programs import RealTool
from gate.spec.prompts.reading import read_prompt
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.source_code import holding, with_imports

# Never an input, unless `watch` names it.
_NOT_CODE = (
    "**/gate-out",
    "**/__pycache__",
    ".github/{workflows,CODEOWNERS}",
    "{README,CHANGELOG,CONTRIBUTING,LICENSE}{,.*}",
)
_REPORTS = ("run.json", "comment.md", "junit.xml", "report.html", "results.sarif")


def watched(files: Files, config: AgentConfig | RealTool, node: Node, ours: Collection[str]) -> dict[str, str]:
    """With no `watch`, a program watches all but `ours`, the gate's own files: what it reads cannot be known."""
    pairs = zip(config.watch, node["watch"].each(), strict=True)
    paths = {path for pattern, at in pairs for path in files.glob(pattern, at, to_watch=True) or ()}
    if isinstance(config, AgentConfig):
        paths |= read_prompt(files, config, node).watched
    if _command(config) or config.python:
        everything = files.paths.union(files.unread)
        if config.watch:
            paths |= with_imports(started(files, config), files.folder, files.snapshot, everything)
        else:
            paths |= started(files, config)
            paths |= everything.difference(
                ours, _reports(files), *(matching(everything, pattern) for pattern in _NOT_CODE)
            )
    return {path: _hash(files, path) for path in sorted(paths)}


def started(files: Files, config: AgentConfig | RealTool) -> set[str]:
    """The scripts and modules that a program's entry names, and that are there."""
    named = set(_named(files, _command(config), config.python))
    return named.intersection(files.paths.union(files.unread)) | holding(files.unread, named)


def _command(config: AgentConfig | RealTool) -> tuple[str, ...]:
    return (config.command if isinstance(config, AgentConfig) else config.mcp) or ()


def _named(files: Files, command: Iterable[str], function: str | None) -> Iterator[str]:
    """Where the script or the module that is started would be."""
    for word in (*command, (function or "").partition(":")[0]):
        module = word.replace(".", "/")
        modules = (f"{root}{module}{end}" for root in ("", "src/") for end in (".py", "/__init__.py", "/__main__.py"))
        for path in (word, *modules):
            yield posixpath.normpath(posixpath.join(files.folder, path))


def _hash(files: Files, path: str) -> str:
    """What cannot be read goes by git's name for it, which changes whenever it does."""
    if path in files.unread:
        return files.unread[path][:20]
    try:
        data = files.snapshot.read(path)
    except Unreadable as error:
        return error.id[:20]
    except OSError:  # A link to nothing, or to the outside.
        data = os.fsencode(loose_end(files.snapshot, path) or "")
    if id := lfs_id(data):
        return id[:20]
    with suppress(EncodingError):
        data = decode(data).encode()
    return hashlib.sha256(data).hexdigest()[:20]


def _reports(files: Files) -> Iterator[str]:
    """What earlier runs wrote, whichever folder they were given. A run that is resumed has only its run.json left."""
    for path in (path for path in files.paths if posixpath.basename(path) == "run.json"):
        folder = posixpath.dirname(path)
        with suppress(OSError):
            if posixpath.join(folder, "results.sarif") in files.paths or b'"gate_version":' in files.snapshot.read(
                path
            ):
                yield from (posixpath.join(folder, name) for name in _REPORTS)
