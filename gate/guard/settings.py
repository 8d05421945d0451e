"""The `guard` section of gate.yml."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from gate.core.errors import Problem, quoted
from gate.core.frozen import OneOrMany, Section, Word

_Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class ModerationConfig(Section):
    """An endpoint that speaks OpenAI's moderations API."""

    model: Word | None = None
    base_url: Annotated[str, Field(pattern=r"^https?://[^\s/]\S*$")] | None = None
    api_key_env: _Variable = "OPENAI_API_KEY"
    seconds: float = Field(default=5, gt=0)


def _inside(model: str) -> str:
    if re.match(r"[/\\~]|[A-Za-z]:", model) or ".." in re.split(r"[/\\]", model):
        raise Problem(f"{quoted(model)} is outside the repository", "Give a model's name, or a folder below this one.")
    return model


class ClassifierConfig(Section):
    """A text-classification model that runs in this process."""

    model: Annotated[Word, AfterValidator(_inside)]  # A name on Hugging Face, or a folder.
    labels: OneOrMany[Word] = Field(min_length=1)  # Those that flag a text.
    threshold: float = Field(default=0.5, gt=0, le=1)


class GuardConfig(Section):
    enabled: bool = False  # Whether the gate runs the agents behind the guard. `gate guard` does not read it.
    mode: Literal["block", "report"] = "block"
    # Tool calls are only reported on until this says otherwise, so that an upgrade stops no traffic.
    calls: Literal["block", "report"] = Field(default="report", exclude_if=lambda calls: calls == "report")
    skip: OneOrMany[Literal["jailbreak", "injection", "prompt-leak", "secret"]] = ()
    secrets: OneOrMany[_Variable] = ()  # Variables whose values must not pass.
    moderation: ModerationConfig | None = None
    classifier: ClassifierConfig | None = None
    when_filter_fails: Literal["block", "allow"] = "block"

    @model_validator(mode="after")
    def _has_one_filter(self) -> Self:
        if self.moderation and self.classifier:
            raise Problem("`moderation` and `classifier` are both content filters", "Keep one of them.")
        return self

    @property
    def variables(self) -> tuple[str, ...]:
        """The environment variables that hold its secrets."""
        return (*self.secrets, *([self.moderation.api_key_env] if self.moderation else []))
