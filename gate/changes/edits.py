"""A change to an agent, as separate edits that can each be put back.

Where the gate runs the tool loop, edits are taken from the loaded agent and not from its files' hunks, so any subset of
them is an agent that runs, even where half a hunk would not be valid JSON. A program has only its files to go by.
"""

from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from gate.changes.setting_edits import SettingsChange
from gate.changes.text_edits import Edit, TextChange
from gate.core.encoding import EncodingError, decode
from gate.core.frozen import digest
from gate.core.snapshot import Overlay
from gate.spec.project import Agent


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
    def _parts(self) -> tuple["TextChange | SettingsChange | AgentChange", ...]:
        return (*self._texts, self._settings, *self._delegates)

    @cached_property
    def _settings(self) -> SettingsChange:
        return SettingsChange(self.base, self.head)

    @cached_property
    def _delegates(self) -> list["AgentChange"]:
        return list(map(AgentChange, self.base.delegates, self.head.delegates))

    @cached_property
    def _changed_paths(self) -> list[str]:
        base, head = self.base.watched, self.head.watched
        return sorted(path for path in {*base, *head} if base.get(path) != head.get(path))

    @cached_property
    def _texts(self) -> list[TextChange]:
        if self.head.program is None:
            return [TextChange(self.base.prompt, self.head.prompt, self.head.prompt_files)]
        texts = []
        for path in self._changed_paths:
            with suppress(EncodingError):
                texts.append(TextChange(_text(self.base, path), _text(self.head, path), (path,), is_file=True))
        return texts


def _text(agent: Agent, path: str) -> str:
    """A file that one side lacks is empty there."""
    try:
        return decode(agent.program.files.read(path)) if agent.program else ""
    except OSError:
        return ""
