"""The Action's inputs. The runner exports each as text, and an empty one counts as not given."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError
from pydantic_core import PydanticCustomError

from gate.core.errors import UsageError
from gate.core.frozen import Strict
from gate.core.run import Mode, Shard

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda text: [name.strip() for name in re.split(r"[,\n]", text) if name.strip()])
]


class Live(StrEnum):
    """The modes that work after the merge."""

    CANARY = "canary"
    DRIFT = "drift"
    PROMOTE = "promote"


def _mode(text: str) -> Mode | Live:
    modes: dict[str, Mode | Live] = {**{mode.value: mode for mode in Mode}, **{mode.value: mode for mode in Live}}
    if text not in modes:
        raise PydanticCustomError("mode", "It should be one of {modes}", {"modes": ", ".join(modes)})
    return modes[text]


def _shard(text: str) -> Shard | str:
    try:
        return text if text == "merge" else Shard.from_text(text)
    except ValueError as error:
        raise PydanticCustomError("shard", "It should be merge, or {form}", {"form": str(error)}) from None


def _hyphenated(name: str) -> str:
    return name.replace("_", "-")


class Inputs(Strict):
    model_config = ConfigDict(alias_generator=_hyphenated)

    github_token: str = Field(default="", repr=False)
    config: str = "gate.yml"
    mode: Annotated[Mode | Live | None, BeforeValidator(_mode)] = None
    openai_api_key: str = Field(default="", repr=False)
    openai_base_url: str = ""
    setup: str = Field(default="", repr=False)
    base_branches: Names = ()
    baseline_workflows: Names = ()
    baseline_file: str | None = None
    out: str = "gate-out"
    trials: PositiveInt | None = None
    concurrency: PositiveInt | None = None
    comment: bool = True
    tracking_issue: bool = True
    upload_reports: bool = True
    mirror_gate: bool = True
    shard: Annotated[Shard | Literal["merge"] | None, BeforeValidator(_shard)] = None
    store: str = Field(default="", repr=False)
    conversations: Names = ()
    agent: str | None = None

    def over(self, env: Mapping[str, str]) -> dict[str, str]:
        """The step's environment, with the model's key and address from the inputs where those are given."""
        given = {"OPENAI_API_KEY": self.openai_api_key, "OPENAI_BASE_URL": self.openai_base_url}
        return {**env, **{name: value for name, value in given.items() if value}}


def read_inputs(env: Mapping[str, str]) -> Inputs:
    given = {name: env.get(f"INPUT_{name.upper()}", "").strip() for name in map(_hyphenated, Inputs.model_fields)}
    try:
        return Inputs.model_validate({name: value for name, value in given.items() if value})
    except ValidationError as error:
        lines = [
            f"The input `{problem['loc'][0]}` is {problem['input']!r}. {problem['msg'].replace('Input', 'It', 1)}."
            for problem in error.errors()
        ]
        raise UsageError("\n".join(lines)) from None
