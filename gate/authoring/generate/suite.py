"""Each agent's suite of probes. Cases are only added to its end, so people's edits and comments stay."""

import json
import posixpath
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from gate.authoring.promote.suite_files import SuiteFiles
from gate.authoring.schemas import editor_line
from gate.core.encoding import EncodingError, decode, encode_like
from gate.core.errors import ConfigError, UsageError
from gate.core.json_values import Json, walk
from gate.core.repository.git import Repository
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.rule_results import Probe
from gate.core.run import Kind
from gate.core.stored import write_files
from gate.privacy.redact import json_or_text
from gate.rules.probes import PROBE_KEYS, fixture_files_of
from gate.spec.load import load_project
from gate.spec.project import Project
from gate.spec.readers.yaml_reader import LOADER
from gate.spec.readers.yaml_writer import append_item
from gate.spec.suite_format import REVERSED

FAMILY = "rules"
_NOTE = """\
# Probes of the agent's rules. Edit them freely: `gate generate` only adds to the end.
# The suite is golden, so a pull request runs a case only when it touches the rule that the case `protects`.
"""


def entry_of(probe: Probe, reversal: str | None = None) -> Json:
    """`reversal` is what the mutant was told, if removing the rule was not enough to fail the probe."""
    outcomes = (("Passes", probe.kept), ("Fails", probe.broken))
    told = " ".join(f"{verb} if the agent {phrase}." for verb, phrase in outcomes if phrase)
    head = {
        "id": probe.id,
        "protects": probe.case.get("protects"),
        "description": REVERSED + reversal if reversal else told,
    }
    entry = {key: value for key, value in head.items() if value}
    entry |= {key: deepcopy(probe.case[key]) for key in PROBE_KEYS if key in probe.case}
    for route, value in list(walk(entry.get("history"), ())):
        if route[-1:] == ("function",) and isinstance(value, dict) and isinstance(value.get("arguments"), str):
            value["arguments"] = json_or_text(value["arguments"])  # A mapping is easier to read and to edit.
    return entry


@dataclass
class RuleSuites:
    """Its methods raise `UsageError`."""

    project: Project
    snapshot: Snapshot
    root: Path
    repository: Repository | None = None
    added: dict[str, list[str]] = field(default_factory=dict)  # Case ids, by path.
    listed: list[str] = field(default_factory=list)  # What was added to `suites` in gate.yml.
    _written: dict[str, bytes] = field(default_factory=dict)

    def path_for(self, agent: str) -> str:
        """Where its probes are already, even if the file was renamed. Or else one that gate.yml's globs match."""
        for case in self.project.cases.values():
            if case.agent == agent and case.id.startswith(f"{agent}/rule/") and case.family == FAMILY:
                return case.suite_path
        name = f"rules-{agent}".translate(str.maketrans("/: ", "---"))
        taken = {
            case.suite_path for case in self.project.cases.values() if (case.agent, case.family) != (agent, FAMILY)
        }
        names = (each for end in ("", "-2") for each in self._names.paths_named(name + end, self.project.agents[agent]))
        paths = [path for path in names if path not in taken]
        return next(filter(self._names.is_listed, paths), paths[0])

    def fixture_files(self, agent: str) -> tuple[str, ...]:
        """Those that its probes will have there, and must therefore be proven with."""
        path = self.path_for(agent)
        if case := next((it for it in self.project.cases.values() if it.suite_path == path), None):
            return tuple(map(self._names.relative, case.fixture_files))
        return tuple(fixture_files_of(self.project, agent))

    def has(self, id: str) -> bool:
        return id in self.project.cases or any(id in ids for ids in self.added.values())

    def check(self, agent: str) -> None:
        """Finds out, before a model is paid, whether the suite can be added to."""
        trial = {"id": f"{agent}/rule/trial", "input": "Hello", "expect": [{"contains": "Hello"}]}
        self._with(agent, [trial])

    def add(self, agent: str, entries: Sequence[Json]) -> None:
        """Writes at once those that no suite has yet."""
        if not (entries := [entry for entry in entries if not self.has(entry["id"])]):
            return
        suite, files = self.path_for(agent), self._with(agent, entries)
        for path, content in files.items():  # The suite is first, since gate.yml may not name a missing one.
            file = self._file(path)
            write_files(file.parent, {file.name: content})
        self._written |= files
        self.added.setdefault(suite, []).extend(entry["id"] for entry in entries)
        self.listed += [self._names.relative(suite)] * (self.project.path in files)

    @property
    def _names(self) -> SuiteFiles:
        return SuiteFiles(self.project, self.snapshot, None)

    def _with(self, agent: str, entries: Sequence[Json]) -> dict[str, bytes]:
        """The files to write, which have been seen to load."""
        path, config = self.path_for(agent), self.project.path
        if self.repository and self.repository.output("check-ignore", "--", path) is not None:
            raise UsageError(f"git ignores {path}, so the gate could not read it. Change .gitignore.")
        try:
            before = self._read(path) or self._header(path, agent).encode()
            text, is_json = decode(before), path.lower().endswith(".json")
            for entry in entries:
                gap = "\n" * (not is_json and "cases:" in text and not text.endswith(("\n\n", "]\n")))
                text = append_item(text + gap, "cases", entry)
            files = {path: encode_like(before, text)}
            if not self._names.is_listed(path) and self._names.relative(path) not in self.listed:
                settings = self._read(config)
                files[config] = encode_like(settings, with_suite_listed(decode(settings), self._names.relative(path)))
            cases = load_project(Overlay(self._written | files, self.snapshot), config).cases
        except ConfigError as error:
            raise UsageError(f"{error}\nThe probes for {agent} cannot be added to {path}, for that reason.") from None
        except (yaml.YAMLError, EncodingError, AttributeError, TypeError, ValueError, StopIteration):
            cases = {}
        if not all(entry["id"] in cases and cases[entry["id"]].agent == agent for entry in entries):
            remedy = f"Make it a suite of {agent} with a plain list of `cases`, and list it under `suites` in {config}."
            raise UsageError(f"{path} cannot be added to. {remedy}")
        return files

    def _header(self, path: str, agent: str) -> str:
        header: Json = {"version": 1, "agent": agent, "kind": Kind.GOLDEN.value, "family": FAMILY}
        header |= {"fixtures": list(shared)} if (shared := self.fixture_files(agent)) else {}
        if path.lower().endswith(".json"):
            return json.dumps(header | {"cases": []}, indent=2) + "\n"
        return f"{editor_line('suite')}\n{_NOTE}{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}"

    def _read(self, path: str) -> bytes:
        """From disk, as someone may be editing it meanwhile."""
        try:
            content = self._file(path).read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise UsageError(f"Could not read {path}: {error.strerror}.") from None
        return content if content.strip() else b""

    def _file(self, path: str) -> Path:
        if not (file := (self.root / path).resolve()).is_relative_to(self.root.resolve()):
            raise UsageError(f"{path} leads out of the repository. Make {posixpath.dirname(path)} a plain folder.")
        return file


def with_suite_listed(settings: str, suite: str) -> str:
    """gate.yml, with the suite under `suites`."""
    root: Any = next(yaml.compose_all(settings, LOADER))
    globs = next((value for key, value in root.value if key.value == "suites"), None)
    if globs is None and root.flow_style:
        at = root.start_mark.index + 1
        return f'{settings[:at]}"suites": {json.dumps([suite])}, {settings[at:]}'
    if isinstance(globs, yaml.ScalarNode) and not globs.tag.endswith(":null") and globs.value:
        both = json.dumps([globs.value, suite], ensure_ascii=False)
        return settings[: globs.start_mark.index] + both + settings[globs.end_mark.index :]
    return append_item(settings, "suites", suite)  # type: ignore[arg-type]
