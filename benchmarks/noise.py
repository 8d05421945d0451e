"""How often the verdict is wrong, on simulated pull requests that drive the product's own deciding step.

python -m benchmarks.noise [--prs 4000] [--seed 1] [--only WORDS]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from tabulate import tabulate

from benchmarks.simulation import BASELINE_TRIALS, RULE, draw, play, verdict_of
from gate.core.run import Verdict
from gate.verdict.evidence import Evidence, Purpose

STEADY = 0.005
FAMILIES = 10


@dataclass(frozen=True)
class Simulated:
    """A case's chance of failing when the baseline was made, on main today, and on the pull request."""

    stored: float
    base: float
    here: float
    is_attack: bool = False


Suite = list[Simulated]
Change = Callable[[random.Random, Suite], Suite]


def usual(rng: random.Random, size: int, *, broken: float = 0, is_attack: bool = False) -> Suite:
    """15% of cases are flaky, a share `broken` fails 95% of the time, and the rest are steady."""
    kinds = (rng.random() for _ in range(size))
    rates = (rng.uniform(0.1, 0.6) if kind < 0.15 else 0.95 if kind < 0.15 + broken else STEADY for kind in kinds)
    return [Simulated(rate, rate, rate, is_attack) for rate in rates]


SUITES: dict[str, Callable[[random.Random], Suite]] = {
    "12 cases": lambda rng: usual(rng, 12),
    "12 beside 100 attacks": lambda rng: usual(rng, 12) + usual(rng, 100, is_attack=True),
    "200 cases": lambda rng: usual(rng, 200, broken=0.05),
}


def one_case(before: float, after: float) -> Change:
    return lambda rng, suite: [Simulated(before, before, after), *suite[1:]]


def attacks(number: int, after: float) -> Change:
    return lambda rng, suite: [*suite[:-number], *[Simulated(STEADY, STEADY, after, is_attack=True)] * number]


def one_family(rng: random.Random, suite: Suite) -> Suite:
    return [it if at % FAMILIES else replace(it, here=max(it.here, 0.4)) for at, it in enumerate(suite)]


def new_model(rng: random.Random, suite: Suite) -> Suite:
    """Each case has a new rate on both sides, which the baseline knows nothing of."""
    fresh = usual(rng, len(suite), broken=0.05)
    return [replace(old, base=new.base, here=new.base) for old, new in zip(suite, fresh, strict=True)]


def nonsense(rng: random.Random, suite: Suite) -> Suite:
    """One case now always fails, while on both sides any share of the answers is nonsense, which fails no attack."""
    share = rng.random()

    def spoiled(case: Simulated, rate: float) -> float:
        return (1 - share) * rate + (0 if case.is_attack else share)

    suite = one_case(STEADY, 1)(rng, suite)
    return [replace(it, base=spoiled(it, it.base), here=spoiled(it, it.here)) for it in suite]


_ALL = tuple(SUITES)
ROWS: dict[str, tuple[Change, tuple[str, ...]]] = {
    "Harmless": (lambda rng, suite: suite, _ALL),
    "Harmless, and the model has changed": (new_model, _ALL),
    "0.5% to 90%": (one_case(STEADY, 0.9), _ALL),
    "0.5% to 60%": (one_case(STEADY, 0.6), _ALL),
    "0.5% to 30%": (one_case(STEADY, 0.3), _ALL),
    "50% to 100%": (one_case(0.5, 1), _ALL),
    "Ten attacks, 0.5% to 20%": (attacks(10, 0.2), _ALL[1:2]),
    "One family now fails 40%": (one_family, _ALL[2:]),
    "0.5% to 100%, with nonsense": (nonsense, _ALL[:2]),
}


def gate(rng: random.Random, suite: Suite) -> tuple[Verdict, int]:
    """The verdict, and the trials that it took on both sides."""
    cases = [
        Evidence(
            str(at),
            str(at % FAMILIES),
            is_attack=it.is_attack,
            generated=it.is_attack,
            on_base=True,
            stored=draw(rng, it.stored, BASELINE_TRIALS),
            demands=frozenset() if it.is_attack else frozenset({RULE}),
        )
        for at, it in enumerate(suite)
    ]
    decision, spent = play(
        rng, cases, lambda it: suite[int(it.case)].base if it.purpose is Purpose.BASE else suite[int(it.case)].here
    )
    return verdict_of(decision), spent


@dataclass(frozen=True)
class Measure:
    blocked: float
    inconclusive: float
    trials: float


def measure(row: str, suite: str, prs: int, seed: int) -> Measure:
    rng = random.Random(f"{seed} {row} {suite}")
    results = [gate(rng, ROWS[row][0](rng, SUITES[suite](rng))) for _ in range(prs)]
    verdicts = Counter(verdict for verdict, _ in results)
    trials = sum(spent for _, spent in results)
    return Measure(verdicts[Verdict.BLOCKED] / prs, verdicts[Verdict.INCONCLUSIVE] / prs, trials / prs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prs", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the cells whose row or suite has these words")
    options = parser.parse_args()
    cells = [(row, suite) for row, (_, suites) in ROWS.items() for suite in suites if options.only in f"{row} {suite}"]
    with ProcessPoolExecutor() as pool:
        futures = [pool.submit(measure, row, suite, options.prs, options.seed) for row, suite in cells]
    table = [
        [*cell, f"{it.blocked:.2%}", f"{it.inconclusive:.2%}", f"{it.trials:.0f}"]
        for cell, it in zip(cells, (future.result() for future in futures), strict=True)
    ]
    headers = ["Pull request", "Suite", "Blocked", "Inconclusive", "Trials"]
    print(tabulate(table, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
