"""The Action's inputs, and where their paths lead.

The runner exports each input as text, and an empty one counts as not given.
"""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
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


@dataclass(frozen=True)
class Workspace:
    folder: Path
    root: Path  # The repository's, which is deeper when actions/checkout was given a `path`.
    config: str  # Relative to the root.

    def locate(self, path: str) -> Path:
        return Path(os.path.normpath(self.folder / path))

    def matching(self, patterns: Iterable[str]) -> list[Path]:
        """One that matches nothing stands for itself, for its reader to complain of."""

        def matches(pattern: str) -> list[str]:
            found = [] if self.locate(pattern).exists() else glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207
            return sorted(found) or [pattern]

        return [self.locate(path) for pattern in patterns for path in matches(pattern)]

    def in_repository(self, *paths: str) -> list[str]:
        """Those that are, from its root."""
        return [it.relative_to(self.root).as_posix() for it in map(self.locate, paths) if it.is_relative_to(self.root)]

    def relative(self, path: Path) -> str:
        """For outputs: a path of the container means nothing to the next step."""
        return (path.relative_to(self.folder) if path.is_relative_to(self.folder) else path).as_posix()


def open_workspace(folder: Path, config: str) -> Workspace:
    real = folder.resolve()
    file = Path(os.path.normpath(folder.absolute() / config))
    if not file.is_relative_to(folder.absolute()):
        raise UsageError(f"The input `config` is {config!r}, which is outside the workspace.")
    inside = file.relative_to(folder.absolute())
    root = next((real / parent for parent in reversed(inside.parents) if (real / parent / ".git").exists()), real)
    return Workspace(real, root, (real / inside).relative_to(root).as_posix())
