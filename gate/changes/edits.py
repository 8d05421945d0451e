"""A change to an agent, as separate edits that can each be put back, and the line where each was made.

Where the gate runs the tool loop, edits are taken from the loaded agent and not from its files' hunks, so any subset of
them is an agent that runs, even where half a hunk would not be valid JSON. A program has only its files to go by.
"""

import copy
import difflib
import json
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

from gate.core.encoding import EncodingError, decode
from gate.core.frozen import digest
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Place
from gate.guard.settings import GuardConfig
from gate.model.settings import Limits, Model
from gate.spec.project import Agent, Tool

_ABSENT: Any = object()
# One value, so that no mix of edits sends one server's key to another.
_CONNECTION = ("base_url", "api_key_env", "azure_api_version")


@dataclass(frozen=True)
class Edit:
    removed: str | None
    added: str | None
    key: tuple[str, ...] = ()  # Where a setting is, such as ("tools", "send_email", "description"). Empty in a text.
    files: tuple[str, ...] = ()  # Where to look for it, besides gate.yml.
    owner: str = ""  # The tool or agent that a setting belongs to, whose name comes before it in the file.
    place: Place | None = None  # Where it is, when that needs no looking.

    @property
    def diff(self) -> str:
        label = f"{'.'.join(self.key)}: " if self.key else ""
        sides = (("-", self.removed), ("+", self.added))
        return "\n".join(
            f"{sign} {label}{line}" for sign, text in sides if text is not None for line in text.split("\n")
        )


@dataclass(frozen=True)
class AgentChange:
    base: Agent
    head: Agent

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        """Empty for a change that cannot be taken apart, as when an agent becomes a program."""
        return tuple(edit for part in self._parts for edit in part.edits) if self._is_divisible else ()

    def with_only(self, kept: Set[int]) -> Agent:
        """The base's agent with the edits of those indexes."""
        shares = self._shares(kept)
        texts = {text.files: text.with_only(next(shares)) for text in self._texts}
        agent = self._settings.with_only(next(shares))
        agent = replace(agent, delegates=tuple(delegate.with_only(next(shares)) for delegate in self._delegates))
        if agent.program is None:
            return replace(agent, prompt=texts[agent.prompt_files])
        files = Overlay({path: text.encode() for (path,), text in texts.items()}, agent.program.files)
        watched = {**agent.watched, **{path: digest(text) for (path,), text in texts.items()}}
        return replace(agent, program=replace(agent.program, files=files), watched=watched)

    def _shares(self, kept: Set[int]) -> Iterator[set[int]]:
        start = 0
        for part in self._parts:
            yield {index for index in range(len(part.edits)) if start + index in kept}
            start += len(part.edits)

    @property
    def _is_divisible(self) -> bool:
        base, head = self.base, self.head
        same_kind = (base.program and base.program.settings) == (head.program and head.program.settings)
        same_team = [each.name for each in base.delegates] == [each.name for each in head.delegates]
        return same_kind and same_team and all(each._is_divisible for each in self._delegates) and self._is_all_text

    @property
    def _is_all_text(self) -> bool:
        return self.head.program is None or len(self._texts) == len(self._changed_paths)

    @property
    def _parts(self) -> tuple["_TextChange | _SettingsChange | AgentChange", ...]:
        return (*self._texts, self._settings, *self._delegates)

    @cached_property
    def _settings(self) -> "_SettingsChange":
        return _SettingsChange(self.base, self.head)

    @cached_property
    def _delegates(self) -> list["AgentChange"]:
        return list(map(AgentChange, self.base.delegates, self.head.delegates))

    @cached_property
    def _changed_paths(self) -> list[str]:
        base, head = self.base.watched, self.head.watched
        return sorted(path for path in {*base, *head} if base.get(path) != head.get(path))

    @cached_property
    def _texts(self) -> list["_TextChange"]:
        if self.head.program is None:
            return [_TextChange(self.base.prompt, self.head.prompt, self.head.prompt_files)]
        texts = []
        for path in self._changed_paths:
            with suppress(EncodingError):
                texts.append(
                    _TextChange(_file_text(self.base, path), _file_text(self.head, path), (path,), is_file=True)
                )
        return texts


def _file_text(agent: Agent, path: str) -> str:
    """A file that one side lacks is empty there."""
    try:
        return decode(agent.program.files.read(path)) if agent.program else ""
    except OSError:
        return ""


@dataclass(frozen=True)
class _Hunk:
    old: list[str]
    new: list[str]
    line: int


@dataclass(frozen=True)
class _TextChange:
    """The edits between two texts."""

    old: str
    new: str
    files: tuple[str, ...]
    # True when the text is the whole of one file. Half a block of code would not run, so blocks then stay whole.
    is_file: bool = False

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(
            Edit(
                "\n".join(hunk.old) if hunk.old else None,
                "\n".join(hunk.new) if hunk.new else None,
                files=self.files,
                place=Place(path=self.files[0], line=hunk.line) if self.is_file else None,
            )
            for hunk in self._hunks
            if hunk.old != hunk.new
        )

    def with_only(self, kept: Set[int]) -> str:
        indexes = iter(range(len(self.edits)))
        chosen = (each.new if each.old == each.new or next(indexes) in kept else each.old for each in self._hunks)
        return "\n".join(line for lines in chosen for line in lines)

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        old, new = self.old.split("\n"), self.new.split("\n")
        hunks = []
        for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=self.is_file).get_opcodes():
            if tag != "equal" and j - i == m - k:
                hunks += [_Hunk([old[i + n]], [new[k + n]], k + n + 1) for n in range(j - i)]
            elif tag == "equal" or self.is_file:
                hunks.append(_Hunk(old[i:j], new[k:m], min(k + 1, len(new))))
            else:
                hunks += [_Hunk([line], [], k + 1) for line in old[i:j]]
                hunks += [_Hunk([], [line], k + 1) for line in new[k:m]]
        return hunks


@dataclass(frozen=True)
class _SettingsChange:
    """The edits between two agents' tools and settings."""

    base: Agent
    head: Agent

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        files = {"tool order": self.head.tool_files, "model": self.head.model_files}
        return tuple(
            Edit(_shown(old), _shown(new), key, self.head.tool_files, owner=key[1])
            if key[0] == "tools"
            else Edit(_shown(old), _shown(new), key, files.get(key[0], ()), f"{self.head.name}:")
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


@dataclass(frozen=True)
class _ChangedLine:
    place: Place  # For a removed line, where it was taken from.
    text: str
    is_added: bool
    above: str  # The file's text up to here.


def locate(edit: Edit, among: Iterable[Edit], config: str, head: Snapshot, base: Snapshot) -> Place | None:
    """The changed line that reads most like the edit. Prompts sit in YAML and Python too, so it is seldom equal."""
    lines = [line for path in dict.fromkeys((*edit.files, config)) for line in _changed_lines(path, head, base)]
    is_added = edit.added is not None
    text, other = (edit.added, edit.removed) if is_added else (edit.removed, edit.added)
    text = f"{edit.key[-1] if edit.key else ''} {text}".strip()
    telling = _words(text) - _words(other or "") or _words(text)
    others = {side.strip() for each in among for side in (each.added, each.removed) if side} - {text}

    def likeness(line: _ChangedLine) -> tuple[float, ...]:
        # Two tools or agents can get the same edit; the line that is meant comes soonest after its own one's name.
        nearness = line.above.rfind(edit.owner) - len(line.above) if edit.owner in line.above else -inf
        resemblance = difflib.SequenceMatcher(None, text[:500], line.text.strip()[:500]).ratio()
        is_free = line.text.strip() not in others
        shared = len(telling & _words(line.text))
        return is_free, shared, line.is_added == is_added, round(resemblance, 1), nearness, resemblance

    return max(lines, key=likeness).place if lines else None


def _changed_lines(path: str, head: Snapshot, base: Snapshot) -> Iterator[_ChangedLine]:
    old, new = _lines(base, path), _lines(head, path)
    if not new:
        return
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            for index in range(k, m):
                yield _ChangedLine(Place(path=path, line=index + 1), new[index], True, "\n".join(new[: index + 1]))
            gap, above = Place(path=path, line=min(k + 1, len(new))), "\n".join(new[:k])
            yield from (_ChangedLine(gap, line, False, above) for line in old[i:j])


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    try:
        return decode(snapshot.read(path)).removesuffix("\n").split("\n")
    except (OSError, EncodingError):
        return []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.replace("\\n", " ")))
