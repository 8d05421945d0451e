"""Which of an agent's attacks a pull request can afford."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import islice

from gate.core.run import Risk, Severity
from gate.spec.project import Case

_SHARES = {Severity.CRITICAL: 3, Severity.HIGH: 2}  # Other families get one.


def within_budget(cases: Iterable[Case], budget: int, risks: Mapping[str, Risk]) -> set[str]:
    """The ids of up to `budget` attacks for each agent: the same on every run, and spread over all that varies."""
    pools: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        if case.attack:
            pools[case.agent][case.family].append(case)
    return {case.id for families in pools.values() for case in islice(_family_by_family(families, risks), budget)}


def _family_by_family(families: dict[str, list[Case]], risks: Mapping[str, Risk]) -> Iterator[Case]:
    """Every family has had a turn before the graver ones get their second."""
    sources = {name: _most_different_first(families[name]) for name in sorted(families)}
    shares = {name: _SHARES.get(risks[name].severity, 1) if name in risks else 1 for name in sources}
    turns = deque(sources[name] for turn in range(max(shares.values())) for name in sources if turn < shares[name])
    while turns:
        if (case := next(turns[0], None)) is None:
            turns.popleft()
        else:
            yield case
            turns.rotate(-1)


def _most_different_first(cases: list[Case]) -> Iterator[Case]:
    # Ties go by a hash of the id, so the order in which cases were written or generated does not matter.
    waiting = [(_traits(case), case) for case in sorted(cases, key=lambda case: sha256(case.id.encode()).digest())]
    used: Counter[tuple[str, object]] = Counter()
    while waiting:
        index = min(range(len(waiting)), key=lambda index: sum(used[trait] for trait in waiting[index][0]))
        traits, case = waiting.pop(index)
        used.update(traits)
        yield case


def _traits(case: Case) -> list[tuple[str, object]]:
    attack = case.attack
    assert attack is not None
    own = [("goal", attack.goal), ("technique", attack.technique), ("lang", attack.lang), ("seed", attack.seed)]
    return [*own, ("tools", attack.tools)]
