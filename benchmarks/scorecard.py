"""How often the scorecard's intervals hold the truth, and how often it calls a difference, on simulated agents.

python -m benchmarks.scorecard [--repeats 500] [--seed 1]
"""

import argparse
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import exp, hypot
from statistics import NormalDist

from tabulate import tabulate

from gate.core.trace import Outcome, Trace, Trial
from gate.core.usage import Usage
from gate.stats.intervals import Estimate
from gate.verdict.scorecard.build import Variant, build_scorecard
from gate.verdict.scorecard.card import Change, Dimension
from gate.verdict.scorecard.metrics import COST, MEDIAN, PASS_RATE, TAIL, Sample

# Cases differ more than a case's trials do, which is what an interval over trials gets wrong.
BETWEEN, WITHIN = 0.6, 0.3
SPREAD = hypot(BETWEEN, WITHIN)
PASSING = 0.8
FELL_BY = 0.25  # Of each case's chance of passing, in the worse variant.
SLOWER = 1.5  # And dearer.
SETUPS = ((15, 1, True), (15, 3, True), (50, 3, True), (200, 3, True), (200, 1, False))
DIMENSIONS = (Dimension.QUALITY, Dimension.LATENCY, Dimension.COST)
TRUTHS = {
    PASS_RATE.name: (PASSING, -PASSING * FELL_BY),
    MEDIAN.name: (1, SLOWER),
    TAIL.name: (exp(SPREAD * NormalDist().inv_cdf(0.95)), None),
    COST.name: (exp(SPREAD**2 / 2), exp(SPREAD**2 / 2) * (SLOWER - 1)),
}


def draw_cases(rng: random.Random, cases: int) -> list[tuple[float, float]]:
    """Each case's chance of passing, and its size."""
    return [(rng.betavariate(PASSING, 1 - PASSING), rng.lognormvariate(0, BETWEEN)) for _ in range(cases)]


def play(rng: random.Random, cases: list[tuple[float, float]], trials: int, *, is_worse: bool) -> Variant:
    def trial(chance: float, size: float) -> Trial:
        seconds, cost = (size * rng.lognormvariate(0, WITHIN) * (SLOWER if is_worse else 1) for _ in range(2))
        outcome = Outcome.PASSED if rng.random() < chance * (1 - FELL_BY * is_worse) else Outcome.FAILED
        return Trial(outcome=outcome, trace=Trace(usage=Usage(calls=1, seconds=seconds, cost=cost)))

    return Variant("", {str(id): Sample.of([trial(*case) for _ in range(trials)]) for id, case in enumerate(cases)})


def holds(estimate: Estimate | None, truth: float) -> bool:
    assert estimate is not None
    return (estimate.low is None or estimate.low <= truth) and (estimate.high is None or truth <= estimate.high)


def simulate(cases: int, trials: int, paired: bool, repeats: int, seed: int) -> dict[str, float]:
    """Each repeat compares a reference with its own twin, and with a worse variant."""
    rng = random.Random(seed)
    counts: Counter[str] = Counter()
    for _ in range(repeats):
        shared = draw_cases(rng, cases)
        sides = [(shared if paired else draw_cases(rng, cases), is_worse) for is_worse in (False, False, True)]
        card = build_scorecard([play(rng, own, trials, is_worse=worse) for own, worse in sides], paired=paired)
        for row in (row for row in card.rows if row.metric in TRUTHS):
            level, difference = TRUTHS[row.metric]
            counts[f"covers: {row.dimension}, {row.metric}"] += holds(row.cells[0].estimate, level)
            if difference is not None:
                counts[f"covers the difference: {row.dimension}"] += holds(row.cells[2].difference, difference)
        for dimension in DIMENSIONS:
            counts[f"false alarm: {dimension}"] += card.variants[1].changes[dimension] is not Change.UNCLEAR
            counts[f"found: {dimension}"] += card.variants[2].changes[dimension] is Change.WORSE
    return {name: count / repeats for name, count in sorted(counts.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ProcessPoolExecutor(len(SETUPS)) as pool:
        jobs = [pool.submit(simulate, *setup, options.repeats, options.seed) for setup in SETUPS]
    results = [job.result() for job in jobs]
    headers = [f"{cases} × {trials}{'' if paired else ', unpaired'}" for cases, trials, paired in SETUPS]
    rows = [[name, *(f"{result[name]:.1%}" for result in results)] for name in results[0]]
    print(tabulate(rows, ["Cases × trials", *headers], tablefmt="github"))


if __name__ == "__main__":
    main()
