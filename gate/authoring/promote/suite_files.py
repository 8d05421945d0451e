"""The suites that promoted cases go to. What they already hold stays, comments included."""

import json
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from gate.authoring.promote.expectations import NoCase
from gate.core.encoding import decode, encode_like
from gate.core.errors import ConfigError, UsageError
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Kind, Level
from gate.spec.loader.cases import Suites
from gate.spec.project import Agent, Case, Project
from gate.spec.readers.document import Document
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_writer import append_item

_NOTE = "# Failures that became cases. Edit them freely: `gate promote` only adds to the end.\n"


@dataclass
class SuiteFiles:
    project: Project
    snapshot: Snapshot
    to: str | None
    written: dict[str, bytes] = field(default_factory=dict)
    _held: dict[str, list[Case]] = field(default_factory=dict)

    def path_for(self, agent: Agent, kind: Kind) -> str:
        """One that the `suites` globs match, where there is such a name."""
        if self.to:
            return self.to
        name = f"promoted-{'attacks-' * (kind is Kind.ADVERSARIAL)}{agent.name}".replace("/", "-").replace(":", "-")
        paths = list(self.paths_named(name.replace(" ", "-"), agent))
        return next(filter(self.is_listed, paths), paths[0])

    def is_listed(self, path: str) -> bool:
        files = Files(Overlay({path: b""}), self.project.path)
        return any(path in (files.glob(glob, _nowhere(files)) or ()) for glob in self.project.config.suites)

    def held(self, path: str, agent: Agent) -> list[Case]:
        """The cases that the file has so far. Raises `UsageError` unless it can take one of that agent's."""
        if path not in self._held:
            self._held[path] = self._cases(path, content) if (content := self._content(path)) else []
        for case in self._held[path][:1]:
            if case.agent != agent.name or case.kind is Kind.GOLDEN:
                what = "golden, so no pull request runs it" if case.agent == agent.name else f"a suite of {case.agent}"
                raise UsageError(f"{path} is {what}. Name another file with --to.")
        return self._held[path]

    def loaded(self, entry: dict[str, Any], agent: Agent) -> Case:
        """The entry as the gate would read it back. Raises `NoCase`."""
        header = {"agent": agent.name, "kind": Kind.SENTINEL.value, "family": "promoted"}
        try:
            [case] = self._cases("case.yml", append_item(_yaml(header), "cases", entry).encode())
        except ConfigError as error:
            raise NoCase(f"Its case would not load: {error.mistakes[0].message}.") from None
        except (ValueError, RecursionError, yaml.YAMLError):
            raise NoCase("It holds something that YAML cannot.") from None
        return case

    def add(self, path: str, entry: dict[str, Any], case: Case, kind: Kind) -> None:
        content = self._content(path) or self._new(path, self.project.agents[case.agent], kind).encode()
        self.written[path] = encode_like(content, append_item(decode(content), "cases", entry))
        self._held[path].append(case)

    def verify(self) -> None:
        """Raises `UsageError` unless each file reads back as its old cases, and then its new ones."""
        for path, content in self.written.items():
            wanted, cases = self._held[path], []
            with suppress(ConfigError):
                cases = self._cases(path, content)
            if list(map(_substance, cases)) != list(map(_substance, wanted)):
                raise UsageError(f"The layout of {path} cannot be added to. Name another file with --to.")

    def relative(self, path: str) -> str:
        """As gate.yml and the suites write it."""
        return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self.project.path)}")

    def paths_named(self, name: str, agent: Agent) -> Iterator[str]:
        """Where a new suite could go, likeliest first."""
        folder = posixpath.dirname(self.project.path)
        own = (case for case in self.project.cases.values() if case.suite and not case.attack)
        suites = dict.fromkeys(case.suite_path for case in sorted(own, key=lambda case: case.agent != agent.name))
        # A folder that is named for golden cases would mislead.
        for suite in sorted(suites, key=lambda path: "golden" in posixpath.dirname(path)):
            yield from (posixpath.join(posixpath.dirname(suite), name + suffix) for suffix in DATA_SUFFIXES)
        yield posixpath.join(folder, "suites", f"{name}.yml")
        for glob in self.project.config.suites:
            path = posixpath.normpath(posixpath.join(folder, glob.replace("**/", "").replace("*", name)))
            if "*" in glob and path.lower().endswith(DATA_SUFFIXES) and not set(path) & set("?[{"):
                yield path

    def _content(self, path: str) -> bytes:
        try:
            content = self.written.get(path) or self.snapshot.read(path)
        except FileNotFoundError:
            return b""
        except OSError:
            raise UsageError(f"{path} leads out of the repository. Name another file with --to.") from None
        return content if content.strip() else b""

    def _new(self, path: str, agent: Agent, kind: Kind) -> str:
        """It lists the fixtures of the agent's other suites: once fixed, the agent makes calls that it never made."""
        cases = (case for case in self.project.cases.values() if case.agent == agent.name and not case.attack)
        usable = [case for case in cases if kind is Kind.ADVERSARIAL or case.kind is not Kind.ADVERSARIAL]
        usable.sort(key=lambda case: case.kind is not Kind.SENTINEL)
        shared = list(dict.fromkeys(self.relative(file) for case in usable for file in case.fixture_files))
        header: dict[str, Any] = {"version": 1, "agent": agent.name, "kind": kind.value, "family": "promoted"}
        header |= {"level": Level.MULTI_AGENT.value} if agent.delegates else {}
        header |= {"fixtures": shared} if shared else {}
        is_json = path.lower().endswith(".json")
        return json.dumps(header | {"cases": []}, indent=2) + "\n" if is_json else _NOTE + _yaml(header)

    def _cases(self, path: str, content: bytes) -> list[Case]:
        """Raises `ConfigError`."""
        files = Files(Overlay({path: content}, self.snapshot), self.project.path)
        suites = Suites(files, {name: tool_names(each) for name, each in self.project.agents.items()})
        if root := files.document(path, _nowhere(files)):
            suites.add(root)
        if files.mistakes:
            raise ConfigError(files.mistakes)
        return list(suites.cases.values())


def tool_names(agent: Agent) -> Collection[str] | None:
    """None for a program whose tools are known only once it runs."""
    if any(member.program and not member.tools for member in agent.team):
        return None
    return {tool.name for member in agent.team for tool in member.tools}


def _substance(case: Case) -> object:
    return case.id, case.history, case.turns, [check.rule for check in case.checks], case.fixtures


def _yaml(header: dict[str, Any]) -> str:
    return yaml.safe_dump(header, sort_keys=False, allow_unicode=True)


def _nowhere(files: Files) -> Node:
    return Node(files.config_path, Document(), files.mistakes, None)
