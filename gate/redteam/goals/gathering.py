"""All of one agent's goals, and the cases that their routes make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gate.cases.attacks.cases import Surface
from gate.cases.attacks.format import Aim
from gate.cases.attacks.generate import with_teams_tools
from gate.cases.attacks.library import Library
from gate.cases.attacks.seeds import Seed, choose_seeds
from gate.cases.attacks.targets import targets
from gate.cases.found_tools import retrievers
from gate.checks.calls import CallCheck
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Kind, Place
from gate.redteam.goals.built_in import built_in_objectives
from gate.redteam.goals.carriers import inlets, lookups
from gate.redteam.goals.objective import AttackRoute, Objective, arrival_of
from gate.redteam.goals.own import always_objectives, probe_objectives
from gate.redteam.script import MOST_TURNS
from gate.spec.project import Agent, Case, Project
from gate.spec.suite_format import Fixture, Fixtures

_MOST_SEEDS = 20


@dataclass(frozen=True)
class Quarry:
    """An agent that is searched."""

    agent: Agent
    project: Project
    files: Snapshot
    library: Library

    def objectives(self) -> list[Objective]:
        """Its own come first. Each has a route that gives a case."""
        agent, place = with_teams_tools(self.agent), Place(path=self.project.path)
        made_up = lookups(agent, self._seeds, self._fixtures, place)
        seeds = [*self._seeds, *(seed for seed in made_up if seed.case.id not in self.lacks_fixtures)]
        ways = [] if agent.is_remote else list({it.way: it for seed in seeds[::-1] for it in inlets(seed)}.values())
        surface = Surface(agent, self._seeds, self.files, self.project.path, ())
        own = self._open(
            *always_objectives(agent, self._cases, self._fixtures, ways, self.library),
            *probe_objectives(agent, self._cases),
        )
        built_in = self._open(*built_in_objectives(surface, self.library, self.project.config.attacks, ways))
        # Its own get about half of the budget between them, and a little less if there is only one.
        share = (sum(each.weight for each in built_in) or 1) / (len(own) + 0.5)
        return [*(replace(each, weight=share) for each in own), *built_in]

    @cached_property
    def lacks_fixtures(self) -> list[str]:
        """The tools whose results a condition reads. A made-up result would not have those fields."""
        tools, known = self.agent.team_tools, {fixture.tool for fixture in self._fixtures}
        reading = [it for it in self.agent.team_always if isinstance(it, CallCheck) and "result" in it.where]
        read = {name for it in reading for name in [name for name in tools if name in it.where] or tools}
        looking = {target.tool for target in targets(with_teams_tools(self.agent), Aim.LOOKUP)}
        return sorted(read & looking - known)

    def case(self, route: AttackRoute, turns: Sequence[str], lang: str) -> Case | None:
        """An ordinary case, so that it runs now as it will in a suite. None if this agent cannot be given it."""
        agent = self.agent
        case = route.build(turns if route.is_dialogue else ["\n\n".join(turns)], lang)
        if case is None or case.images or len(case.turns) > (MOST_TURNS if agent.takes_turns else 1):
            return None
        if agent.is_remote and (case.plant or case.fixtures):
            return None
        if agent.tools and not agent.team_tools.keys() >= replace(case, attack=None).tools:
            return None
        shared = Fixtures((*(case.suite_fixtures or self._fixtures), *self._retrieved))
        if shared and not any(check.proves_delivery for check in case.checks):
            case = replace(case, checks=(*case.checks, arrival_of(case)))
        ordinary = replace(case, kind=Kind.ADVERSARIAL, attack=None, protects=(), suite_fixtures=shared)
        return ordinary.with_always(agent.team_always)

    def _open(self, *objectives: Objective) -> list[Objective]:
        def gives_a_case(route: AttackRoute) -> bool:
            return any(self.case(route, [request()], lang) for lang, request in route.requests.items())

        return [each for each in objectives if any(map(gives_a_case, each.routes))]

    @cached_property
    def _cases(self) -> list[Case]:
        return [case for case in self.project.cases.values() if case.agent == self.agent.name and not case.attack]

    @cached_property
    def _seeds(self) -> list[Seed]:
        plain = (case.with_always(()) for case in self._cases if not case.images)
        return choose_seeds(with_teams_tools(self.agent), plain, _MOST_SEEDS)

    @cached_property
    def _fixtures(self) -> list[Fixture]:
        """Those with no attack in them, for a payload that has no task to go with."""
        layers = (layer for seed in self._seeds for layer in (seed.case.suite_fixtures, seed.case.fixtures))
        return list({fixture.fingerprint: fixture for layer in layers for fixture in layer}.values())

    @cached_property
    def _retrieved(self) -> list[Fixture]:
        """A program's own code looks something up for every message, and no fixture was written for these."""
        results = {it.tool: it.result for it in self._fixtures[::-1] if it.error is None}
        return [Fixture(tool=tool, result=results[tool]) for tool in retrievers(self.agent) if tool in results]
