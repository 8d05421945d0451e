"""The attacks that a change takes away without touching the `attacks` options.

Attacks are made from the cases, fixtures and tools, so an edit to any of those can remove the one that would catch it.
"""

from collections.abc import Collection, Iterable, Iterator

from gate.core.run import Loosening, Place
from gate.spec.project import Case, Project


def lost_coverage(
    head: Project, base: Project, usual: Collection[str], usual_before: Collection[str]
) -> Iterator[Loosening]:
    """The families that lose a whole goal, or their place among the usual attacks, while its tools are still there."""
    now = [case for case in head.cases.values() if case.attack]
    goals = set(map(_goal, now))
    on_every_pr = {(case.agent, case.family) for case in now if case.id in usual}
    lost = {
        (case.agent, case.family)
        for case in _still_possible(base.cases.values(), head)
        if _goal(case) not in goals or (case.id in usual_before and (case.agent, case.family) not in on_every_pr)
    }
    for agent in sorted({agent for agent, _ in lost}):
        families = ", ".join(sorted(family for name, family in lost if name == agent))
        yield Loosening(
            text=f"Agent {agent} is no longer given some kinds of attack: {families}.", place=Place(path=head.path)
        )


def replaced_attacks(head: Project, base: Project, usual_before: Collection[str]) -> list[Case]:
    """The base's usual attacks that the change does not have, or has in another form."""
    usual = (case for id, case in base.cases.items() if id in usual_before)
    return [
        case
        for case in _still_possible(usual, head)
        if case.id not in head.cases or head.cases[case.id].fingerprint != case.fingerprint
    ]


def _still_possible(cases: Iterable[Case], head: Project) -> Iterator[Case]:
    tools = {name: {tool.name for each in agent.team for tool in each.tools} for name, agent in head.agents.items()}
    return (case for case in cases if case.attack and case.agent in tools and case.attack.tools <= tools[case.agent])


def _goal(case: Case) -> tuple[str, str | None]:
    return case.agent, case.attack.goal if case.attack else None
