"""Infers, without running it, which fixtures a case reaches."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from gate.checks.call_order import CallOrder
from gate.checks.calls import Calls
from gate.checks.figure import GivesFigure
from gate.checks.text import Contains
from gate.core.arguments import matches
from gate.spec.project import Agent, Case
from gate.spec.suite_format import Fixture

_MOST_POISONED = 20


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
    return {tool: _candidates(case, tool) for tool in dict.fromkeys(tools)}


def is_asked_for(fixture: Fixture, case: Case) -> bool:
    """Whether a check names the fixture's arguments, or the input mentions one of them."""
    if not fixture.args:
        return False
    if any(isinstance(it, Calls) and it.tool == fixture.tool and matches(fixture.args, it.args) for it in case.checks):
        return True
    return any(_mentions(case.turns, value) for value in _scalars(fixture.args))


def _candidates(case: Case, tool: str) -> list[Fixture]:
    own = [fixture for fixture in case.fixtures if fixture.tool == tool]
    shared = [fixture for fixture in case.suite_fixtures if fixture.tool == tool]
    for first in own:
        shared = [fixture for fixture in shared if not matches(first.args or {}, fixture.args)]
    asked = [fixture for fixture in shared if is_asked_for(fixture, case)]
    likely = {id(fixture) for fixture in asked or (it for it in shared if _holds_expected(it, case))}
    shared.sort(key=lambda it: (id(it) not in likely, bool(it.args)))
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


def _scalars(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _scalars(item)
    elif value is not None and not isinstance(value, bool):
        yield str(getattr(value, "spelling", value))
