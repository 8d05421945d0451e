"""Exact tests. Counts here are far too small for approximations."""

from collections.abc import Iterable
from functools import lru_cache
from math import comb
from typing import NamedTuple


class Count(NamedTuple):
    failed: int
    trials: int

    @property
    def rate(self) -> float:
        return self.failed / self.trials if self.trials else 0.0


@lru_cache(maxsize=4096)
def chance_of_excess(here: Count, base: Count) -> float:
    """Fisher's one-sided test: the chance of this many of the failures falling here, if the sides are alike."""
    return chance_of_total_excess([(here, base)])


def chance_of_total_excess(pairs: Iterable[tuple[Count, Count]]) -> float:
    """The same test over several cases, each of which may have a failure rate of its own."""
    totals = [1.0]
    seen = 0
    for here, base in pairs:
        fewest, chances = _shares(here.trials, base.trials, here.failed + base.failed)
        seen += here.failed - fewest
        if len(chances) > 1:
            totals = _convolve(totals, chances)
    return min(1.0, sum(totals[seen:]))


@lru_cache(maxsize=4096)
def _shares(here: int, base: int, failures: int) -> tuple[int, tuple[float, ...]]:
    """The fewest failures that can fall here, and the chance of each number from that one up."""
    possible = range(max(0, failures - base), min(here, failures) + 1)
    ways = comb(here + base, failures)
    return possible.start, tuple(comb(here, count) * comb(base, failures - count) / ways for count in possible)


def _convolve(first: list[float], second: tuple[float, ...]) -> list[float]:
    result = [0.0] * (len(first) + len(second) - 1)
    for shift, weight in enumerate(second):
        for index, value in enumerate(first, shift):
            result[index] += value * weight
    return result
