"""How often the release gate is wrong, on simulated releases that drive the product's own deciding step.

python -m benchmarks.release [--releases 1000] [--seed 1]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from tabulate import tabulate

from gate.core.candidate import Candidate, CaseScores, Condition, ConditionState
from gate.core.run import Mode, Tally
from gate.spec.config import ReleasePolicy
from gate.verdict.decide import Decision
from gate.verdict.evidence import Evidence, Policy, Purpose
from gate.verdict.release.bar import Bar, Reference
from gate.verdict.release.decide import decide_release
from gate.verdict.release.golden_case import GoldenCase

NOW = datetime(2027, 1, 1, tzinfo=UTC)
LIMITS = ReleasePolicy()
POLICY = Policy(Mode.RELEASE, NOW.date(), LIMITS.trials)

Rates = list[float]  # Each case's chance of failing. The steadiest come first.
Change = Callable[[random.Random], tuple[Rates, Rates]]  # For the two earlier releases, and for this one.


def steady(rng: random.Random) -> Rates:
    return [0.0] * 196 + [1.0] * 4


def flaky(rng: random.Random) -> Rates:
    return [0.005] * 166 + [rng.uniform(0.05, 0.25) for _ in range(30)] + [1.0] * 4


def very_flaky(rng: random.Random) -> Rates:
    return [0.005] * 160 + [rng.uniform(0.1, 0.6) for _ in range(30)] + [rng.uniform(0.9, 1) for _ in range(10)]


def worse(agent: Callable[[random.Random], Rates], cases: int = 0, rate: float = 1) -> Change:
    def change(rng: random.Random) -> tuple[Rates, Rates]:
        rates = agent(rng)
        return rates, [rate] * cases + rates[cases:]

    return change


ROWS = {
    "Steady, unchanged": worse(steady),
    "Flaky, unchanged": worse(flaky),
    "Very flaky, unchanged": worse(very_flaky),
    "Steady, 1 case breaks": worse(steady, 1),
    "Steady, 2 cases break": worse(steady, 2),
    "Steady, 3 cases break": worse(steady, 3),
    "Flaky, 1 case breaks": worse(flaky, 1),
    "Flaky, 2 cases break": worse(flaky, 2),
    "Flaky, 3 cases break": worse(flaky, 3),
    "Very flaky, 1 case breaks": worse(very_flaky, 1),
    "Very flaky, 2 cases break": worse(very_flaky, 2),
    "Very flaky, 3 cases break": worse(very_flaky, 3),
    "Flaky, 100 cases now fail 5%": worse(flaky, 100, 0.05),
}


def draw(rng: random.Random, rate: float, trials: int) -> tuple[float, ...]:
    return tuple(float(rng.random() >= rate) for _ in range(trials))


def earlier_release(rng: random.Random, rates: Rates) -> Reference:
    cases = (CaseScores(id=str(at), form="", scores=draw(rng, rate, LIMITS.trials)) for at, rate in enumerate(rates))
    return Reference(Candidate(created=NOW, agents=(), cases=tuple(cases)))


def release(rng: random.Random, rates: Rates, bar: Bar) -> Decision:
    cases = [GoldenCase(Evidence(str(at), "golden"), "", (), ()) for at in range(len(rates))]
    while isinstance(step := decide_release(cases, [], POLICY, bar), list):
        for request in step:
            at = int(request.case)
            case, scores = cases[at], draw(rng, rates[at], request.trials)
            tally = Tally(passed=scores.count(1), failures=(("rule",),) * scores.count(0))
            case = replace(case, evidence=case.evidence.adding(request.purpose, tally))
            cases[at] = (
                replace(case, first=scores)
                if request.purpose is Purpose.SCREEN
                else replace(case, fresh=case.fresh + scores)
            )
    return step


def measure(name: str, releases: int, seed: int) -> dict[str, float]:
    """The share of releases that are closed by a comparison, by their failing cases, and by either."""
    rng, closed = random.Random(f"{seed} {name}"), Counter[str]()
    for _ in range(releases):
        before, now = ROWS[name](rng)
        decision = release(rng, now, Bar(LIMITS, earlier_release(rng, before), earlier_release(rng, before)))
        conditions = {each.condition for each in decision.conditions if each.state is ConditionState.CLOSED}
        closed["comparison"] += bool(conditions - {Condition.FAILING_CASES})
        closed["failing cases"] += Condition.FAILING_CASES in conditions
        closed["either"] += bool(conditions)
    return {cause: number / releases for cause, number in closed.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--releases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    table = [[name, *map("{:.1%}".format, measure(name, options.releases, options.seed).values())] for name in ROWS]
    headers = ["Agent", "Closed by a comparison", "By failing cases", "By either"]
    print(tabulate(table, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
