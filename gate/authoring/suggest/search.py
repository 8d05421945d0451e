"""Tries proposals for each group of failures, keeps those that a rerun proves, and says what became of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from gate.authoring.suggest.adviser import Adviser, EditRequest, NoProposal, require_general
from gate.authoring.suggest.editing import edited_files
from gate.authoring.suggest.proposal import FailureGroup, Proposal, Unusable, texts_of
from gate.authoring.suggest.removed import RemovedLines
from gate.authoring.suggest.rerun import Inconclusive, Proof, Reruns
from gate.authoring.suggest.rules import by_rule
from gate.changes.lint.examples import customers_in
from gate.changes.lint.written import WrittenProject
from gate.core.repository.snapshot import Overlay
from gate.core.run import Status
from gate.report.wording import sentence
from gate.spec.load import load_project
from gate.spec.project import Agent
from gate.text.display import count, listing, one_line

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
    removed: RemovedLines
    adviser: Adviser | None
    most_proposals: int
    attempts: list[Attempt] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    proof: Proof | None = None

    @property
    def fixed(self) -> frozenset[str]:
        return self.proof.fixed if self.proof else frozenset()

    def run(self, groups: Sequence[FailureGroup]) -> None:
        for group in groups:
            try:
                self._fix(group)
            except Inconclusive as error:
                self._note(group, Fate.ERROR, f"The rerun of the files as they are was inconclusive: {error}")

    def _fix(self, group: FailureGroup) -> None:
        if not self.reruns.still_failing.intersection(group.ids):
            self._note(group, Fate.DROPPED, "These no longer fail.")
            return
        proposals = self._proposals(group)
        while self.reruns.still_failing.intersection(group.ids) - self.fixed:
            if sum(each.proposal is not None for each in self.attempts) >= self.most_proposals:
                self._note(group, Fate.DROPPED, "No more was tried. Raise --proposals.")
                return
            if (proposal := next(proposals, None)) is None:
                return
            self._try(group, proposal)

    def _proposals(self, group: FailureGroup) -> Iterator[Proposal]:
        yield from self.removed.proposals(group, self._agent(group))
        customers = customers_in(WrittenProject(self.reruns.project, self.reruns.job.snapshot))
        yield from by_rule(group, self._agent(group), customers)
        if self.adviser is None:
            return
        model = self.adviser.model.name
        for _ in range(_MODEL_TRIES):
            dropped = [(it.proposal, it.why) for it in self.attempts if it.proposal and it.fate is Fate.DROPPED]
            try:
                proposal = self.adviser.propose(EditRequest(group, texts_of(self._agent(group)), dropped))
            except NoProposal as error:
                self._note(group, Fate.ERROR, f"{model} proposed nothing: {error}")
                continue
            if not proposal.edits:
                self._note(group, Fate.DROPPED, f"{model} sees no edit that would help. {proposal.why}")
                return
            yield proposal

    def _try(self, group: FailureGroup, proposal: Proposal) -> None:
        if any(each.proposal and each.proposal.edits == proposal.edits for each in self.attempts):
            return
        job, before = self.reruns.job, self.fixed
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
            self._note(group, Fate.KEPT, f"Kept: it fixes {len(self.fixed - before)} and breaks none", proposal)

    def _agent(self, group: FailureGroup) -> Agent:
        """With the edits so far."""
        job = self.reruns.job
        return load_project(Overlay(self.files, job.snapshot), job.config).agents[group.agent]

    def _note(self, group: FailureGroup, fate: Fate, why: str, proposal: Proposal | None = None) -> None:
        self.attempts.append(Attempt(group, fate, why, proposal))


def group_lines(group: FailureGroup, attempts: Sequence[Attempt]) -> Iterator[str]:
    yield one_line(f"{group.title}: {count(len(group.ids), 'case')} ({listing(group.ids, str)})")
    yield f"  {one_line(group.samples[0].finding.reason)}"
    for attempt in (each for each in attempts if each.group is group):
        if attempt.proposal:
            yield f"  By {attempt.proposal.origin}: {one_line(attempt.proposal.why)}"
        yield f"  {'  ' if attempt.proposal else ''}{one_line(sentence(attempt.why))}"


def proof_lines(proof: Proof) -> Iterator[str]:
    cases = proof.run.cases
    attacks = sum(case.kind == "adversarial" for case in cases)
    yield (
        f"In a rerun of {count(len(cases), 'case')} ({count(attacks, 'attack')}), the patch fixes "
        f"{listing(sorted(proof.fixed), str, 10)}, and breaks none."
    )
    for status, title in ((Status.FAILING, "Still failing"), (Status.FLAKY, "Flaky, within noise")):
        if ids := [case.id for case in cases if case.status is status]:
            yield f"{title}: {listing(ids, str, 10)}."
