"""A change cannot excuse itself: what it loosens holds only once someone else has approved it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gate.changes.loosening import loosenings, rewritten_cases, strange_connections, under_policy_of
from gate.pipeline.job import Job
from gate.pipeline.sides import Sides
from gate.report.wording import listing
from gate.run import Loosening
from gate.spec.project import Case, Project


@dataclass(frozen=True)
class Review:
    loosenings: tuple[Loosening, ...] = ()
    approved_by: str | None = None
    # None when the base asks for no approval, and once the question has been put.
    find_approver: Callable[[], str | None] | None = None
    awaits_approval: bool = False
    project: Project | None = None  # What runs instead of the change's own, until then.
    held_back: frozenset[str] = frozenset()  # Agents that may not be called until then.
    former: tuple[Case, ...] = ()  # The base's versions of rewritten cases, to be run on the changed agent.

    def adding(self, more: Iterable[Loosening]) -> "Review":
        review = replace(self, loosenings=(*self.loosenings, *more))
        if self.find_approver is None or not any(each.needs_approval for each in review.loosenings):
            return review
        approver = self.find_approver()
        return replace(review, approved_by=approver, awaits_approval=approver is None, find_approver=None)


def review(job: Job, sides: Sides) -> Review:
    head, base = sides.head, sides.base
    result = Review(find_approver=job.find_approver if base is None or base.config.require_approval else None)
    if sides.is_deleted:
        return result.adding([Loosening(text=f"{job.config} is deleted, which switches the gate off.")])
    strange = strange_connections(head, base)
    found = list(strange.values())
    if sides.base_is_broken:
        found.append(Loosening(text="The base does not load, so what this change loosens cannot be told."))
    rewritten = rewritten_cases(head, base) if base else []
    if base and job.base and job.base.snapshot:
        found += loosenings(head, base, job.snapshot, job.base.snapshot)
    if rewritten:
        ids = listing([case.id for case in rewritten], str)
        found.append(
            Loosening(text=f"The input or fixtures of {ids} are edited, and the checks are kept.", needs_approval=False)
        )
    result = result.adding(found)
    if result.awaits_approval:
        result = replace(result, project=under_policy_of(base, head) if base else None, held_back=frozenset(strange))
    if base is None:
        return result
    changed = {
        name
        for name, agent in head.agents.items()
        if name in base.agents and agent.fingerprint != base.agents[name].fingerprint
    }
    former = (case for case in rewritten if case.agent in changed - result.held_back and not job.only)
    return replace(result, former=tuple(former))
