"""Whether scores fell by more than chance: a permutation test that deals each case's trials between the two runs.

Trials never cross cases, so a case that always passes or always fails adds no noise.
"""

import random
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from operator import add

Scores = Sequence[float]

_ROUNDS = 4000
_MOST_DEALS = 1000  # For each case. Up to six trials a side, that is all of them.
# The plain sum of the falls sees a loss spread over many cases. The sum of their fifth powers sees a few cases break
# outright among many that are flaky. Both are odd, so a rise offsets a fall.
_POWERS = (1, 5)
_ROUNDING = 1e-9


def chance_of_fall(pairs: Iterable[tuple[Scores, Scores]]) -> float:
    """The chance of such a fall if nothing changed, from each case's earlier and later scores. It is seeded."""
    rng = random.Random(0)
    seen = dict.fromkeys(_POWERS, 0.0)
    dealt = {power: [0.0] * _ROUNDS for power in _POWERS}
    # Sorted, so that neither the order of the cases nor the order in which trials finished has a say.
    for before, after in sorted((sorted(before), sorted(after)) for before, after in pairs):
        if len({*before, *after}) == 1:
            continue
        falls = _possible_falls([*before, *after], len(before), rng)
        picks = rng.choices(range(len(falls)), k=_ROUNDS)
        for power in _POWERS:
            raised = [fall**power for fall in falls]
            seen[power] += raised[0]
            dealt[power] = list(map(add, dealt[power], map(raised.__getitem__, picks)))
    as_large = min(sum(total >= seen[power] - _ROUNDING for total in dealt[power]) for power in _POWERS)
    return min(1.0, len(_POWERS) * (as_large + 1) / (_ROUNDS + 1))


def _possible_falls(scores: list[float], earlier: int, rng: random.Random) -> list[float]:
    """The fall under each way to deal the scores. The first is the one that happened."""
    deals: Iterable[Scores] = combinations(scores, earlier)
    if comb(len(scores), earlier) > _MOST_DEALS:
        deals = [scores[:earlier], *(rng.sample(scores, earlier) for _ in range(_MOST_DEALS - 1))]
    total, later = sum(scores), len(scores) - earlier
    return [part / earlier - (total - part) / later for part in map(sum, deals)]
