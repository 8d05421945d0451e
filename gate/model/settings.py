"""The sections of gate.yml that say which model to ask, within which limits, and at what price."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from gate.core.errors import Problem, quoted
from gate.core.frozen import Section, Text, Word


class Budget(Section):
    """The most that one run may spend on models. A run that needs more stops, and is inconclusive."""

    calls: int | None = Field(default=None, ge=1)
    dollars: float | None = Field(default=None, gt=0)

    def or_else(self, other: "Budget") -> "Budget":
        return Budget(calls=self.calls or other.calls, dollars=self.dollars or other.dollars)

    def left_after(self, spent: Sequence[tuple[int, float | None]], most_calls: int) -> "Budget | None":
        """`spent` has calls with their dollars. None when nothing is left."""
        calls = min(most_calls, self.calls - sum(made for made, _ in spent)) if self.calls else most_calls
        dollars = self.dollars and self.dollars - sum(cost or 0 for _, cost in spent)
        return Budget(calls=calls, dollars=dollars) if calls > 0 and (dollars is None or dollars > 0) else None


_OWNED_PARAMS = (
    *("model", "messages", "input", "instructions", "tools", "functions", "stream"),
    *("contents", "systemInstruction", "system_instruction"),
)


def _params(params: dict[str, Any]) -> dict[str, Any]:
    if owned := [quoted(key) for key in params if key in _OWNED_PARAMS]:
        raise Problem(f"`params` cannot set {', '.join(owned)}", "Remove that: the gate fills it in for each request.")
    return params


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/$]\S*", url, re.IGNORECASE):
        remedy = "Write it in full, such as `https://models.example.com/v1`, or leave it out and set OPENAI_BASE_URL."
        raise Problem("`base_url` is not an http or https address", remedy)
    return url


def _variable_name(name: str) -> str:
    # The value is not repeated, as it may be the key itself.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        remedy = "Give only the name, such as `OPENAI_API_KEY`, and keep the key out of the file."
        raise Problem("`api_key_env` is not the name of an environment variable", remedy)
    return name


class Model(Section):
    name: Word
    params: Annotated[dict[str, Any], AfterValidator(_params)] = Field(default_factory=dict)
    api: Literal["chat", "responses", "messages", "converse", "gemini"] = "chat"
    base_url: Annotated[str, AfterValidator(_address)] | None = None
    api_key_env: Annotated[str, AfterValidator(_variable_name)] = "OPENAI_API_KEY"
    # Set for Azure OpenAI's deployment-style addresses, where `name` is the deployment.
    azure_api_version: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _providers_own_key(cls, value: Any) -> Any:
        """One provider's key never goes to another by default."""
        if isinstance(value, dict) and "api_key_env" not in value and isinstance(name := value.get("api"), str):
            from gate.model.formats.registry import FORMATS

            if name in FORMATS and (key := FORMATS[name].provider.key_variable) != "OPENAI_API_KEY":
                return value | {"api_key_env": key}
        return value

    @model_validator(mode="after")
    def _fits_its_api(self) -> Self:
        if self.api in ("messages", "converse") and "system" in self.params:
            raise Problem("`params` cannot set `system`", "Remove that: the gate fills it in for each request.")
        if self.azure_api_version and self.api not in ("chat", "responses"):
            raise Problem(f"`azure_api_version` does not go with `api: {self.api}`", "Remove one of them.")
        return self


def missing_key(model: Model, env: Mapping[str, str]) -> str | None:
    """The name of the key's variable, when it is unset or blank and nothing stands in for it."""
    from gate.model.access import Access

    access = Access.of(model, env)
    return None if access.has_key else access.key_variable


class Limits(Section):
    """Bounds on one trial."""

    steps: int = Field(default=10, ge=1)  # Model calls for each user turn.
    seconds: float = Field(default=300, gt=0)
    request_seconds: float = Field(default=120, gt=0)
    reply_bytes: int = Field(default=1_000_000, ge=1)
    retries: int = Field(default=3, ge=0)  # For each request.


class Rates(Section):
    """US dollars for a million tokens. Cached input costs the same as other input unless it has a rate."""

    input: float = Field(ge=0, le=1e6)
    output: float = Field(ge=0, le=1e6)
    cached_input: float | None = Field(default=None, ge=0, le=1e6)
    cache_write: float | None = Field(default=None, ge=0, le=1e6)
