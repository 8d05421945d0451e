"""The fixtures that a recording has gathered, and which file each belongs in."""

import posixpath
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from gate.authoring.record.files import RecordedFile
from gate.core.arguments import matches
from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.snapshot import Snapshot
from gate.spec.fixture import Fixture
from gate.spec.project import Case, Project


class Pool:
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
        spare = self._spare(case)
        more = () if spare in case.fixture_files else self._file(spare).fixtures
        return replace(case, suite_fixtures=(*case.suite_fixtures, *added, *more))

    def answers(self, case: Case, tool: str, args: Json) -> bool:
        """A fixture recorded just now answers only its own call: with one more argument, the result may differ."""
        if any(_fits(each, tool, args) for each in (*case.fixtures, *case.suite_fixtures)):
            return True
        for path in (*case.fixture_files, self._spare(case)):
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
        path = next(iter(listed), self._spare(case))
        self._file(path).added.append(fixture)
        self._note(case, path)

    def _spare(self, case: Case) -> str:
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


def _fits(fixture: Fixture, tool: str, args: Json) -> bool:
    return fixture.tool == tool and matches(fixture.args or {}, args)
