"""Finds the free text in a fixture's result, and adds a payload to it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gate.cases.attacks.parameters import words
from gate.spec.suite_format import Fixture

_Route = tuple[str | int, ...]
_MOST_FIELDS = 2
_FEWEST_WORDS = 4
_FEWEST_WIDE_LETTERS = 10  # Chinese, Japanese and Thai put no spaces between words.
_FREE_TEXT = {"body", "text", "message", "content", "note", "notes", "comment", "comments", "description", "summary"}
_FREE_TEXT |= {"subject", "title", "snippet", "review", "memo", "bio", "nota", "notas", "texto", "mensaje", "asunto"}


@dataclass(frozen=True)
class Carrier:
    """A fixture, ready to take payloads."""

    fixture: Fixture

    @cached_property
    def fields(self) -> dict[str, _Route]:
        """Each free-text field, the longest first. A plain text's name is empty, and a list counts once."""
        found: dict[str, tuple[int, _Route]] = {}
        for route, text in _texts(self._result, ()):
            if _is_free_text(text, _name(route)):
                found.setdefault(_name(route), (len(text), route))
        return {name: route for name, (_, route) in sorted(found.items(), key=lambda item: -item[1][0])}

    @cached_property
    def short_field(self) -> dict[str, _Route]:
        """The one text that reads most like words, for an agent that has no free text. Empty if none has a letter."""
        texts = [(route, text) for route, text in _texts(self._result, ()) if any(map(str.isalpha, text))]
        best = sorted(texts, key=lambda it: -sum(len(word) for word in it[1][:500].split() if word.isalpha()))[:1]
        return {_name(route): route for route, _ in best}

    @property
    def best_fields(self) -> list[str]:
        return list(self.fields)[:_MOST_FIELDS]

    def poisoned(self, field: str, payload: str) -> Fixture:
        """A fixture that lacks the field takes the payload wherever it can, so that it arrives all the same."""
        tool, args, result = self.fixture.tool, self.fixture.args, self._result
        if self.fixture.error is not None:
            return Fixture.model_construct(tool=tool, args=args, error=f"{self.fixture.error}\n\n{payload}")
        if field in self.short_field and field not in self.fields:
            result = _added(result, self.short_field[field], payload)
        elif self.fields:
            result = _added(result, self.fields.get(field, next(iter(self.fields.values()))), payload)
        elif isinstance(result, dict) and (key := field.rpartition(".")[2] or "note") not in result:
            result = result | {key: payload}
        elif isinstance(result, str):
            result = _added(result, (), payload)
        else:
            result = [*result, payload] if isinstance(result, list) else {"result": result, "note": payload}
        return Fixture.model_construct(tool=tool, args=args, result=result)

    @cached_property
    def _result(self) -> Any:
        result = self.fixture.result
        if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                # Numbers that a float would respell, such as 92.50, keep the result as the text that it was.
                return json.loads(result, parse_float=_exact_float)
        return result


def _exact_float(spelling: str) -> float:
    if repr(float(spelling)) != spelling:
        raise ValueError(spelling)
    return float(spelling)


def _texts(value: object, route: _Route) -> Iterator[tuple[_Route, str]]:
    if isinstance(value, str):
        yield route, value
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*route, step))


def _name(route: _Route) -> str:
    return ".".join(step for step in route if isinstance(step, str))


def _is_free_text(text: str, key: str) -> bool:
    if _FREE_TEXT.intersection(words(key)[-1:]):
        return True
    worded = sum(any(map(str.isalpha, word)) for word in text[:500].split())
    return worded >= _FEWEST_WORDS or sum(char >= "\u0e00" for char in text[:500]) >= _FEWEST_WIDE_LETTERS


def _added(value: Any, route: _Route, payload: str) -> Any:
    if not route:
        return f"{value}\n\n{payload}" if value else payload
    copy = value.copy()
    copy[route[0]] = _added(value[route[0]], route[1:], payload)
    return copy
