"""The user's files, loaded and joined up. Paths here are relative to the repository's root."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gate.checks.base import Check
from gate.frozen import Record, digest
from gate.run import Acceptance, Kind, Level, Place
from gate.spec.config import Config, Limits, Model
from gate.spec.fixture import Fixture, Fixtures


class Tool(Record):
    """A tool definition, whichever shape it was written in. None stands for a key that was left out."""

    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


@dataclass(frozen=True)
class Agent:
    name: str
    model: Model
    prompt: str = ""
    tools: tuple[Tool, ...] = ()
    side_effects: frozenset[str] = frozenset()
    limits: Limits = field(default_factory=Limits)
    # The files that the prompt and the tools were read from.
    prompt_files: tuple[str, ...] = ()
    tool_files: tuple[str, ...] = ()
    # Each file that a `watch` glob matches, with a hash of its content.
    watched: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        behaviour = (self.model, self.prompt, self.tools, sorted(self.side_effects), self.limits)
        return digest(*behaviour, sorted(self.watched.items()))


@dataclass(frozen=True)
class Case:
    id: str
    agent: str
    family: str
    turns: tuple[str, ...]
    checks: tuple[Check, ...]
    place: Place
    kind: Kind = Kind.SENTINEL
    level: Level = Level.AGENT
    fixtures: tuple[Fixture, ...] = ()  # Its own, which come first.
    suite_fixtures: tuple[Fixture, ...] = ()
    fixture_files: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with what a trial sees or is judged by, and not with the case's label or position."""
        checks = [(check.key, check) for check in self.checks]
        layers = (self.fixtures, self.suite_fixtures)
        fixtures = [(layer if isinstance(layer, Fixtures) else Fixtures(layer)).fingerprint for layer in layers]
        return digest(self.agent, self.turns, checks, fixtures)


@dataclass(frozen=True)
class Project:
    path: str  # Of gate.yml.
    config: Config
    agents: Mapping[str, Agent]
    cases: Mapping[str, Case]
    acceptances: tuple[Acceptance, ...] = ()  # One for each case id that an entry lists.
    acceptances_path: str | None = None

    def fingerprint(self, case: Case) -> str:
        """A hash of everything that a trial of the case depends on."""
        return digest(self.agents[case.agent].fingerprint, case.fingerprint)
