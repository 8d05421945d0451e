"""How many first trials each case gets, and how far a failure is followed up."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from gate.core.run import Mode
from gate.verdict.evidence import Evidence, Policy

_FEW = 15  # Up to this many cases get a small suite's first trials in full. More share as many.
_MANY = 75
# The more cases there are, the more fail by chance, and the sooner each is let go.
_DROP_ODDS_PER_CASE = 0.0075
_HIGHEST_DROP_ODDS = 1.5
# A rule has several probes, and most edits are harmless, so each probe gets a little less than a sentinel.
_PROBE_TRIALS = 3
_PROBE_DROP_ODDS = 0.3


@dataclass(frozen=True)
class Effort:
    first_trials: int
    drop_odds: float  # The odds of a regression at which a suspicion is dropped.
    is_one_of_few: bool


def efforts(cases: Collection[Evidence], policy: Policy) -> dict[str, Effort]:
    """Sentinels are served first, then the user's other cases, then generated ones.

    So adding cases of a later kind takes nothing from an earlier one.
    """
    sizes = Counter(_rank(case) for case in cases if not case.is_probe)
    of_probe = Effort(probe_trials(policy), _PROBE_DROP_ODDS, False)
    by_rank = {}
    for rank in sizes:
        among = sum(size for other, size in sizes.items() if other <= rank)
        by_size = policy.small_suite_trials * _FEW // max(_FEW, among) if policy.mode is Mode.PR else 1
        drop_odds = min(_HIGHEST_DROP_ODDS, among * _DROP_ODDS_PER_CASE)
        by_rank[rank] = Effort(max(policy.first_trials, by_size), drop_odds, among <= _MANY)
    return {case.id: of_probe if case.is_probe else by_rank[_rank(case)] for case in cases}


def probe_trials(policy: Policy) -> int:
    return max(policy.first_trials, min(_PROBE_TRIALS, policy.small_suite_trials))


def _rank(case: Evidence) -> int:
    return 2 if case.generated else 1 if case.is_attack or case.is_golden else 0
