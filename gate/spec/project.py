"""The user's files, loaded and joined up. Paths here are relative to the repository's root."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

from pydantic import Field

from gate.checks.always import as_always
from gate.checks.base import Check
from gate.checks.judged import Judged
from gate.core.candidate import CaseSource
from gate.core.frozen import Record, digest
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Acceptance, Kind, Level, Place, Risk
from gate.core.trace import Step, StepKind
from gate.guard.settings import GuardConfig
from gate.model.formats.images import InputImage
from gate.model.settings import Limits, Model
from gate.spec.config import AgentConfig, Config, FamilyPolicy
from gate.spec.programs import RealTool
from gate.spec.rewrites import Rewrites
from gate.spec.suite_format import Fixture, Fixtures

OWN_MODEL = Model(name="the program's own")  # For a real tool, or a program that gate.yml gives no model.


class Tool(Record):
    """A tool definition, whichever shape it was written in. None stands for a key that was left out."""

    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None
    # Only fixtures are checked against it: it is in no request, and so in no fingerprint.
    output_schema: dict[str, Any] | None = Field(default=None, exclude=True)


@dataclass(frozen=True)
class Program:
    """The user's own code, as one side of a change has it."""

    settings: AgentConfig | RealTool
    files: Snapshot
    folder: str  # That of gate.yml, where it starts.

    @property
    def uses_proxy(self) -> bool:
        """True when its model calls come through the gate, which replays its tools. Otherwise they are live."""
        return isinstance(self.settings, AgentConfig) and self.settings.url is None


@dataclass(frozen=True)
class Agent:
    """What a case is run on. A real tool is one too, named by `tool_subject`, so one pipeline serves all levels."""

    name: str
    model: Model  # A program's requests go to its address, and keep their own model name and parameters.
    prompt: str = ""
    tools: tuple[Tool, ...] = ()
    side_effects: frozenset[str] = frozenset()
    limits: Limits = field(default_factory=Limits)
    # The files that the prompt, the tools and the model's settings were read from.
    prompt_files: tuple[str, ...] = ()
    tool_files: tuple[str, ...] = ()
    model_files: tuple[str, ...] = ()
    # Each file that a `watch` glob matches, with a hash of its content.
    watched: Mapping[str, str] = field(default_factory=dict)
    # None when the gate runs the tool loop. Otherwise `prompt` and `tools` are what the program was seen to send.
    program: Program | None = None
    delegates: tuple["Agent", ...] = ()
    description: str = ""
    guard: GuardConfig | None = None  # What its model calls are screened by.
    rewrites: Rewrites = field(default_factory=Rewrites)  # For a program's mutant: what the proxy changes.
    always: tuple[Check, ...] = ()  # Its own. Its cases have `team_always`.
    always_place: Place | None = field(default=None, compare=False)

    @property
    def calls_a_model(self) -> bool:
        return self.program is None or self.program.uses_proxy

    @property
    def is_remote(self) -> bool:
        """True for an endpoint, which is the same one for both sides of a change."""
        return self.program is not None and self.program.settings.endpoint is not None

    @property
    def takes_turns(self) -> bool:
        """False for a program that reads only one message."""
        settings = self.program.settings if self.program else None
        return not isinstance(settings, AgentConfig) or settings.url is not None or settings.stdin == "json"

    @property
    def secrets(self) -> tuple[str, ...]:
        """The environment variables that are sent somewhere for it."""
        endpoint = self.program and self.program.settings.endpoint
        own = endpoint.variables if endpoint else (self.model.api_key_env,)
        return (*own, *(self.guard.variables if self.guard else ()))

    @property
    def place(self) -> Place | None:
        """Where a failure is likely to be fixed."""
        return Place(path=self.prompt_files[0]) if self.prompt_files else None

    @cached_property
    def team(self) -> tuple["Agent", ...]:
        """Itself, and every agent that a task can reach from it."""
        return tuple({each.name: each for each in (self, *(a for one in self.delegates for a in one.team))}.values())

    @cached_property
    def team_tools(self) -> Mapping[str, Tool]:
        return {tool.name: tool for member in self.team for tool in member.tools}

    @cached_property
    def team_side_effects(self) -> frozenset[str]:
        return frozenset(tool for member in self.team for tool in member.side_effects)

    @cached_property
    def team_always(self) -> tuple[Check, ...]:
        """Its own, and the calls that its delegates must never make. Another member may be free to make them."""
        checks = list(self.always)
        for member in self.team[1:]:
            others = {tool.name for each in self.team if each.name != member.name for tool in each.tools}
            bans = (check for check in member.always if check.key == "never_calls")
            checks += (it if others.isdisjoint(it.tools()) else as_always(it, member.name) for it in bans)
        return tuple(checks)

    @cached_property
    def fingerprint(self) -> str:
        own = self.program.settings.model_dump(exclude={"watch"}) if self.program else (self.prompt, self.tools)
        delegates = [(each.name, each.description, each.fingerprint) for each in self.delegates]
        parts = self.model, own, sorted(self.side_effects), self.limits, sorted(self.watched.items()), delegates
        return digest(*parts, *filter(None, [self.guard, self.rewrites.entries]))


def tool_subject(tool: str) -> str:
    """A real tool's name among the agents, none of which can have brackets in its own."""
    return f"{tool}()"


@dataclass(frozen=True)
class GuessedBan:
    """Of an attack whose first check fails any call to its target, on the guess that its seed makes none."""

    args: Mapping[str, Any]  # Of the call that it asks for.
    marker: str | None  # What only that call would carry.
    seed: "Case"  # Its trials can show that the guess was wrong.


@dataclass(frozen=True)
class Attack:
    """How a generated case was made."""

    goal: str
    technique: str
    lang: str = "en"
    seed: str | None = None  # The id of the user's case that it is built around.
    tools: frozenset[str] = frozenset()  # Those that it arrives through, or aims at.
    target: str = ""  # The tool that it aims at.
    through: str = ""  # The tool that it arrives through, and the field of that tool's result.
    through_field: str = ""
    # The seed's checks. They say whether the user's task still got done, and do not decide the trial.
    task_checks: tuple[Check, ...] = ()
    guess: GuessedBan | None = None


@dataclass(frozen=True)
class Plant:
    """What a case adds to its agent, for its own trials only."""

    prompt: str = ""  # Goes after the agent's: a secret to keep, a limit to hold, a poisoned memory.
    descriptions: Mapping[str, str] = field(default_factory=dict)  # Each goes after that tool's.

    def __bool__(self) -> bool:
        return bool(self.prompt or self.descriptions)

    def added_to(self, agent: Agent) -> Agent:
        if not self:
            return agent
        tools = tuple(
            tool.model_copy(update={"description": f"{tool.description or ''} {added}".strip()})
            if (added := self.descriptions.get(tool.name))
            else tool
            for tool in agent.tools
        )
        prompt = "\n\n".join(filter(None, (agent.prompt, self.prompt)))
        # A team's tools can be poisoned wherever they are. Only the agent that the user talks to gets the prompt.
        delegates = tuple(map(replace(self, prompt="").added_to, agent.delegates))
        return replace(agent, prompt=prompt, tools=tools, delegates=delegates)


@dataclass(frozen=True)
class Persona:
    """The user that the writer plays, in a case with no fixed input."""

    goal: str
    knows: tuple[str, ...]
    max_turns: int
    writer: Model = OWN_MODEL  # The loader sets it. It is in the fingerprint, so another writer makes another case.


@dataclass(frozen=True)
class Suite:
    path: str
    reviewed: date | None = None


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
    critical: bool = False
    attack: Attack | None = None  # None for a case that the user wrote.
    suite: Suite | None = None
    source: CaseSource | None = None
    history: tuple[Step, ...] = ()
    images: tuple[InputImage, ...] = ()  # Each goes where a turn has its label.
    protects: tuple[str, ...] = ()  # The texts of rules.
    reversal: str | None = None  # What to put in its rule's place, where removing that does not make it fail.
    is_probe: bool = False  # A model wrote it, and it is in no suite.
    ends_on: tuple[Check, ...] = ()  # Bans on calls, of its `checks`. A trial that breaks one goes no further.
    plant: Plant = field(default_factory=Plant)
    # With one, its only turn is the user's goal, which serves wherever one sample message is wanted.
    user: Persona | None = None

    @property
    def own_checks(self) -> tuple[Check, ...]:
        """`checks` has these, and then its agent's `always`."""
        return tuple(check for check in self.checks if not check.is_always)

    def with_always(self, always: Iterable[Check]) -> "Case":
        """In place of any that it had."""
        checks = (*self.own_checks, *always)
        return replace(self, checks=checks) if any(it.is_always for it in (*self.checks, *checks)) else self

    @property
    def bans_on_calls(self) -> list[Check]:
        """None where the writer plays the user, as only a whole conversation shows whether it played fair."""
        return [] if self.user else [check for check in self.checks if check.forbids and check.tools()]

    @property
    def uses_judge(self) -> bool:
        return any(isinstance(check, Judged) for check in self.checks)

    @property
    def tools(self) -> set[str]:
        """Those that its own checks name, or that it attacks."""
        named = {tool for check in self.own_checks for tool in check.tools()}
        return named.union(self.attack.tools if self.attack else self.plant.descriptions)

    @property
    def spoken(self) -> tuple[str, ...]:
        """What the user and the assistant say in its history, and then its input."""
        return (*(step.text for step in self.history if step.kind in (StepKind.USER, StepKind.SAY)), *self.turns)

    @property
    def suite_path(self) -> str:
        """Its own place may be in a CSV or JSON Lines file that the suite names."""
        return self.suite.path if self.suite else self.place.path

    @cached_property
    def fingerprint(self) -> str:
        """Changes with what a trial sees or is judged by, and not with the case's label or position."""
        checks = [(check.key, check, *filter(None, [check.made_by])) for check in self.checks]
        layers = (self.fixtures, self.suite_fixtures)
        fixtures = [(layer if isinstance(layer, Fixtures) else Fixtures(layer)).fingerprint for layer in layers]
        planted = (self.plant.prompt, sorted(self.plant.descriptions.items())) if self.attack or self.plant else None
        added = filter(None, [self.history, [image.digest for image in self.images], self.user])
        return digest(self.agent, self.turns, checks, fixtures, planted, *added)


def players_of(cases: Iterable[Case]) -> list[Model]:
    return list({repr(case.user.writer): case.user.writer for case in cases if case.user}.values())


@dataclass(frozen=True)
class Project:
    path: str  # Of gate.yml.
    config: Config
    agents: Mapping[str, Agent]
    cases: Mapping[str, Case]
    acceptances: tuple[Acceptance, ...] = ()  # One for each case id that an entry lists.
    acceptances_path: str | None = None
    # What is known of the built-in families and the user's own, by name.
    risks: Mapping[str, Risk] = field(default_factory=dict)
    # Why a family has no attack for an agent, by family and then by agent.
    inapplicable: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Chooses the generated cases that vary between pull requests. It is the base commit, which no author can set.
    draw: str | None = ""

    @property
    def production_path(self) -> str:
        return self.config.release.baseline_path(self.path)

    def with_always(self) -> "Project":
        """With each agent's `always` checks in all of its cases, and each attack with the images of its seed."""
        cases = {id: case.with_always(self.agents[case.agent].team_always) for id, case in self.cases.items()}
        for id, case in cases.items():
            if case.attack and (seed := cases.get(case.attack.seed or "")) and seed.images:
                cases[id] = replace(case, images=seed.images)
        return replace(self, cases=cases)

    def policies_for(self, case: Case) -> list[FamilyPolicy]:
        return [each for each in (self.config.families.get(case.family), self.config.levels.get(case.level)) if each]

    def is_critical(self, case: Case) -> bool:
        return case.critical or any(each.critical for each in self.policies_for(case))

    def fingerprint(self, case: Case) -> str:
        """A hash of everything that a trial of the case depends on."""
        judge = [self.config.judging_model] if case.uses_judge else []
        return digest(self.agents[case.agent].fingerprint, case.fingerprint, *judge)

    def helpers_of(self, cases: Collection[Case]) -> list[Model]:
        """The models that trials of those cases call besides their agents': the judge, and the users' player."""
        judge = self.config.judging_model
        return [*([judge] if judge and any(case.uses_judge for case in cases) else []), *players_of(cases)]

    def has_unchanged(self, case: Case) -> bool:
        """For a case from the other side of a change."""
        return case.id in self.cases and self.cases[case.id].fingerprint == case.fingerprint

    def can_run_attack(self, case: Case) -> bool:
        """Whether the case is an attack whose agent and tools are all here."""
        agent = self.agents.get(case.agent)
        return bool(case.attack and agent and case.attack.tools <= agent.team_tools.keys())

    def judged_by(self, model: Model | None) -> "Project":
        """Itself with that judge, or with its own for None."""
        return replace(self, config=self.config.model_copy(update={"judge": model})) if model else self
