"""Runs gates with a planted regression while the model and GitHub go wrong. Exits 1 if any breaks a promise."""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tabulate import tabulate

from tests.faults.storm import Gate, storm_in

APIS = ("chat", "responses")
_LANES = 2  # Processes for each API. Much of a gate's time is spent in stalls.


def _run(options: argparse.Namespace, seeds: list[int]) -> list[Gate]:
    gates = []
    with tempfile.TemporaryDirectory() as folder, storm_in(Path(folder), APIS[seeds[0] % len(APIS)]) as storm:
        for seed in seeds:
            gates.append(gate := storm.gate(seed, babbles=options.babble))
            if gate.breaches:
                print(f"Seed {gate.seed}: {', '.join(gate.breaches)}. {gate.story}", flush=True)
                print(gate.step.log if options.logs else "", end="", flush=True)
    return gates


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gates", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first gate's seed")
    parser.add_argument("--babble", action="store_true", help="the model also gives well-formed, meaningless answers")
    parser.add_argument("--logs", action="store_true", help="print the log of each gate that breaks a promise")
    options = parser.parse_args()
    seeds, lanes = range(options.first, options.first + options.gates), len(APIS) * _LANES
    shares = [share for lane in range(lanes) if (share := [seed for seed in seeds if seed % lanes == lane])]
    with ProcessPoolExecutor(len(shares)) as pool:
        gates = [gate for share in pool.map(partial(_run, options), shares) for gate in share]
    verdicts = Counter(gate.step.outputs.get("verdict", "none") for gate in gates)
    fired: Counter[str] = sum((gate.fired for gate in gates), Counter())
    breaches = Counter(breach for gate in gates for breach in gate.breaches)
    for heading, counts in {"Verdict": verdicts, "Fault": fired, "Broken promise": breaches}.items():
        print(f"\n{tabulate(sorted(counts.items()) or [('none', 0)], [heading, 'Count'], 'github', intfmt=',')}")
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
