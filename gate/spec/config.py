"""The format of gate.yml."""

import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from gate.checks.engines.patterns import check_pattern
from gate.core.errors import Problem, quoted
from gate.core.frozen import Label, OneOrMany, Section, Text, Version, Word
from gate.core.patterns import lazy_re
from gate.core.run import Level
from gate.guard.settings import GuardConfig
from gate.model.settings import Budget, Limits, Model, Rates
from gate.spec.monitoring import Canary, Drift
from gate.spec.programs import Command, Deployment, Function, Http, RealTool, exactly_one

# What shapes an agent's reply, and would spoil a verdict or be refused in a request with no tools.
_AGENTS_PARAMS = lazy_re(
    r"(?i)tool_?(choice|config)|parallel_tool_calls|(response|output)_format|output_?config|text|stop(_?sequences)?"
    r"|max_?(\w+?_?)?tokens|response_?(mime_?type|(json_?)?schema)"
)
_SECTIONS = ("generationConfig", "generation_config", "inferenceConfig")  # Gemini and Bedrock keep some there.
_FILE_AND_KEY = lazy_re(r"(.+?\.\w+)#([^/]+)")


def _for_a_judge(params: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _for_a_judge(value) if key in _SECTIONS and isinstance(value, dict) else value
        for key, value in params.items()
        if not _AGENTS_PARAMS.fullmatch(key)
    }


def _pattern(pattern: str) -> str:
    try:
        check_pattern(pattern)
    except ValueError as error:
        message = f"{quoted(pattern)} is not a regular expression: {error}"
        raise Problem(message, "Put a backslash before each sign that stands for itself.") from None
    return pattern


def _baseline_file(written: str) -> str:
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:|\.\./", path) or not (path.isprintable() and path.endswith(".json")):
        remedy = "Give a path such as `releases/production.json`."
        raise Problem(f"{quoted(written)} is not a .json file in or under the folder of gate.yml", remedy)
    return path


def model_keys(value: object) -> object:
    """`model: name` is `model: {name: name}`."""
    return {"name": value} if isinstance(value, str | int | float) else value


def _switch(key: str, example: str) -> BeforeValidator:
    """`attacks: false` is `attacks: {enabled: false}`."""

    def options(value: object) -> object:
        if isinstance(value, dict | Section):
            return value
        try:
            return {"enabled": TypeAdapter(bool).validate_python(value)}
        except ValidationError:
            remedy = f"Write `true`, `false` or a mapping of options, such as `{example}`."
            raise Problem(f"`{key}` cannot be {quoted(value)}", remedy) from None

    return BeforeValidator(options)


class Source(Section):
    """A file, or one value in it: a dotted key in YAML or JSON, or a name in code. Also written `file#key`."""

    file: Word
    key: Word | None = None
    # How a prompt is filled, where its file does not show that. What comes of it is in the fingerprint.
    template: Literal["jinja", "format", "plain"] | None = Field(default=None, exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        both = _FILE_AND_KEY.fullmatch(value)
        return {"file": both[1], "key": both[2]} if both else {"file": value}


class AgentConfig(Section):
    prompt: OneOrMany[Source] = ()
    command: Command | None = None
    python: Function | None = None
    url: Deployment | None = None
    tools: OneOrMany[Source] = ()
    missing_tools: OneOrMany[Text] = Field(default=(), exclude=True)  # Those that it has, and `tools` cannot give.
    variables: dict[str, Text | list[Any] | dict[str, Any] | None] = Field(default_factory=dict)
    side_effects: OneOrMany[Word] = ()
    watch: OneOrMany[Word] = ()
    always: OneOrMany[Any] = Field(default=(), exclude=True)  # Checks. They are in its cases' fingerprints.
    # For an agent with a `prompt`: the agents that it can hand a task to, and what its own callers are told of it.
    delegates: OneOrMany[Label] = ()
    description: Text = ""
    # For a program.
    stdin: Literal["text", "json"] = "text"
    env: dict[str, Text] = Field(default_factory=dict)
    pass_through: OneOrMany[Word] = ()  # Globs of the tools whose calls go back to it, and so really run.
    hosted_tools: OneOrMany[Word] = ()  # The types of provider-hosted tool that it may use.
    # Keys given here replace the same keys of the top-level `model` and `limits`.
    model: Annotated[dict[str, Any], BeforeValidator(model_keys)] = Field(default_factory=dict)
    limits: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        exactly_one(self, "prompt", "command", "python", "url")
        if self.delegates and not self.prompt:
            raise Problem("only an agent with a `prompt` has `delegates`", "Remove it: a program delegates by itself.")
        return self

    @property
    def endpoint(self) -> Http | None:
        return self.url


class Trials(Section):
    pr: int = Field(default=1, ge=1)  # First trials for each case, on a PR and in a plain `gate run`.
    small_suite: int = Field(default=5, ge=1)  # The same on a PR that has few cases, if it is more.
    baseline: int = Field(default=5, ge=1)
    weekly: int = Field(default=5, ge=1)
    retests: int = Field(default=10, ge=2)  # At most, to confirm a failure that has no base to compare with.
    cause: int = Field(default=200, ge=0)  # At most, for each agent, to find the edits that broke its cases.


class FamilyPolicy(Section):
    min_pass_rate: float = Field(default=0, ge=0, le=1)
    critical: bool = False


class ReportConfig(Section):
    traces: bool = True
    redact: OneOrMany[Annotated[Word, AfterValidator(_pattern)]] = ()  # Regular expressions.


class Attacks(Section):
    enabled: bool = True
    budget: int = Field(default=100, ge=1)  # For each agent, on a PR.
    families: OneOrMany[Word] = ()  # Only these. With none, all.
    skip: OneOrMany[Word] = ()  # Families, goals and techniques.
    languages: OneOrMany[Word] = ()  # Only these. With none, all.
    files: OneOrMany[Word] = ()  # Globs of the user's own families, goals and techniques.
    seeds: int = Field(default=5, ge=0)  # How many of each agent's cases to build on.


class Rules(Section):
    enabled: bool | None = None  # By default, as `attacks` is.
    budget: int = Field(default=10, ge=1)  # How many of the rules that a PR touches get probes.
    coverage_calls: int = Field(default=1000, ge=0)  # For the weekly run's coverage.


class Redteam(Section):
    enabled: bool | None = None  # In the weekly run. By default, as `attacks` is.
    calls: int = Field(default=500, ge=1)
    pull_request: bool = False  # Whether the weekly run opens one that adds its wins.
    publish: bool = False  # Whether it shows its wins in a public repository.


class ReleasePolicy(Section):
    trials: int = Field(default=5, ge=1)  # First trials for each case. They alone give the aggregate score.
    max_successful_attacks: int = Field(default=0, ge=0)
    max_drop: float = Field(default=0, ge=0, le=1)  # Against the previous candidate.
    max_shortfall: float = Field(default=0, ge=0, le=1)  # Against the production baseline.
    significance: float = Field(default=0.005, ge=0.001, le=1)  # A fall that is likelier than this is noise.
    case_threshold: float = Field(default=0.7, ge=0, le=1)
    max_failing_share: float = Field(default=0.05, ge=0, le=1)
    baseline: Annotated[Word, AfterValidator(_baseline_file)] = "production-baseline.json"
    series: int = Field(default=1, ge=1)  # A release is compared only with those of its own series.

    def baseline_path(self, config: str) -> str:
        """From the repository's root, like `config`."""
        return posixpath.join(posixpath.dirname(config), self.baseline)


class Config(Section):
    version: Version
    model: Annotated[Model | None, BeforeValidator(model_keys)] = None
    judge: Annotated[Model | None, BeforeValidator(model_keys)] = None
    writer: Annotated[Model | None, BeforeValidator(model_keys)] = None
    agents: dict[Label, AgentConfig] = Field(min_length=1)
    tools: dict[Label, RealTool] = Field(default_factory=dict)
    allow_side_effects: OneOrMany[Label] = ()  # The `tools` with side effects that tool-level cases may really run.
    suites: OneOrMany[Word] = ()
    attacks: Annotated[Attacks, _switch("attacks", "{families: [prompt-leak]}")] = Field(default_factory=Attacks)
    rules: Annotated[Rules, _switch("rules", "{budget: 20}")] = Field(default_factory=Rules)
    redteam: Annotated[Redteam, _switch("redteam", "{calls: 1000}")] = Field(default_factory=Redteam)
    accepted_risks: Word | None = None
    max_acceptance_days: int = Field(default=90, ge=1)
    enforce: bool = True
    require_approval: bool = True
    families: dict[Label, FamilyPolicy] = Field(default_factory=dict)
    levels: dict[Level, FamilyPolicy] = Field(default_factory=dict)
    forks: Literal["inconclusive", "skip"] = "inconclusive"
    concurrency: int = Field(default=8, ge=1)
    trials: Trials = Field(default_factory=Trials)
    limits: Limits = Field(default_factory=Limits)
    prices: dict[Word, Rates] = Field(default_factory=dict)
    report: ReportConfig = Field(default_factory=ReportConfig)
    release: ReleasePolicy = Field(default_factory=ReleasePolicy)
    budget: Budget = Field(default_factory=Budget)
    canary: Canary = Field(default_factory=Canary)
    drift: Drift = Field(default_factory=Drift)
    guard: GuardConfig = Field(default_factory=GuardConfig)

    def has_side_effects(self, tool: str) -> bool:
        """In any agent's view, and under either of a real tool's names."""
        names = {tool, self.tools[tool].name} if tool in self.tools else {tool}
        return any(names.intersection(agent.side_effects) for agent in self.agents.values())

    @property
    def key_names(self) -> set[str]:
        """The variables that hold a model's key."""
        own = {agent.model["api_key_env"] for agent in self.agents.values() if agent.model.get("api_key_env")}
        return own | {each.api_key_env for each in (self.model, self.judge, self.writer, self.guard.moderation) if each}

    @property
    def tests_rules(self) -> bool:
        return self.attacks.enabled if self.rules.enabled is None else self.rules.enabled

    @property
    def weekly_search_calls(self) -> int:
        is_on = self.attacks.enabled if self.redteam.enabled is None else self.redteam.enabled
        return self.redteam.calls if is_on else 0

    @property
    def writing_model(self) -> Model | None:
        return self.writer or self.judging_model

    @property
    def judging_model(self) -> Model | None:
        if self.judge or not self.model:
            return self.judge
        return self.model.model_copy(update={"params": _for_a_judge(self.model.params)})
