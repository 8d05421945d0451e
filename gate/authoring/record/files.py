"""The files that recorded fixtures go to, and which goes where. What a file already holds stays, comments included."""

import json
import posixpath
import textwrap
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, Self

import yaml

from gate.core.arguments import matches
from gate.core.encoding import decode, encode_like
from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.repository.snapshot import Snapshot
from gate.spec.project import Case, Project
from gate.spec.readers.document import read_json
from gate.spec.readers.yaml_reader import LOADER, read_yaml
from gate.spec.readers.yaml_writer import append_item
from gate.spec.suite_format import Fixture

_KEY = "fixtures"
_NEW = b"version: 1\nfixtures: []\n"


@dataclass
class RecordedFile:
    path: str
    content: bytes
    held: tuple[Fixture, ...]
    added: list[Fixture] = field(default_factory=list)

    @classmethod
    def open(cls, snapshot: Snapshot, path: str) -> Self:
        """Raises `UsageError` unless the file is absent, empty or a list of fixtures."""
        try:
            content = b""
            with suppress(FileNotFoundError):
                content = snapshot.read(path)
            if not decode(content).strip():
                content = b"[]\n" if _is_json(path) else _NEW
            file = cls(path, content, _fixtures(content, path))
            replace(file, added=[Fixture(tool="probe", result=None)]).written()  # Before any real call is spent on it.
        except (OSError, ValueError, UsageError, yaml.YAMLError):
            problem = f"{path} is not a list of fixtures that can be added to."
            raise UsageError(f"{problem} Name another file with --to.") from None
        return file

    @property
    def fixtures(self) -> tuple[Fixture, ...]:
        return (*self.held, *self.added)

    def written(self) -> bytes:
        """Sorted, so that the order in which trials ended does not show in a diff."""
        added = sorted(self.added, key=lambda fixture: (fixture.tool, json.dumps(fixture.args, sort_keys=True)))
        text = decode(self.content)
        for fixture in added:
            text = _appended(text, fixture.model_dump(exclude_unset=True), is_json=_is_json(self.path))
        content = encode_like(self.content, text)
        if _fixtures(content, self.path) != (*self.held, *added):
            raise UsageError(f"The layout of {self.path} cannot be added to. Name another file with --to.")
        return content


class FixturePool:
    """The fixtures that a recording has gathered. `to` is the one file for them all, if the user named it."""

    def __init__(self, project: Project, snapshot: Snapshot, to: str | None) -> None:
        self._project = project
        self._snapshot = snapshot
        self._to = to
        self._files: dict[str, RecordedFile] = {}
        self._readers: dict[str, set[str]] = defaultdict(set)
        for case in project.cases.values():
            for path in case.fixture_files:
                self._readers[path].add(case.agent)
        # For each suite, the files that it needs and does not list.
        self.unlisted: dict[str, dict[str, None]] = defaultdict(dict)

    @property
    def grown(self) -> list[RecordedFile]:
        return [file for _, file in sorted(self._files.items()) if file.added]

    def served(self, case: Case) -> Case:
        """The case as it will be once the recording is written, and its suite lists the file."""
        added = (each for path in case.fixture_files if path in self._files for each in self._files[path].added)
        fallback = self._fallback(case)
        more = () if fallback in case.fixture_files else self._file(fallback).fixtures
        return replace(case, suite_fixtures=(*case.suite_fixtures, *added, *more))

    def answers(self, case: Case, tool: str, args: Json) -> bool:
        """A fixture recorded just now answers only its own call: with one more argument, the result may differ."""
        if any(_fits(each, tool, args) for each in (*case.fixtures, *case.suite_fixtures)):
            return True
        for path in (*case.fixture_files, self._fallback(case)):
            file = self._files.get(path)
            if file and (
                any(_fits(each, tool, args) for each in file.held)
                or any(_fits(each, tool, args) and matches(args, each.args) for each in file.added)
            ):
                self._note(case, path)
                return True
        return False

    def add(self, case: Case, fixture: Fixture) -> None:
        listed = () if self._to else (path for path in case.fixture_files if self._takes(path, case, fixture.tool))
        path = next(iter(listed), self._fallback(case))
        self._file(path).added.append(fixture)
        self._note(case, path)

    def _fallback(self, case: Case) -> str:
        """Where fixtures go when none of the suite's own files will do."""
        name = f"{PurePosixPath(case.suite_path).stem}.{case.agent}.yml"
        return self._to or posixpath.join(posixpath.dirname(self._project.path), "fixtures", name)

    def _takes(self, path: str, case: Case, tool: str) -> bool:
        """A file that other agents' suites share can hold only the tools that they all have."""
        others = (self._project.agents[name] for name in self._readers[path] - {case.agent})
        if not all(any(each.name == tool for member in agent.team for each in member.tools) for agent in others):
            return False
        try:
            self._file(path)
        except UsageError:
            return False
        return True

    def _file(self, path: str) -> RecordedFile:
        if path not in self._files:
            self._files[path] = RecordedFile.open(self._snapshot, path)
        return self._files[path]

    def _note(self, case: Case, path: str) -> None:
        if path not in case.fixture_files:
            self.unlisted[case.suite_path][path] = None


def reads_back(fixture: Fixture) -> bool:
    """False for what YAML cannot hold, or the gate would not load."""
    try:
        text = append_item(_NEW.decode(), _KEY, fixture.model_dump(exclude_unset=True))
        return _fixtures(text.encode(), "") == (fixture,)
    except (ValueError, RecursionError, yaml.YAMLError):
        return False


def _fits(fixture: Fixture, tool: str, args: Json) -> bool:
    """One with `after` leaves the call unanswered until then."""
    return fixture.tool == tool and not fixture.after and matches(fixture.args or {}, args)


def _is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def _fixtures(content: bytes, path: str) -> tuple[Fixture, ...]:
    value = (read_json if _is_json(path) else read_yaml)(decode(content)).value
    items = value.get(_KEY) if isinstance(value, dict) else value
    if not isinstance(items, list):
        raise ValueError("not a list")
    return tuple(map(Fixture.model_validate, items))


def _appended(text: str, item: dict[str, Any], *, is_json: bool) -> str:
    root: Any = next(yaml.compose_all(text, LOADER))
    if isinstance(root, yaml.MappingNode):
        return append_item(text, _KEY, item)
    # A bare list is lent the key that `append_item` looks for.
    start, end = root.start_mark.index, root.end_mark.index
    if root.flow_style and (root.value or is_json):
        longer = append_item(f"{{{_KEY}: {text[start:end]}}}", _KEY, item)
        return text[:start] + longer.removeprefix(f"{{{_KEY}: ").removesuffix("}\n") + text[end:]
    block = textwrap.dedent(append_item(f"{_KEY}:", _KEY, item).removeprefix(f"{_KEY}:\n"))
    before, after = (text[:start] + text[end:].lstrip(" "), "") if root.flow_style else (text[:end], text[end:])
    before = before.rstrip(" ") if before.strip() else ""
    before += "\n" if before and not before.endswith("\n") else ""
    return before + textwrap.indent(block, " " * (0 if root.flow_style else root.start_mark.column)) + after
