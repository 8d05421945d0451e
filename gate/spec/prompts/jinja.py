"""Has `sandbox.py` render a Jinja template, and hands it the repository's files that it names."""

import json
import os
import posixpath
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from gate.core.encoding import EncodingError, decode
from gate.core.errors import Mistake, quoted
from gate.core.patterns import lazy_re
from gate.spec import bounds
from gate.spec.prompts.part import PromptPart, Variables, no_value, read_text
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

SECONDS = 10  # Of processor time.
_MEMORY = 512 * 2**20
_SUFFIXES = {".j2", ".jinja", ".jinja2"}
_STATEMENT = lazy_re(r"\{%[-+]?\s*+(?:if|for|include|extends|import|from|block|macro|set|raw|with|filter)\b")
_EXPRESSION = lazy_re(r"\{\{-?\s*+([^\W\d]\w*+)[\w.]*+(?:\s*+[|\[(~]|\s++(?:if|or)\b)")
_UNDEFINED = lazy_re(r"'(\w+)' is undefined|'dict object' has no attribute '(\w+)'")
_TOO_MUCH = "the template takes too much time or memory", "Look for a loop or a text that grows without end."


def has_suffix(path: str) -> bool:
    return not _SUFFIXES.isdisjoint(PurePosixPath(path.lower()).suffixes)


def has_logic(text: str, variables: Variables) -> bool:
    return bool(_STATEMENT.search(text)) or any(name in variables for name in _EXPRESSION.findall(text))


def render(files: Files, part: PromptPart, variables: Variables, at: Node) -> PromptPart | None:
    templates = _Templates(files, part.place.path, at)
    request = {"text": part.text, "path": "", "variables": _spelt(variables)}
    outcome = _converse(request | {"bytes": bounds.FILE_BYTES, "memory": _MEMORY, "seconds": SECONDS}, templates)
    if "text" in outcome:
        watched = (part.place.path, *templates.named)
        return replace(part, text=outcome["text"], read=(*part.read, *templates.read), watched=watched)
    path, line = outcome["path"], outcome["line"] or 1
    if not path:
        path, line = part.place.path, part.line(line)
    files.mistakes.append(Mistake(path, line, *_explained(outcome["error"], outcome["why"], variables)))
    return None


def _explained(kind: str, why: str, variables: Variables) -> tuple[str, str]:
    if kind == "UndefinedError" and (name := _UNDEFINED.fullmatch(why)):
        return no_value(name[1] or name[2], variables)
    if kind == "TemplateNotFound":
        remedy = "Name a file of the repository, from this template's folder or one above it."
        return f"there is no template {quoted(why)}", remedy
    if kind == "RecursionError":
        return "the template is nested too deeply, or includes itself", "Take one step out of the circle."
    if kind == "MemoryError":
        return _TOO_MUCH
    remedy = "Correct it. If the text is not a template, give its source `template: plain`."
    return f"this cannot be rendered as Jinja: {quoted(why)}", remedy


def _converse(request: dict[str, Any], templates: "_Templates") -> dict[str, Any]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sandbox.py"))]
    env = {**os.environ, "PYTHONHASHSEED": "0"}
    pipe = subprocess.PIPE
    with suppress(BrokenPipeError), subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, text=True) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        timer = threading.Timer(6 * SECONDS, child.kill)
        timer.start()
        try:
            print(json.dumps(request), file=child.stdin, flush=True)
            while (line := child.stdout.readline()).endswith("\n"):
                match message := json.loads(line):
                    case {"read": name}:
                        print(json.dumps(templates.load(name)), file=child.stdin, flush=True)
                    case {"note": pattern}:
                        print(json.dumps(templates.note(pattern)), file=child.stdin, flush=True)
                    case _:
                        return dict(message)
        finally:
            timer.cancel()
            child.kill()
    return {"error": "MemoryError", "why": "", "path": "", "line": 1}


def _spelt(value: object) -> object:
    if isinstance(value, dict):
        return {key: _spelt(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_spelt, value))
    return {"\0": value.spelling} if hasattr(value, "spelling") else value


class _Templates:
    """The folder that names start from is set in the user's code, so each one that it may be is tried."""

    def __init__(self, files: Files, start: str, at: Node) -> None:
        self._files, self._start, self._at = files, start, at
        self.read: dict[str, None] = {}
        self.named: set[str] = set()

    def load(self, name: str) -> dict[str, str] | None:
        paths = self._meant_by(name)
        self.named.update(paths)
        if not paths:
            return None
        self.read[paths[0]] = None
        return {"path": paths[0], "text": self._files.parse(paths[0], self._at, read_text) or ""}

    def note(self, pattern: str) -> list[str]:
        """The text of each file that the name may stand for, and that is not read yet."""
        paths = set(self._matching(pattern) if "*" in pattern else self._meant_by(pattern))
        new = sorted(paths.difference(self.read))
        self.named |= paths
        texts = []
        for path in new:
            with suppress(OSError, EncodingError):
                texts.append(decode(self._files.snapshot.read(path)))
        return [text for text in texts if "{%" in text]

    def _meant_by(self, name: str) -> list[str]:
        folders = [*PurePosixPath(self._start).parents, *(PurePosixPath(path).parent for path in self.read)]
        paths = dict.fromkeys(posixpath.normpath(f"{folder}/{name}") for folder in folders)
        found = [path for path in paths if path in self._files.paths]
        elsewhere = [] if found else [path for path in self._files.paths if path.endswith(f"/{name}")]
        return sorted(found, key=self._start.__eq__) or (elsewhere if len(elsewhere) == 1 else [])

    def _matching(self, pattern: str) -> list[str]:
        """A name that is all unknown may be any template near those that were read."""
        if pattern.strip("*"):
            folders = ["*/", ""] if "/" in pattern and pattern[0] != "*" else self._folders()
            return [it for it in self._files.paths if any(fnmatchcase(it, each + pattern) for each in folders)]
        kinds, near = {posixpath.splitext(path)[1] for path in (self._start, *self.read)}, tuple(self._folders())
        return [
            path
            for path in self._files.paths
            if path.startswith(near) and (has_suffix(path) or posixpath.splitext(path)[1] in kinds)
        ]

    def _folders(self) -> list[str]:
        return [posixpath.join(posixpath.dirname(path), "") for path in (self._start, *self.read)]
