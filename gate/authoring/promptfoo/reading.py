"""Reads a promptfoo configuration and the files that it names, and keeps the list of what is left out."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from gate.core.encoding import decode
from gate.core.errors import Mistake, Problem, quoted
from gate.spec import bounds
from gate.spec.promptfoo.sheets import as_test, read_sheet
from gate.spec.readers.document import Document, read_json
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node

FILE = "file://"
_CODE = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".py", ".rb", ".go", ".sh")


@dataclass(frozen=True)
class NotCarried:
    what: str  # `assertion`, `test`, `prompt`, `provider` or `setting`.
    path: str
    line: int
    reason: str


class PromptfooFiles:
    """Paths in the configuration are relative to its own folder."""

    def __init__(self, files: Files, path: str) -> None:
        self._mistakes: list[Mistake] = []
        self._files = Files(files.snapshot, path, self._mistakes)
        self._gate_folder = files.folder
        self.root = self._files.document(path, ours=False) or Node(path, Document(), self._mistakes, None)
        self.left_out = dict.fromkeys(NotCarried("setting", it.path, it.line, it.message) for it in self._mistakes)

    def leave_out(self, what: str, node: Node, reason: str) -> None:
        self.left_out[NotCarried(what, node.path, node.place.line, reason)] = None

    @contextmanager
    def trying(self, what: str, node: Node) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.leave_out(what, node, problem.message)

    def source(self, node: Node) -> str:
        """How gate.yml names a value."""
        path = posixpath.relpath(f"/{node.path}", f"/{self._gate_folder}")
        return f"{path}#{'.'.join(map(str, node.route))}" if node.route else path

    def paths(self, written: str) -> list[str]:
        """Raises `Problem`, as do the methods that read."""
        written = written.removeprefix(FILE)
        if "://" in written:
            raise Problem(f"{quoted(written)} is not in the repository", "")
        if written.startswith("exec:") or written.partition(":")[0].lower().endswith(_CODE):
            raise Problem(f"{quoted(written)} is code, which is not run", "")
        if not (found := self._files.glob(written, self.root)):
            raise Problem(f"there is no file {quoted(written)}", "")
        return found

    def text(self, path: str) -> Node:
        self._mistakes.clear()
        text = self._files.parse(path, self.root, _text)
        return Node(path, Document(), self._mistakes, self._checked(path, text))

    def value(self, path: str) -> Node:
        """YAML and JSON as data, and any other file as text."""
        if not path.lower().endswith(DATA_SUFFIXES):
            return self.text(path)
        self._mistakes.clear()
        node: Node = self._checked(path, self._files.document(path, self.root, ours=False))
        return node

    def _checked(self, path: str, content: Any) -> Any:
        if content is None:
            why = f": {self._mistakes[0].message}" if self._mistakes else ""
            raise Problem(f"{quoted(path)} cannot be read{why}", "")
        return content

    def resolved(self, node: Node) -> Node:
        """What a `$ref` or a `file://` stands for."""
        for _ in range(bounds.NESTING):
            if isinstance(node.value, str) and node.value.startswith(FILE):
                first, *others = self.paths(node.value)
                if others:
                    raise Problem(f"{quoted(node.value)} names several files", "")
                return self.value(first)
            if not isinstance(reference := node["$ref"].value, str):
                return node
            file, _, route = reference.partition("#")
            node = self.value(self.paths(file)[0]) if file else self.root
            for step in filter(None, route.split("/")):
                node = node[int(step) if isinstance(node.value, list) and step.isdecimal() else step]
            if node.value is None:
                break
        raise Problem(f"the reference {quoted(reference)} leads to nothing", "")

    def tests(self) -> Iterator[Node]:
        for item in self.root["tests"].each():
            with self.trying("test", item):
                written = item["path"].value or item.value
                if isinstance(written, str):
                    yield from (test for path in self.paths(written) for test in self._tests_in(path))
                else:
                    yield from self.resolved(item).each()

    def _tests_in(self, path: str) -> list[Node]:
        if path.lower().endswith(DATA_SUFFIXES):
            root = self.value(path)
            return (root["tests"] if "tests" in root.names() else root).each()
        if path.lower().endswith(".jsonl"):
            lines = enumerate(self.text(path).value.split("\n"), 1)
            found = [(number, read_json(line).value) for number, line in lines if line.strip()]
        elif path.lower().endswith(".csv"):
            table = read_sheet(self.text(path).value)
            self.left_out |= dict.fromkeys(NotCarried("test", path, it.line, it.message) for it in table.problems)
            found = [(row.line, as_test(table, row)) for row in table.rows]
        else:
            raise Problem(f"{quoted(path)} is not YAML, JSON, JSON Lines or CSV", "")
        tests = [test for _, test in found]
        document = Document(tests, {id(tests): (tests, {index: line for index, (line, _) in enumerate(found)})})
        return replace(self.root, path=path, document=document, value=tests).each()


def _text(_path: str, data: bytes) -> str:
    return decode(data)
