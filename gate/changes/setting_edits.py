"""The difference between two agents' tools and settings, as edits that can each be put back."""

import copy
import json
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gate.changes.text_edits import Edit
from gate.guard.settings import GuardConfig
from gate.model.settings import Limits, Model
from gate.spec.project import Agent, Tool

_ABSENT: Any = object()
# One value, so that no mix of edits sends one server's key to another.
_CONNECTION = ("base_url", "api_key_env", "azure_api_version")


@dataclass(frozen=True)
class SettingsChange:
    base: Agent
    head: Agent

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(
            Edit(_shown(old), _shown(new), key, self.head.tool_files, owner=key[1])
            if key[0] == "tools"
            else Edit(
                _shown(old), _shown(new), key, self.head.tool_files * (key[0] == "tool order"), f"{self.head.name}:"
            )
            for key, old, new in self._differences
        )

    def with_only(self, kept: Set[int]) -> Agent:
        """The changed agent, with the base's tools and settings but for those edits."""
        settings = copy.deepcopy(_settings(self.base, self.head))
        for key, _, value in (self._differences[index] for index in kept):
            _put(settings, key, value)
        order = [name for name in self._with_unshared(settings["tool order"]) if name in settings["tools"]]
        return replace(
            self.head,
            tools=self.head.tools if self.head.program else tuple(Tool(**settings["tools"][name]) for name in order),
            model=Model.model_validate(settings["model"] | dict(zip(_CONNECTION, settings["address"], strict=True))),
            limits=Limits.model_validate(settings["limits"]),
            side_effects=frozenset(settings["side_effects"]),
            description=settings["description"],
            guard=settings["guard"] and GuardConfig.model_validate(settings["guard"]),
        )

    def _with_unshared(self, shared: list[str]) -> list[str]:
        """Each tool that only one side has goes after the one that it follows there."""
        order = list(shared)
        for agent in (self.base, self.head):
            position = 0
            for tool in agent.tools:
                if tool.name not in order:
                    order.insert(position, tool.name)
                position = order.index(tool.name) + 1
        return order

    @cached_property
    def _differences(self) -> list[tuple[tuple[str, ...], Any, Any]]:
        return list(_differences((), _settings(self.base, self.head), _settings(self.head, self.base)))


def _settings(agent: Agent, other: Agent) -> dict[str, Any]:
    tools = () if agent.program else agent.tools  # A program's are in its code.
    shared = {tool.name for tool in other.tools}
    return {
        "tools": {tool.name: tool.model_dump() for tool in tools},
        "tool order": [tool.name for tool in tools if tool.name in shared],
        "model": agent.model.model_dump(exclude=set(_CONNECTION)),
        "address": [getattr(agent.model, name) for name in _CONNECTION],
        "limits": agent.limits.model_dump(),
        "side_effects": sorted(agent.side_effects),
        "description": agent.description,
        "guard": agent.guard and agent.guard.model_dump(),
    }


def _differences(key: tuple[str, ...], old: Any, new: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _differences((*key, name), old.get(name, _ABSENT), new.get(name, _ABSENT))
    elif old != new:
        yield key, old, new


def _put(settings: dict[str, Any], key: tuple[str, ...], value: Any) -> None:
    for name in key[:-1]:
        settings = settings[name]
    if value is _ABSENT:
        del settings[key[-1]]
    else:
        settings[key[-1]] = value


def _shown(value: Any) -> str | None:
    return None if value is _ABSENT else json.dumps(value, ensure_ascii=False)
