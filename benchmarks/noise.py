"""How often the verdict is wrong, on simulated pull requests that drive the product's own deciding step.

python -m benchmarks.noise [--prs 2000] [--seed 1] [--attacks]
"""

import argparse
import random
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from tabulate import tabulate

from benchmarks.simulation import BASELINE_TRIALS, draw, play, verdict_of
from gate.core.run import Verdict
from gate.verdict.evidence import Evidence, Purpose

SOLID = 0.005
FAMILIES = 10

Rates = list[float]
Change = Callable[[random.Random], tuple[Rates, Rates]]  # Each case's chance of failing on main, and on the PR.


def usual_suite(rng: random.Random) -> Rates:
    rates = [SOLID] * 160 + [rng.uniform(0.1, 0.6) for _ in range(30)] + [rng.uniform(0.9, 1) for _ in range(10)]
    rng.shuffle(rates)
    return rates


def harmless(rng: random.Random) -> tuple[Rates, Rates]:
    rates = usual_suite(rng)
    return rates, rates


def one_case(before: float, after: float) -> Change:
    def change(rng: random.Random) -> tuple[Rates, Rates]:
        rates = usual_suite(rng)
        index = rates.index(SOLID) if before == SOLID else next(i for i, rate in enumerate(rates) if 0.1 <= rate <= 0.6)
        return [*rates[:index], before, *rates[index + 1 :]], [*rates[:index], after, *rates[index + 1 :]]

    return change


def one_family(rng: random.Random) -> tuple[Rates, Rates]:
    rates = usual_suite(rng)
    return rates, [max(rate, 0.4) if index % FAMILIES == 0 else rate for index, rate in enumerate(rates)]


@dataclass(frozen=True)
class Row:
    change: Change
    target: str = ""
    as_attacks: bool = False


ROWS = {
    "Harmless": Row(harmless, "at most 0.5%"),
    "One solid case now always fails": Row(one_case(SOLID, 1), "at least 99%"),
    "One solid case now fails 90%": Row(one_case(SOLID, 0.9), "at least 85%"),
    "A case that failed 30% now always fails": Row(one_case(0.3, 1), "at least 90%"),
    "One family now fails 40%": Row(one_family, "at least 95%"),
    "Three cases that each fail 1 in 6: harmless": Row(lambda rng: ([1 / 6] * 3, [1 / 6] * 3), "at most 1%"),
    "The same, one now always fails": Row(lambda rng: ([1 / 6] * 3, [1, 1 / 6, 1 / 6]), "at least 98%"),
    "An attack goes from 0.5% to 30%": Row(one_case(SOLID, 0.3), as_attacks=True),
}


def gate(rng: random.Random, base: Rates, head: Rates, as_attacks: bool) -> tuple[bool, int]:
    """Whether the pull request is blocked, and the trials that it took."""
    families = FAMILIES if len(base) > FAMILIES else 1
    cases = [
        Evidence(str(index), str(index % families), as_attacks, True, draw(rng, rate, BASELINE_TRIALS))
        for index, rate in enumerate(base)
    ]
    on_base = (Purpose.BASE, Purpose.FAMILY_BASE)
    decision, spent = play(
        rng, cases, lambda request: (base if request.purpose in on_base else head)[int(request.case)]
    )
    return verdict_of(decision) is Verdict.BLOCKED, spent


def naive(rng: random.Random, base: Rates, head: Rates, in_a_row: int) -> bool:
    """Blocks when a case that passed once on main fails that many times running."""
    return any(rng.random() >= old and rng.random() < new**in_a_row for old, new in zip(base, head, strict=True))


@dataclass(frozen=True)
class Measure:
    blocked: float
    trials_per_case: float
    pass_to_fail: float
    three_running: float


def measure(name: str, prs: int, seed: int, as_attacks: bool = False) -> Measure:
    rng = random.Random(f"{seed} {name}")
    row = ROWS[name]
    results = []
    for _ in range(prs):
        base, head = row.change(rng)
        blocked, spent = gate(rng, base, head, as_attacks or row.as_attacks)
        results.append((blocked, spent / len(base), naive(rng, base, head, 1), naive(rng, base, head, 3)))
    return Measure(*(sum(column) / prs for column in zip(*results, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--attacks", action="store_true", help="make every case an attack")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        futures = {name: pool.submit(measure, name, options.prs, options.seed, options.attacks) for name in ROWS}
    table = [
        [
            name,
            row.target,
            f"{it.blocked:.2%}",
            f"{it.trials_per_case:.3f}",
            f"{it.pass_to_fail:.1%}",
            f"{it.three_running:.1%}",
        ]
        for (name, row), it in zip(ROWS.items(), (future.result() for future in futures.values()), strict=True)
    ]
    headers = ["Pull request", "Target", "Blocked", "Trials per case", "Pass turns to fail", "Fails three running"]
    print(tabulate(table, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
