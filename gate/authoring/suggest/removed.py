"""Offers to put back a line that the agent once had: the likeliest cure for a fault that came with its loss."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from gate.authoring.suggest.proposal import EditTarget, FailureGroup, Proposal, ProposedEdit, texts_of
from gate.changes.selection import content
from gate.core.errors import ConfigError
from gate.core.repository.git import Repository
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.rules.rule import STILL_THE_SAME
from gate.rules.wording import likeness
from gate.spec.load import load_project
from gate.spec.project import Agent, Project
from gate.text.display import excerpt
from gate.text.statements import key_of, statements
from gate.text.words import stems

_MOST_COMMITS = 20
_MOST_OFFERS = 3


@dataclass(frozen=True)
class RemovedLines:
    project: Project
    files: Snapshot
    repository: Repository | None
    causes: Mapping[str, str]  # By case, the diff that the run blamed.

    def proposals(self, group: FailureGroup, agent: Agent) -> Iterator[Proposal]:
        """One that the run blamed comes first, and then those that have most to do with the failure."""
        now = texts_of(agent)
        edits: dict[str, ProposedEdit] = {}
        for then in (texts_of(each.agents[agent.name]) for each in self._earlier):
            for target in (target for target in now if target in then):
                for line, edit in _restorations(target, then[target], now[target]):
                    edits.setdefault(line, edit)
        blamed = key_of(" ".join(self.causes.get(id, "") for id in group.ids))
        told = (text for it in group.samples for text in (it.finding.reason, *(step.text for step in it.trace.steps)))
        about = stems(" ".join(told).replace("_", " "))
        for line in sorted(edits, key=lambda it: (key_of(it) not in blamed, -len(stems(it) & about)))[:_MOST_OFFERS]:
            yield Proposal("rule", f'Put back the line "{excerpt(line, 200)}"', (edits[line],))

    @cached_property
    def _earlier(self) -> list[Project]:
        """Today's project with the prompts and tools of earlier commits, the latest first."""
        paths = sorted({path for it in self.project.agents.values() for path in (*it.prompt_files, *it.tool_files)})
        if not (paths and self.repository):
            return []
        literal = (f":(literal){path}" for path in paths)
        found = []
        for commit in (self.repository.output("log", f"-{_MOST_COMMITS}", "--format=%H", "--", *literal) or "").split():
            then = self.repository.snapshot(commit)
            files = {path: data for path in paths if (data := content(then, path)) is not None}
            with suppress(ConfigError):
                found.append(load_project(Overlay(files, self.files), self.project.path))
        return found


def _restorations(target: EditTarget, then: str, now: str) -> Iterator[tuple[str, ProposedEdit]]:
    """Each line that is gone, and not only reworded, with the edit that puts it where it stood."""
    old, new = statements(then), statements(now)
    kept, had = {each.key: each for each in new}, {each.key for each in old}
    for at, line in enumerate(old):
        is_reworded = any(likeness(line.text, each.text) >= STILL_THE_SAME for each in new if each.key not in had)
        if line.key in kept or line.is_heading or is_reworded:
            continue
        first, last = (next((it for it in way if old[it].key in kept), None) for way in _outwards(at, len(old)))
        before, after = (None if it is None else kept[old[it].key] for it in (first, last))
        # It took with it either the space and marker before it, or those after it.
        gap = "" if first is None else then[old[first].end : old[first + 1].start]
        if after and (not before or now[before.end : after.start] == gap):
            anchor = now[after.start : after.end]
            edit = ProposedEdit(target, anchor, then[line.start : old[at + 1].start] + anchor, after.start)
        elif before:
            anchor = now[before.start : before.end]
            edit = ProposedEdit(target, anchor, anchor + then[old[at - 1].end : line.end], before.start)
        else:
            edit = ProposedEdit(target, "", line.text)
        yield line.text, edit


def _outwards(at: int, size: int) -> tuple[range, range]:
    return range(at - 1, -1, -1), range(at + 1, size)
