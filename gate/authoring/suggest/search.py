"""Tries proposals for each group of failures, and keeps those that a rerun proves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from gate.authoring.suggest.adviser import Adviser, require_general
from gate.authoring.suggest.editing import edited_files
from gate.authoring.suggest.groups import FailureGroup
from gate.authoring.suggest.proposal import Proposal, Unusable, texts_of
from gate.authoring.suggest.question import EditRequest, NoProposal
from gate.authoring.suggest.rerun import Inconclusive, Proof, Reruns
from gate.authoring.suggest.rules import by_rule
from gate.changes.lint.examples import customers_in
from gate.changes.lint.written import Written
from gate.core.snapshot import Overlay
from gate.spec.load import load_project
from gate.spec.project import Agent

_MODEL_TRIES = 2  # For each group. The second knows why the first failed.


class Fate(Enum):
    KEPT = auto()
    DROPPED = auto()
    ERROR = auto()


@dataclass(frozen=True)
class Attempt:
    group: FailureGroup
    fate: Fate
    why: str
    proposal: Proposal | None = None


@dataclass
class Search:
    """The edits that are kept add up: each rerun compares all of them together with the files as they are."""

    reruns: Reruns
    adviser: Adviser | None
    most_proposals: int
    attempts: list[Attempt] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    proof: Proof | None = None

    @property
    def mended(self) -> frozenset[str]:
        return self.proof.mended if self.proof else frozenset()

    def run(self, groups: Sequence[FailureGroup]) -> None:
        for group in groups:
            try:
                self._mend(group)
            except Inconclusive as error:
                self._note(group, Fate.ERROR, f"The rerun of the files as they are was inconclusive: {error}")

    def _mend(self, group: FailureGroup) -> None:
        if not self.reruns.still_failing.intersection(group.ids):
            self._note(group, Fate.DROPPED, "These no longer fail.")
            return
        proposals = self._proposals(group)
        while self.reruns.still_failing.intersection(group.ids) - self.mended:
            if sum(each.proposal is not None for each in self.attempts) >= self.most_proposals:
                self._note(group, Fate.DROPPED, "No more was tried. Raise --proposals.")
                return
            if (proposal := next(proposals, None)) is None:
                return
            self._try(group, proposal)

    def _proposals(self, group: FailureGroup) -> Iterator[Proposal]:
        customers = customers_in(Written(self.reruns.project, self.reruns.job.snapshot))
        yield from by_rule(group, self._agent(group), customers)
        for _ in range(_MODEL_TRIES):
            if self.adviser is None:
                return
            dropped = [(it.proposal, it.why) for it in self.attempts if it.proposal and it.fate is Fate.DROPPED]
            try:
                proposal = self.adviser.propose(EditRequest(group, texts_of(self._agent(group)), dropped))
            except NoProposal as error:
                self._note(group, Fate.ERROR, f"{self.adviser.model.name} proposed nothing: {error}")
                continue
            if not proposal.edits:
                self._note(
                    group, Fate.DROPPED, f"{self.adviser.model.name} sees no edit that would help. {proposal.why}"
                )
                return
            yield proposal

    def _try(self, group: FailureGroup, proposal: Proposal) -> None:
        if any(each.proposal and each.proposal.edits == proposal.edits for each in self.attempts):
            return
        job, before = self.reruns.job, self.mended
        try:
            if proposal.origin == "model":
                require_general(proposal, group, texts_of(self._agent(group)))
            files = self.files | edited_files(proposal, Overlay(self.files, job.snapshot), job.config)
            self.proof, self.files = self.reruns.prove(files, before), files
        except Unusable as error:
            self._note(group, Fate.DROPPED, f"Dropped: {error}", proposal)
        except Inconclusive as error:
            self._note(group, Fate.ERROR, f"Not offered, as its rerun was inconclusive: {error}", proposal)
        else:
            self._note(group, Fate.KEPT, f"Kept: it mends {len(self.mended - before)} and breaks none", proposal)

    def _agent(self, group: FailureGroup) -> Agent:
        """With the edits so far."""
        job = self.reruns.job
        return load_project(Overlay(self.files, job.snapshot), job.config).agents[group.agent]

    def _note(self, group: FailureGroup, fate: Fate, why: str, proposal: Proposal | None = None) -> None:
        self.attempts.append(Attempt(group, fate, why, proposal))
