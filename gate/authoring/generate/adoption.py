"""Copies probes that a run kept into the agent's suite, with no model call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gate.authoring.generate.outcome import GENERATED, parse_generated
from gate.authoring.generate.suite import RuleSuites, entry_of
from gate.core.errors import ConfigError, UsageError, quoted, suggest
from gate.core.json_values import dump
from gate.core.rule_results import Probe
from gate.core.stored import parse_run
from gate.privacy.redact import REDACTED
from gate.rules.probes import load_probe
from gate.spec.project import Project, Tool


@dataclass
class KeptProbes:
    """Those of a pull request's run, and those that `gate generate` saw the agent fail."""

    origin: str
    by_id: dict[str, Probe] = field(default_factory=dict)
    by_rule: dict[str, list[str]] = field(default_factory=dict)  # Only those that counted.

    @classmethod
    def read(cls, source: Path) -> "KeptProbes":
        files = (
            [it for name in (GENERATED, "run.json") if (it := source / name).is_file()] if source.is_dir() else [source]
        )
        kept = cls(str(source))
        for file in files or [source / "run.json"]:
            try:
                kept._take(file.read_bytes(), file)
            except OSError as error:
                raise UsageError(f"Could not read {file}: {error.strerror}. Name a run.json with --from.") from None
        return kept

    def _take(self, data: bytes, file: Path) -> None:
        if file.name == GENERATED:
            result = parse_generated(data, str(file))
            self.by_id |= {each.probe.id: each.probe for rule in result.rules for each in rule.broken}
            return
        run = parse_run(data, str(file))
        self.by_id |= {probe.id: probe for probe in run.probes}
        for rule in run.rules:
            self.by_rule.setdefault(rule.id, []).extend(id for id in rule.cases if id in self.by_id)

    def named(self, id: str) -> list[Probe]:
        if id in self.by_id:
            return [self.by_id[id]]
        if self.by_rule.get(id):
            return [self.by_id[each] for each in self.by_rule[id]]
        if id in self.by_rule:
            raise UsageError(
                f"No probe counted for the rule {quoted(id)} in {self.origin}. Run `gate generate` for it."
            )
        remedy = suggest(id, [*self.by_id, *self.by_rule], "Give the run.json of the pull request with --from.")
        raise UsageError(f"{self.origin} has no probe or rule {quoted(id)}. {remedy}")


def adopt(ids: Sequence[str], kept: KeptProbes, suites: RuleSuites) -> list[str]:
    """Returns what the user should know. Raises `UsageError`, before any is written if one does not load."""
    probes = {probe.id: probe for id in ids for probe in kept.named(id)}.values()
    notes = [f"{probe.id} is in a suite already." for probe in probes if suites.has(probe.id)]
    new = [probe for probe in probes if not suites.has(probe.id)]
    for probe in new:
        notes += _check(probe, suites)
    for agent in dict.fromkeys(probe.agent for probe in new):
        suites.add(agent, [entry_of(probe) for probe in new if probe.agent == agent])
    return notes


def _check(probe: Probe, suites: RuleSuites) -> Iterator[str]:
    project, name = suites.project, quoted(probe.id)
    if probe.agent not in project.config.agents:
        raise UsageError(f"The probe {name} is for {quoted(probe.agent)}, which is no agent of {project.path}.")
    if not probe.case:
        raise UsageError(f"The run did not keep the probe {name}, as `report.traces` is false. Run `gate generate`.")
    shared = suites.fixture_files(probe.agent)
    try:
        load_probe(probe.model_copy(update={"fixture_files": ()}), _with_its_tools(project, probe), suites.snapshot)
    except ConfigError as error:
        raise UsageError(f"The probe {name} does not load here: {error.mistakes[0].message}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The probe {name} was refused: {error}.") from None
    if REDACTED in dump(probe.case):
        yield f"{probe.id} has text that the run redacted. Put something in place of each {REDACTED}."
    for path in (path for path in probe.fixture_files if path not in shared):
        yield f"{probe.id} ran with the fixtures in {quoted(path)}, which its suite does not list."


def _with_its_tools(project: Project, probe: Probe) -> Project:
    """A program's tools show only when it runs, so the probe's word is taken for them until the next run."""
    agent = project.agents[probe.agent]
    if not agent.program or agent.tool_files:
        return project
    tools = tuple(Tool(name=name) for name in dict.fromkeys(_texts(probe.case)))
    return replace(project, agents={**project.agents, agent.name: replace(agent, tools=tools)})


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _texts(item)
