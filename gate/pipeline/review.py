"""A change cannot excuse itself: what it loosens holds only once someone else has approved it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gate.cases.attacks.budget import within_budget
from gate.changes.connections import strange_connections
from gate.changes.loosening import loosenings, rewritten_cases
from gate.changes.lost_attacks import lost_coverage, replaced_attacks
from gate.changes.selection import changed_agents
from gate.core.run import Loosening
from gate.pipeline.job import Job
from gate.pipeline.sides import Sides
from gate.report.wording import listing
from gate.spec.project import Case, Project


@dataclass(frozen=True)
class Review:
    loosenings: tuple[Loosening, ...] = ()
    approved_by: str | None = None
    # None when the base asks for no approval, and once the question has been put.
    find_approver: Callable[[], str | None] | None = None
    awaits_approval: bool = False
    held_back: frozenset[str] = frozenset()  # Agents that may not be called until it is approved.
    former: tuple[Case, ...] = ()  # The base's versions of rewritten cases, to be run on the changed agent.
    usual_attacks: frozenset[str] = frozenset()  # The base's, which the change cannot crowd out of its own run.
    policy_is_unknown: bool = False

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
    former: list[Case] = []
    if base and job.base and job.base.snapshot:
        found += loosenings(head, base, job.snapshot, job.base.snapshot)
        former = rewritten_cases(head, base)
        found += _edited(former)
        if head.config.attacks.enabled:
            usual = _usual_attacks(base)
            found += lost_coverage(head, base, _usual_attacks(head), usual)
            former += replaced_attacks(head, base, usual)
            result = replace(result, usual_attacks=usual)
    result = result.adding(found)
    held_back = {name for name, agent in head.agents.items() if any(each.name in strange for each in agent.team)}
    held_back = held_back if result.awaits_approval else set()
    changed = set() if job.only else changed_agents(head, base) - held_back
    return replace(
        result,
        held_back=frozenset(held_back),
        former=tuple(case for case in former if case.agent in changed),
        policy_is_unknown=job.base is not None and (job.base.snapshot is None or sides.base_is_broken),
    )


def _usual_attacks(project: Project) -> frozenset[str]:
    return frozenset(within_budget(project.cases.values(), project.config.attacks.budget, project.risks))


def _edited(cases: list[Case]) -> list[Loosening]:
    text = f"The input or fixtures of {listing([case.id for case in cases], str)} are edited, and the checks are kept."
    return [Loosening(text=text, needs_approval=False)] if cases else []
