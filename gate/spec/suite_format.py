"""The formats of a suite, its cases, and fixtures, which are frozen tool responses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from operator import not_
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from gate.core.arguments import matches
from gate.core.candidate import CaseSource
from gate.core.errors import Problem
from gate.core.frozen import CaseId, Label, OneOrMany, Section, Strict, Text, Version, Word, digest
from gate.core.json_values import Route, walk
from gate.core.run import Kind, Level
from gate.spec.programs import exactly_one
from gate.spec.readers.dates import read_date

REVERSED = "Fails when the rule is reversed to: "  # How the description of such a case starts.


def _path(value: object) -> object:
    if isinstance(value, dict):
        raise Problem("a suite's `fixtures` lists files", "Move this fixture to a file, or to a case's `fixtures`.")
    return value


def _lone_file(value: object) -> object:
    return [value] if isinstance(value, str) else value


class SuiteFile(Section):
    version: Version = 1
    agent: Word | None = None
    tool: Word | None = None
    kind: Kind
    family: Label
    level: Level | None = None
    critical: bool = False
    source: CaseSource | None = None
    reviewed: Annotated[date, BeforeValidator(read_date)] | None = None
    fixtures: OneOrMany[Annotated[Word, BeforeValidator(_path)]] = ()
    cases: Annotated[list[Any], BeforeValidator(_lone_file)] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.level is Level.TOOL and not self.tool:
            raise Problem(
                "a tool-level suite has no `tool`", "Name one of the `tools` in gate.yml, in place of `agent`."
            )
        if self.tool and self.level not in (None, Level.TOOL):
            raise Problem("only a tool-level suite has `tool`", "Remove `tool` or `level`.")
        exactly_one(self, "agent", "tool")
        return self


def _prompt_alone(value: object) -> object:
    return value if isinstance(value, dict) else {"prompt": value}


class PlantEntry(Section):
    prompt: Text = ""
    descriptions: dict[Word, Word] = Field(default_factory=dict)  # By tool.


class UserEntry(Section):
    goal: Word
    knows: OneOrMany[Any] = ()
    max_turns: int = Field(default=8, ge=1, le=50)

    @model_validator(mode="before")
    @classmethod
    def _has_keys(cls, value: object) -> object:
        if not isinstance(value, dict):
            remedy = "Write it like `{goal: Return a kettle., knows: Your order is A17.}`. Fixed words go in `input`."
            raise Problem("`user` is a mapping with a `goal`", remedy)
        return value

    @property
    def facts(self) -> tuple[str, ...]:
        """A fact may be a sentence, or a mapping such as `{email: jo@example.com}`."""
        return tuple(
            f"{': '.join(key for key in route if isinstance(key, str))}: {_spelt(value)}".removeprefix(": ")
            for route, value in walk(list(self.knows))
            if not isinstance(value, dict | list | None)
        )


def _spelt(value: object) -> str:
    return str(getattr(value, "spelling", value))


class CaseEntry(Section):
    id: CaseId
    agent: Word | None = None  # In place of its suite's.
    description: Text = ""
    protects: OneOrMany[Word] = ()
    history: OneOrMany[Any] = ()
    input: OneOrMany[Any] = Field(default=(), min_length=1)
    user: UserEntry | None = None
    plant: Annotated[PlantEntry, BeforeValidator(_prompt_alone)] = Field(default_factory=PlantEntry)
    family: Label | None = None
    critical: bool | None = None
    source: CaseSource | None = None
    fixtures: OneOrMany[Any] = ()
    expect: OneOrMany[Any] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_opening(self) -> Self:
        if self.input and self.user:
            raise Problem("a case has both `input` and `user`", "Keep one: fixed words, or a user to play.")
        if not self.input and not self.user:
            raise Problem("`input` is missing", "Add what the user says, or a `user` for the writer to play.")
        return self

    @property
    def reversal(self) -> str | None:
        return self.description.removeprefix(REVERSED) if self.description.startswith(REVERSED) else None


class ToolCaseEntry(CaseEntry):
    """Its input is the tool's arguments, which become one turn of JSON."""

    @field_validator("input", mode="before")
    @classmethod
    def _as_json(cls, arguments: object) -> list[str]:
        if not isinstance(arguments, dict):
            raise Problem(
                "a tool's input is a mapping of its arguments", "Write it like `{customer: Globex}`, or `{}`."
            )
        return [json.dumps(arguments, ensure_ascii=False)]

    @field_validator("agent", "history", "user", "plant", mode="before")
    @classmethod
    def _is_for_agents(cls, value: object, about: ValidationInfo) -> object:
        if value:
            problem = f"a tool-level case has no `{about.field_name}`"
            raise Problem(problem, "Remove it. The tool gets only its arguments.")
        return value


class FixtureFile(Section):
    version: Version = 1
    fixtures: list[Any]


def with_all_digits(value: object) -> object:
    """Keeps as text what a float would change: an id such as 1234e56, or more digits than it holds."""
    if isinstance(value, dict):
        return {key: with_all_digits(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_all_digits(item) for item in value]
    spelling: str = getattr(value, "spelling", "")
    return spelling if spelling and (spelling.isalnum() or Decimal(spelling) != Decimal(repr(value))) else value


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, and the keys that lead to a value in it. All are equal: a fixture that moves is the same fixture."""

    path: str = field(default="", compare=False)
    route: Route = field(default=(), compare=False)


class Fixture(Strict):
    tool: Text
    args: dict[str, Any] | None = None
    result: Annotated[Any, BeforeValidator(with_all_digits)] = None
    error: Text | None = None
    after: Word | None = Field(default=None, exclude_if=not_)  # It applies only once that tool has been called.
    _origin: Origin = Origin()

    @model_validator(mode="after")
    def _has_one_response(self) -> Self:
        if ("result" in self.model_fields_set) == (self.error is not None):
            raise Problem("a fixture needs either `result` or `error`", "Give it exactly one of the two.")
        return self

    @property
    def tools(self) -> tuple[str, ...]:
        """Those that it names."""
        return (self.tool, self.after) if self.after else (self.tool,)

    @property
    def origin(self) -> Origin:
        return self._origin

    def written_at(self, path: str, route: Route) -> Self:
        self._origin = Origin(path, route)
        return self

    def takes_turns_with(self, other: "Fixture") -> bool:
        """Whether both are for the same call, and in the same file. A suite's first file overrides its second."""
        own, others = self.args or {}, other.args or {}
        is_alike = (self.tool, self.after, self.origin.path) == (other.tool, other.after, other.origin.path)
        return is_alike and matches(own, others) and matches(others, own)

    def answering(self, **response: Any) -> "Fixture":
        """A fixture that is served whenever this one would be, with another `result` or `error`."""
        when: dict[str, Any] = {"tool": self.tool, "args": self.args} | ({"after": self.after} if self.after else {})
        return Fixture.model_construct(**when, **response).written_at(self.origin.path, self.origin.route)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.tool, self.args, self.result, self.error, *filter(None, [self.after]))


class Fixtures(tuple[Fixture, ...]):
    """Fixtures that many cases share, and that are therefore hashed once."""

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(fixture.fingerprint for fixture in self), *self._later_turns())

    def _later_turns(self) -> Iterator[int]:
        """The places of those that follow another of their file. Moved to a second file, they would not be served."""
        seen = set()
        for place, it in enumerate(self):
            call = it.origin.path, it.tool, it.after, *sorted(str(pair).casefold() for pair in (it.args or {}).items())
            if call in seen:
                yield place
            seen.add(call)
