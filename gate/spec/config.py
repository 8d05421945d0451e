"""The format of gate.yml."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from gate.frozen import Strict, Text

T = TypeVar("T")
OneOrMany = Annotated[
    tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]


class Model(Strict):
    name: Text = Field(min_length=1)
    params: dict[str, Any] = Field(default_factory=dict)
    api: Literal["chat", "responses"] = "chat"
    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"
    # Set for Azure OpenAI's deployment-style addresses, where `name` is the deployment.
    azure_api_version: Text | None = None


class Limits(Strict):
    """Bounds on one trial."""

    steps: int = Field(default=10, ge=1)  # Model calls for each user turn.
    seconds: float = Field(default=300, gt=0)
    request_seconds: float = Field(default=120, gt=0)
    reply_bytes: int = Field(default=1_000_000, ge=1)
    retries: int = Field(default=3, ge=0)  # For each request.


class Source(Strict):
    """A file, or one value in it: a dotted key in YAML or JSON, or a constant in Python. Also written `file#key`."""

    file: Text
    key: Text | None = None


class AgentConfig(Strict):
    prompt: OneOrMany[Source]
    tools: OneOrMany[Source] = ()
    variables: dict[str, Text] = Field(default_factory=dict)
    side_effects: OneOrMany[str] = ()
    watch: OneOrMany[str] = ()
    # Keys given here replace the same keys of the top-level `model` and `limits`.
    model: dict[str, Any] = Field(default_factory=dict)
    limits: dict[str, Any] = Field(default_factory=dict)


class Trials(Strict):
    pr: int = Field(default=1, ge=1)  # First trials for each case, on a PR and in a plain `gate run`.
    baseline: int = Field(default=5, ge=1)
    weekly: int = Field(default=5, ge=1)
    retests: int = Field(default=10, ge=2)  # At most, to confirm a failure that has no base to compare with.


class ReportConfig(Strict):
    traces: bool = True
    redact: OneOrMany[str] = ()  # Regular expressions.


class Config(Strict):
    version: Literal[1]
    model: Model | None = None
    agents: dict[str, AgentConfig] = Field(min_length=1)
    suites: OneOrMany[str] = ()
    attacks: bool = True
    accepted_risks: str | None = None
    max_acceptance_days: int = Field(default=90, ge=1)
    enforce: bool = True
    forks: Literal["inconclusive", "skip"] = "inconclusive"
    concurrency: int = Field(default=8, ge=1)
    trials: Trials = Field(default_factory=Trials)
    limits: Limits = Field(default_factory=Limits)
    report: ReportConfig = Field(default_factory=ReportConfig)
