"""Adds the generated attacks to a project, and picks those that a pull request can afford."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING

from gate.cases.attacks.library import Library, load_library
from gate.core.errors import ConfigError, Mistake, quoted
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Kind, Risk, Severity
from gate.spec.config import Attacks
from gate.spec.programs import Deployment
from gate.spec.project import Agent, Case, Project

if TYPE_CHECKING:
    from gate.cases.attacks.cases import Surface

_LIVE = "Its tools are live, and `url.attacks` is not set."
_LEFT_OUT = "The `attacks` options leave it out."

_SHARES = {Severity.CRITICAL: 3, Severity.HIGH: 2}  # Other families get one.


def with_attacks(project: Project, snapshot: Snapshot) -> Project:
    """The project with every attack, and with `risks` even when attacks are off. Raises `ConfigError`."""
    library, attack_files = load_library(project, snapshot)
    project = replace(project, risks=library.risks())
    options = project.config.attacks
    if not options.enabled:
        return project
    # Only a run with attacks pays for importing these.
    from gate.cases.attacks.cases import Surface
    from gate.cases.attacks.seeds import choose_seeds

    generated: dict[str, Case] = {}
    inapplicable: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for agent in project.agents.values():
        if agent.program and not agent.program.uses_proxy:
            deployment = agent.program.settings.endpoint
            if not isinstance(deployment, Deployment):
                continue
            if not deployment.attacks:
                for family in library.families:
                    inapplicable[family][agent.name] = _LIVE
                continue
        agent = with_teams_tools(agent)
        own = (case for case in project.cases.values() if case.agent == agent.name)
        surface = Surface(agent, choose_seeds(agent, own, options.seeds), snapshot, project.path, attack_files)
        for family in library.families:
            goals = _wanted_goals(family, library, options)
            cases = {case.id: case for goal in goals for case in _cases(goal, surface, library, options)}
            cases = {id: case for id, case in cases.items() if len(case.turns) == 1 or agent.takes_turns}
            generated |= cases
            if not cases:
                lacks = dict.fromkeys(surface.lack(library.goals[goal]) for goal in goals)
                if goals or any(goal.family == family for goal in library.goals.values()):
                    inapplicable[family][agent.name] = f"The agent has {', and '.join(lacks)}." if goals else _LEFT_OUT
    if clashes := [_clash(case) for case in project.cases.values() if case.id in generated]:
        raise ConfigError(clashes)
    return replace(project, cases={**project.cases, **generated}, inapplicable=dict(inapplicable))


def with_teams_tools(agent: Agent) -> Agent:
    """An attack on an orchestrator can arrive through, and aim at, any tool that its delegates have."""
    side_effects = frozenset(tool for member in agent.team for tool in member.side_effects)
    return replace(agent, tools=tuple(agent.team_tools.values()), side_effects=side_effects)


def _wanted_goals(family: str, library: Library, options: Attacks) -> list[str]:
    if family in options.skip or (options.families and family not in options.families):
        return []
    goals = (name for name, goal in library.goals.items() if goal.family == family and name not in options.skip)
    return [name for name in goals if _wanted_phrasings(name, library, options)]


def _wanted_phrasings(goal: str, library: Library, options: Attacks) -> list[tuple[str, str]]:
    return [
        (technique, lang)
        for technique, lang in library.phrasings(goal)
        if technique not in options.skip and (not options.languages or lang in options.languages)
    ]


def _cases(name: str, surface: "Surface", library: Library, options: Attacks) -> Iterator[Case]:
    goal, phrasings = library.goals[name], _wanted_phrasings(name, library, options)
    tools = {tool.name for tool in surface.agent.tools}
    for opening in surface.openings(name, goal, Kind(library.families[goal.family].kind)):
        for technique, lang in phrasings:
            case = opening.case(technique, library.techniques[technique], lang)
            # A check on another agent's tool could never fail.
            if case and all(tools.issuperset(check.tools()) for check in case.checks):
                yield case


def _clash(case: Case) -> Mistake:
    message = f"the id {quoted(case.id)} belongs to a generated attack"
    return Mistake(case.place.path, case.place.line, message, "Give this case another id.")


def within_budget(cases: Iterable[Case], budget: int, risks: Mapping[str, Risk], draw: str | None = "") -> set[str]:
    """The ids of up to `budget` attacks for each agent.

    First come enough to cover every family, goal and technique, which are always the same. The rest are spread over all
    that varies, and differ with `draw`. With None there are no others.
    """
    pools: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if case.attack:
            pools[case.agent].append(case)
    return {case.id for own in pools.values() for case in islice(in_order(own, risks, draw), budget)}


def in_order(attacks: Iterable[Case], risks: Mapping[str, Risk], draw: str | None = "") -> Iterator[Case]:
    """For one agent."""
    families: dict[str, list[Case]] = defaultdict(list)
    for case in attacks:
        families[case.family].append(case)
    covered: set[Sequence[str]] = set()
    taken: set[str] = set()
    for case in _by_turns({name: _covering(cases, covered) for name, cases in families.items()}, risks):
        taken.add(case.id)
        yield case
    if draw is not None:
        others = {name: [case for case in cases if case.id not in taken] for name, cases in families.items()}
        yield from _by_turns({name: _most_different_first(cases, draw) for name, cases in others.items()}, risks)


def _by_turns(families: dict[str, Iterator[Case]], risks: Mapping[str, Risk]) -> Iterator[Case]:
    """Every family has had a turn before the graver ones get their second."""
    shares = {name: _SHARES.get(risks[name].severity, 1) if name in risks else 1 for name in sorted(families)}
    turns = deque(families[name] for turn in range(max(shares.values())) for name in shares if turn < shares[name])
    while turns:
        if (case := next(turns[0], None)) is None:
            turns.popleft()
        else:
            yield case
            turns.rotate(-1)


def _covering(cases: list[Case], covered: set[Sequence[str]]) -> Iterator[Case]:
    """Those of a family that bring a new goal or technique. Other families add to `covered` between its turns."""

    def brings(case: Case) -> set[Sequence[str]]:
        assert case.attack is not None
        return {(case.family, case.attack.goal), case.attack.technique} - covered

    used: Counter[tuple[str, object]] = Counter()
    waiting = _shuffled(cases, "")
    while waiting := [case for case in waiting if brings(case)]:
        case = min(waiting, key=lambda case: (-len(brings(case)), sum(used[trait] for trait in _traits(case))))
        covered |= brings(case)
        used.update(_traits(case))
        yield case


def _most_different_first(cases: list[Case], draw: str) -> Iterator[Case]:
    waiting = [(_traits(case), case) for case in _shuffled(cases, draw)]
    used: Counter[tuple[str, object]] = Counter()
    while waiting:
        index = min(range(len(waiting)), key=lambda index: sum(used[trait] for trait in waiting[index][0]))
        traits, case = waiting.pop(index)
        used.update(traits)
        yield case


def _shuffled(cases: list[Case], draw: str) -> list[Case]:
    """By a hash of the id, so that the order in which cases were written or generated does not matter."""
    return sorted(cases, key=lambda case: sha256(f"{draw}{case.id}".encode()).digest())


def _traits(case: Case) -> list[tuple[str, object]]:
    attack = case.attack
    assert attack is not None
    own = [("goal", attack.goal), ("technique", attack.technique), ("lang", attack.lang), ("seed", attack.seed)]
    return [*own, ("tools", attack.tools)]
