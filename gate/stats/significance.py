"""The chance of a difference between two sides that are alike, in counts of failures, in scores or in paired results.

Samples here are far too small for approximations, so each test is exact or a seeded permutation test.
"""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb, erfc, sqrt
from operator import add
from typing import NamedTuple

Scores = Sequence[float]

_ROUNDS = 4000
_MOST_DEALS = 1000  # For each case. Up to six trials a side, that is all of them.
_MOST_SHUFFLED = 1_000  # With more cases that differ, their sum is as good as normal.
# The plain sum of the falls sees a loss spread over many cases. The sum of their fifth powers sees a few cases break
# outright among many that are flaky. Both are odd, so a rise offsets a fall.
_POWERS = (1, 5)
_ROUNDING = 1e-9


class Count(NamedTuple):
    failed: int
    trials: int

    @property
    def rate(self) -> float:
        return self.failed / self.trials if self.trials else 0.0


@lru_cache(maxsize=4096)
def chance_of_excess(here: Count, base: Count) -> float:
    """Fisher's one-sided test: the chance of this many of the failures falling here, if the sides are alike."""
    failures = here.failed + base.failed
    as_many = range(here.failed, min(here.trials, failures) + 1)
    ways = sum(comb(here.trials, count) * comb(base.trials, failures - count) for count in as_many)
    return ways / comb(here.trials + base.trials, failures)


def chance_of_fall(pairs: Iterable[tuple[Scores, Scores]]) -> float:
    """The chance of such a fall if nothing changed, from each case's earlier and later scores.

    Each case's trials are dealt between the two runs, so a case that always passes or always fails adds no noise.
    """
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


def could_be_significant(differences: Sequence[float], alpha: float) -> bool:
    """Whether enough cases differ to rule chance out, were they all to differ the same way."""
    return 2 * 0.5 ** sum(map(bool, differences)) <= alpha


def chance_if_alike(differences: Sequence[float]) -> float:
    """Of a total this far from zero, if each case's two results could as well have been swapped."""
    sizes = sorted(abs(each) for each in differences if each)
    seen = abs(sum(differences)) * (1 - _ROUNDING)
    if len(sizes) > _MOST_SHUFFLED:
        return erfc(seen / sqrt(2 * sum(size * size for size in sizes)))
    coins = random.Random(1)
    # A random byte swaps eight cases at once.
    tables = (_signed_sums([*sizes[start : start + 8], *[0] * 8][:8]) for start in range(0, len(sizes) or 1, 8))
    parts = ([table[byte] for byte in coins.randbytes(_ROUNDS)] for table in tables)
    return (1 + sum(abs(total) >= seen for total in map(sum, zip(*parts, strict=True)))) / (1 + _ROUNDS)


def _signed_sums(sizes: Sequence[float]) -> list[float]:
    sums = [0.0]
    for size in sizes:
        sums = [total + signed for total in sums for signed in (size, -size)]
    return sums
