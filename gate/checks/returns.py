"""Checks the exact values in a tool's result."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic import model_validator

from gate.checks.base import Check, label
from gate.checks.result import ResultCheck
from gate.text.display import as_json, excerpt


class Returns(ResultCheck):
    key = "returns"

    value: Any

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        """Any mapping but `{path, value}` is itself the value."""
        is_in_full = isinstance(value, dict) and value.keys() == {"path", "value"}
        return value if is_in_full or isinstance(value, Check) else {"value": value}

    def subject(self) -> str:
        return f"{self.path} {label(as_json(self.value))}".strip()

    def faults(self, value: Any) -> Iterator[tuple[str, str]]:
        if difference := next(_differences(self.value, value, self.path), None):
            yield "wrong-value", difference


def _differences(expected: Any, actual: Any, path: str) -> Iterator[str]:
    # An empty mapping is a subset of every other, and so has to mean "empty" to mean anything.
    if isinstance(expected, dict) and isinstance(actual, dict) and expected:
        for key, item in expected.items():
            if key in actual:
                yield from _differences(item, actual[key], _under(path, key))
            else:
                yield f"The result has no {excerpt(_under(path, key))}."
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (item, other) in enumerate(zip(expected, actual, strict=True)):
            yield from _differences(item, other, _under(path, index))
    elif isinstance(expected, bool) != isinstance(actual, bool) or _exact(expected) != actual:
        subject = f"The result's {excerpt(path)}" if path else "The result"
        yield f"{subject} is {_shown(actual)}, not {_shown(_exact(expected))}."


def _under(path: str, step: object) -> str:
    return f"{path}.{step}" if path else str(step)


def _exact(value: Any) -> Any:
    """A number from the YAML reader carries its spelling, which may have more digits than a float."""
    return Decimal(getattr(value, "spelling", repr(value))) if isinstance(value, float) else value


def _shown(value: Any) -> str:
    return excerpt(str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False, default=float))
