"""A change to an agent, as separate edits that can each be put back.

Edits are taken from the loaded agent and not from its files' hunks, so any subset of them is an agent that runs,
even where half a hunk would not be valid JSON or Python.
"""

import copy
import difflib
import json
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gate.spec.config import Limits, Model
from gate.spec.project import Agent, Tool

_ABSENT: Any = object()
# One value, so that no mix of edits sends one server's key to another.
_CONNECTION = ("base_url", "api_key_env", "azure_api_version")


@dataclass(frozen=True)
class Edit:
    removed: str | None
    added: str | None
    key: tuple[
        str, ...
    ] = ()  # Where a setting is, such as ("tools", "send_email", "description"). Empty in the prompt.

    @property
    def diff(self) -> str:
        label = f"{'.'.join(self.key)}: " if self.key else ""
        sides = (("-", self.removed), ("+", self.added))
        return "\n".join(f"{sign} {label}{text}" for sign, text in sides if text is not None)


@dataclass(frozen=True)
class AgentChange:
    base: Agent
    head: Agent

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        in_prompt = (Edit(old, new) for old, new in self._lines if old != new)
        in_settings = (Edit(_shown(old), _shown(new), key) for key, old, new in self._settings)
        return (*in_prompt, *in_settings)

    def with_only(self, kept: Set[int]) -> Agent:
        """The base's agent with the edits of those indexes."""
        indexes = iter(range(len(self.edits)))
        lines = [new if old == new or next(indexes) in kept else old for old, new in self._lines]
        settings = copy.deepcopy(_settings(self.base, self.head))
        for index, (key, _, value) in zip(indexes, self._settings, strict=True):
            if index in kept:
                _put(settings, key, value)
        order = [name for name in self._with_unshared(settings["tool order"]) if name in settings["tools"]]
        return replace(
            self.head,
            prompt="\n".join(line for line in lines if line is not None),
            tools=tuple(Tool.model_validate(settings["tools"][name]) for name in order),
            model=Model.model_validate(settings["model"] | dict(zip(_CONNECTION, settings["address"], strict=True))),
            limits=Limits.model_validate(settings["limits"]),
            side_effects=frozenset(settings["side_effects"]),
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
    def _lines(self) -> list[tuple[str | None, str | None]]:
        """Each line of the prompt, before and after."""
        old, new = self.base.prompt.split("\n"), self.head.prompt.split("\n")
        pairs: list[tuple[str | None, str | None]] = []
        for _, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if j - i == m - k:
                pairs += zip(old[i:j], new[k:m], strict=True)
            else:
                pairs += [*((line, None) for line in old[i:j]), *((None, line) for line in new[k:m])]
        return pairs

    @cached_property
    def _settings(self) -> list[tuple[tuple[str, ...], Any, Any]]:
        return list(_differences((), _settings(self.base, self.head), _settings(self.head, self.base)))


def _settings(agent: Agent, other: Agent) -> dict[str, Any]:
    shared = {tool.name for tool in other.tools}
    return {
        "tools": {tool.name: tool.model_dump() for tool in agent.tools},
        "tool order": [tool.name for tool in agent.tools if tool.name in shared],
        "model": agent.model.model_dump(exclude=set(_CONNECTION)),
        "address": [getattr(agent.model, name) for name in _CONNECTION],
        "limits": agent.limits.model_dump(),
        "side_effects": sorted(agent.side_effects),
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
