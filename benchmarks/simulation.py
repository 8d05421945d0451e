"""Plays the product's own deciding step against cases whose chances of failing are known."""

import random
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache

from gate.core.run import Mode, Tally, Verdict
from gate.verdict.conclude import Facts, conclude
from gate.verdict.decide import Decision, decide
from gate.verdict.evidence import Evidence, Policy, TrialRequest

POLICY = Policy(Mode.PR, date(2027, 1, 1))
BASELINE_TRIALS = 5
RULE = "rule"


def draw(rng: random.Random, rate: float, trials: int) -> Tally:
    return _tally(sum(rng.random() < rate for _ in range(trials)), trials)


def play(
    rng: random.Random, cases: Iterable[Evidence], rate_of: Callable[[TrialRequest], float], policy: Policy = POLICY
) -> tuple[Decision, int]:
    """The decision, and the trials that it took on all sides."""
    evidence = {case.id: case for case in cases}
    spent = 0
    while isinstance(step := decide(evidence.values(), policy), list):
        for request in step:
            tally = draw(rng, rate_of(request), request.trials)
            evidence[request.case] = evidence[request.case].adding(request.purpose, tally)
            spent += request.trials
    return step, spent


def verdict_of(decision: Decision, mode: Mode = Mode.PR) -> Verdict:
    return conclude(Facts(mode, decision)).verdict


@cache
def _tally(failed: int, trials: int) -> Tally:
    return Tally(passed=trials - failed, failures=((RULE,),) * failed)
