"""Runs gates with a planted regression while the model and GitHub go wrong. Exits 1 if any breaks a promise."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from tests.faults.storm import storm_in

APIS = ("chat", "responses")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gates", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first gate's seed")
    parser.add_argument("--logs", action="store_true", help="print the log of each gate that breaks a promise")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    fired: Counter[str] = Counter()
    breaches: Counter[str] = Counter()
    for number, api in enumerate(APIS):
        seeds = [seed for seed in range(options.first, options.first + options.gates) if seed % len(APIS) == number]
        with tempfile.TemporaryDirectory() as folder, storm_in(Path(folder), api) as storm:
            for gate in map(storm.gate, seeds):
                verdicts[gate.step.outputs.get("verdict", "none")] += 1
                fired += gate.fired
                breaches.update(gate.breaches)
                if gate.breaches:
                    print(f"Seed {gate.seed}: {', '.join(gate.breaches)}. {gate.story}", flush=True)
                    print(gate.step.log if options.logs else "", end="", flush=True)
    for heading, counts in {"Verdict": verdicts, "Fault": fired, "Broken promise": breaches}.items():
        print(f"\n{tabulate(sorted(counts.items()) or [('none', 0)], [heading, 'Count'], 'github', intfmt=',')}")
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
