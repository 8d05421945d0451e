"""The format of a fixture: a frozen tool response."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from gate.core.frozen import Strict, Text, digest
from gate.core.problem import Problem


def _with_all_digits(value: object) -> object:
    """Keeps as text what a float would change: an id such as 1234e56, or more digits than it holds."""
    if isinstance(value, dict):
        return {key: _with_all_digits(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_all_digits(item) for item in value]
    spelling: str = getattr(value, "spelling", "")
    return spelling if spelling and (spelling.isalnum() or Decimal(spelling) != Decimal(repr(value))) else value


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, and the keys that lead to a value in it. All are equal: a fixture that moves is the same fixture."""

    path: str = field(default="", compare=False)
    route: tuple[str | int, ...] = field(default=(), compare=False)


class Fixture(Strict):
    tool: Text
    args: dict[str, Any] | None = None
    result: Annotated[Any, BeforeValidator(_with_all_digits)] = None
    error: Text | None = None
    _origin: Origin = Origin()

    @model_validator(mode="after")
    def _has_one_response(self) -> Self:
        if ("result" in self.model_fields_set) == (self.error is not None):
            raise Problem("a fixture needs either `result` or `error`", "Give it exactly one of the two.")
        return self

    @property
    def origin(self) -> Origin:
        return self._origin

    def written_at(self, path: str, route: tuple[str | int, ...]) -> Self:
        self._origin = Origin(path, route)
        return self

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.tool, self.args, self.result, self.error)


class Fixtures(tuple[Fixture, ...]):
    """Fixtures that many cases share, and that are therefore hashed once."""

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(fixture.fingerprint for fixture in self))
