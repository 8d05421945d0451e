"""The format of a fixture: a frozen tool response."""

from functools import cached_property
from typing import Any, Self

from pydantic import model_validator

from gate.frozen import Strict, Text, digest
from gate.spec.problem import Problem


class Fixture(Strict):
    tool: Text
    args: dict[str, Any] | None = None
    result: Any = None
    error: Text | None = None

    @model_validator(mode="after")
    def _has_one_response(self) -> Self:
        if ("result" in self.model_fields_set) == (self.error is not None):
            raise Problem("a fixture needs either `result` or `error`", "Give it exactly one of the two.")
        return self

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.tool, self.args, self.result, self.error)


class Fixtures(tuple[Fixture, ...]):
    """Fixtures that many cases share, and that are therefore hashed once."""

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(fixture.fingerprint for fixture in self))
