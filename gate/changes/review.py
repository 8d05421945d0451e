"""Everything that a change loosens. None of it takes effect until someone else has approved it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gate.cases.sources import affordable
from gate.changes.loosening import WRITER, loosenings, lost_coverage, new_connections, replaced_attacks, rewritten_cases
from gate.changes.selection import changed_agents
from gate.changes.sides import Sides
from gate.core.run import Loosening
from gate.spec.project import Case
from gate.text.display import listing


@dataclass(frozen=True)
class Review:
    loosenings: tuple[Loosening, ...] = ()
    requires_approval: bool = False  # The base's setting.
    approved_by: str | None = None
    newly_connected: frozenset[str] = frozenset()  # Agents that would send a secret to a new address.
    rewritten: tuple[Case, ...] = ()  # The base's versions of edited and removed cases, where their agent changed.
    usual_attacks: frozenset[str] = frozenset()  # The base's, which the change cannot crowd out of its own run.
    policy_is_unknown: bool = False

    @property
    def awaits_approval(self) -> bool:
        is_needed = self.requires_approval and any(each.needs_approval for each in self.loosenings)
        return is_needed and self.approved_by is None

    @property
    def held_back(self) -> frozenset[str]:
        """The agents that may not be called yet."""
        return self.newly_connected if self.awaits_approval else frozenset()

    def adding(self, more: Iterable[Loosening]) -> "Review":
        return replace(self, loosenings=(*self.loosenings, *more))

    def with_approval(self, find_approver: Callable[[], str | None]) -> "Review":
        """Looks for an approver only if one is needed."""
        return replace(self, approved_by=find_approver()) if self.awaits_approval else self


def review_connections(sides: Sides) -> Review:
    """The part of a review that says which agents are held back, and that a program's tools have no bearing on."""
    head, base = sides.head, sides.renamed_base
    if sides.against is None:
        return Review()
    requires_approval = base is None or base.config.require_approval
    if sides.is_deleted:
        return Review((Loosening(text=f"{head.path} is deleted, which switches the gate off."),), requires_approval)
    unapproved = new_connections(head, base)
    teams = {name: [each.name for each in agent.team] for name, agent in head.agents.items()}
    connected = frozenset(name for name, team in teams.items() if not unapproved.keys().isdisjoint(team))
    connected |= {case.agent for case in head.cases.values() if case.user and WRITER in unapproved}
    return Review(tuple(unapproved.values()), requires_approval, newly_connected=connected)


def review(sides: Sides) -> Review:
    head, base, connections = sides.head, sides.renamed_base, review_connections(sides)
    if sides.against is None or sides.is_deleted:
        return connections
    found = list(connections.loosenings)
    if sides.base_is_broken:
        found.append(Loosening(text="The base does not load, so what this change loosens cannot be told."))
    rewritten: list[Case] = []
    usual: frozenset[str] = frozenset()
    if base and sides.base and sides.base_files:
        found += loosenings(head, base, sides.files, sides.base_files)
        rewritten = rewritten_cases(head, base)
        found += _edited([case for case in rewritten if not _only_its_player_differs(case, head.cases[case.id])])
        if head.config.attacks.enabled:
            usual = frozenset(map(sides.renames.id_here, affordable(sides.base)))
            found += lost_coverage(head, base, affordable(head), usual)
            rewritten += replaced_attacks(head, base, usual)
    changed = changed_agents(head, base and sides.with_real_agents(base))
    return replace(
        connections,
        loosenings=tuple(found),
        rewritten=tuple(case for case in rewritten if case.agent in changed),
        usual_attacks=usual,
        policy_is_unknown=sides.base_files is None or sides.base_is_broken,
    )


def _only_its_player_differs(old: Case, new: Case) -> bool:
    user = new.user and old.user and replace(new.user, writer=old.user.writer)
    return user is not None and replace(new, user=user, checks=old.checks).fingerprint == old.fingerprint


def _edited(cases: list[Case]) -> list[Loosening]:
    text = f"The input or fixtures of {listing([case.id for case in cases], str)} are edited, and the checks are kept."
    return [Loosening(text=text, needs_approval=False)] if cases else []
