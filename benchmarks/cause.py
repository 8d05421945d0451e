"""How often the right edit is named, on simulated pull requests with eight edits of which one is at fault.

python -m benchmarks.cause [--prs 2000] [--seed 1]
"""

import argparse
import random
from collections import Counter

from tabulate import tabulate

from benchmarks.simulation import BASELINE_TRIALS, draw, play
from gate.verdict.evidence import Evidence, Purpose, TrialRequest

EDITS = 8
# A case's chance of failing without the edit at fault, and with it.
ROWS = ((0.005, 1.0), (0.005, 0.9), (1 / 6, 1.0), (0.3, 1.0), (0.005, 0.6))


def one_pr(rng: random.Random, sound: float, broken: float) -> tuple[str, int]:
    guilty = rng.randrange(EDITS)

    def rate_of(request: TrialRequest) -> float:
        if isinstance(request.purpose, frozenset):
            return broken if guilty in request.purpose else sound
        return sound if request.purpose is Purpose.BASE else broken

    case = Evidence("case", "family", on_base=True, stored=draw(rng, sound, BASELINE_TRIALS), agent_edits=EDITS)
    # The verdict allows for the number of cases, so the others matter although they always pass.
    others = [Evidence(str(index), "other", on_base=True, stored=draw(rng, 0, BASELINE_TRIALS)) for index in range(14)]
    decision, spent = play(rng, [case, *others], lambda request: rate_of(request) if request.case == "case" else 0)
    culprit = decision.rulings["case"].culprit
    if culprit is None:
        return "not blocked", spent - len(others)
    return "right" if culprit.edits == {guilty} else "wrong" if culprit.edits else "none", spent - len(others)


def measure(sound: float, broken: float, prs: int, seed: int) -> tuple[dict[str, float], int, float]:
    """Among the blocked pull requests: each result's share, their number, and the case's mean number of trials."""
    rng = random.Random(f"{seed} {sound} {broken}")
    blocked = [each for each in (one_pr(rng, sound, broken) for _ in range(prs)) if each[0] != "not blocked"]
    results = Counter(result for result, _ in blocked)
    shares = {result: results[result] / len(blocked) for result in ("right", "none", "wrong")}
    return shares, len(blocked), sum(spent for _, spent in blocked) / len(blocked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    table = []
    for sound, broken in ROWS:
        shares, blocked, trials = measure(sound, broken, options.prs, options.seed)
        percentages = (f"{share:.1%}" for share in shares.values())
        table.append([f"{sound:.1%} to {broken:.0%}", blocked, *percentages, f"{trials:.0f}"])
    headers = ["The case's failures go from", "Blocked", "Right edit", "None named", "Wrong edit", "Its trials in all"]
    print(tabulate(table, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
