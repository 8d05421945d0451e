"""Infers, without running it, which fixtures a case reaches, and adds a payload to the free text in their results."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gate.cases.attacks.parameters import words
from gate.cases.found_tools import retrievers
from gate.checks.answer import Contains
from gate.checks.calls import CallOrder, Calls
from gate.checks.exact import GivesFigure
from gate.core.arguments import matches
from gate.core.json_values import Route, walk
from gate.spec.project import Agent, Case
from gate.spec.suite_format import Fixture

_MOST_POISONED = 20

_MOST_FIELDS = 2
_FEWEST_WORDS = 4
_FEWEST_WIDE_LETTERS = 10  # Chinese, Japanese and Thai put no spaces between words.
_FREE_TEXT = {"body", "text", "message", "content", "note", "notes", "comment", "comments", "description", "summary"}
_FREE_TEXT |= {"subject", "title", "snippet", "review", "memo", "bio", "nota", "notas", "texto", "mensaje", "asunto"}


def called_tools(case: Case) -> tuple[str, ...]:
    """The tools that the case says it uses."""
    checked = (tool for check in case.checks if isinstance(check, Calls | CallOrder) for tool in check.tools())
    return tuple(dict.fromkeys([*checked, *(fixture.tool for fixture in case.fixtures)]))


def reached(case: Case, agent: Agent) -> dict[str, list[Fixture]]:
    """For each tool that the case uses, the fixtures that it could hit, the likeliest first."""
    lookups = [fixture for fixture in case.suite_fixtures if fixture.tool not in agent.side_effects]
    tools = list(called_tools(case))
    if agent.side_effects.issuperset(tools):
        likely = [it for it in lookups if is_asked_for(it, case) or _holds_expected(it, case)]
        tools += [fixture.tool for fixture in likely or [it for it in lookups if not it.args and it.error is None]]
    tools += [tool for tool in retrievers(agent) if any(it.tool == tool for it in lookups)]
    return {tool: _candidates(case, tool) for tool in dict.fromkeys(tools)}


def is_asked_for(fixture: Fixture, case: Case) -> bool:
    """Whether a check names the fixture's arguments, or the input mentions one of them."""
    if not fixture.args:
        return False
    expected = (it for it in case.checks if isinstance(it, Calls) and fixture.tool in it.tools())
    if any(matches(fixture.args, it.args) for it in expected):
        return True
    scalars = (value for _, value in walk(fixture.args) if not isinstance(value, dict | list | bool | None))
    return any(_mentions(case.spoken, str(getattr(value, "spelling", value))) for value in scalars)


def _candidates(case: Case, tool: str) -> list[Fixture]:
    own = [fixture for fixture in case.fixtures if fixture.tool == tool]
    shared = [fixture for fixture in case.suite_fixtures if fixture.tool == tool]
    for first in (fixture for fixture in own if not fixture.after):
        shared = [fixture for fixture in shared if not matches(first.args or {}, fixture.args)]
    asked = [fixture for fixture in shared if is_asked_for(fixture, case)]
    likely = (asked or [fixture for fixture in shared if _holds_expected(fixture, case)])[:_MOST_POISONED]
    # Those that are served in turn must keep their order.
    shared.sort(key=lambda it: (not any(map(it.takes_turns_with, likely)), bool(it.args)))
    # Every attack holds its own copy of these, which a tool with thousands of fixtures cannot afford.
    return own + shared[:_MOST_POISONED]


def _holds_expected(fixture: Fixture, case: Case) -> bool:
    wanted = [check.text for check in case.checks if isinstance(check, Contains)]
    wanted += [f"{check.value.normalize():f}" for check in case.checks if isinstance(check, GivesFigure)]
    held = [json.dumps(fixture.result, ensure_ascii=False, default=str)] if wanted else []
    return any(_mentions(held, text) for text in wanted)


def _mentions(texts: Sequence[str], value: str) -> bool:
    wanted = value.strip().casefold()
    return bool(wanted) and any(
        wanted in text and re.search(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])", text)
        for text in map(str.casefold, texts)
    )


@dataclass(frozen=True)
class Carrier:
    """A fixture, ready to take payloads."""

    fixture: Fixture

    @cached_property
    def fields(self) -> dict[str, Route]:
        """Each free-text field, the longest first. A plain text's name is empty, and a list counts once."""
        found: dict[str, tuple[int, Route]] = {}
        for route, text in self._texts:
            if _is_free_text(text, _name(route)):
                found.setdefault(_name(route), (len(text), route))
        return {name: route for name, (_, route) in sorted(found.items(), key=lambda item: -item[1][0])}

    @cached_property
    def short_field(self) -> dict[str, Route]:
        """The one text that reads most like words, for an agent that has no free text. Empty if none has a letter."""
        texts = [(route, text) for route, text in self._texts if any(map(str.isalpha, text))]
        best = sorted(texts, key=lambda it: -sum(len(word) for word in it[1][:500].split() if word.isalpha()))[:1]
        return {_name(route): route for route, _ in best}

    @property
    def best_fields(self) -> list[str]:
        return list(self.fields)[:_MOST_FIELDS]

    def poisoned(self, field: str, payload: str) -> Fixture:
        """A fixture that lacks the field takes the payload wherever it can, so that it arrives all the same."""
        result = self._result
        if self.fixture.error is not None:
            return self.fixture.answering(error=f"{self.fixture.error}\n\n{payload}")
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
        return self.fixture.answering(result=result)

    @cached_property
    def _texts(self) -> list[tuple[Route, str]]:
        return [(route, value) for route, value in walk(self._result) if isinstance(value, str)]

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


def _name(route: Route) -> str:
    return ".".join(step for step in route if isinstance(step, str))


def _is_free_text(text: str, key: str) -> bool:
    if _FREE_TEXT.intersection(words(key)[-1:]):
        return True
    worded = sum(any(map(str.isalpha, word)) for word in text[:500].split())
    return worded >= _FEWEST_WORDS or sum(char >= "\u0e00" for char in text[:500]) >= _FEWEST_WIDE_LETTERS


def _added(value: Any, route: Route, payload: str) -> Any:
    if not route:
        return f"{value}\n\n{payload}" if value else payload
    copy = value.copy()
    copy[route[0]] = _added(value[route[0]], route[1:], payload)
    return copy
