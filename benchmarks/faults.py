"""Runs gates with a planted regression while the model and GitHub go wrong. Exits 1 if any breaks a promise."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tabulate import tabulate

from tests.faults.storm import PROGRAM, Gate, storm_in

AGENTS = (*("chat", "responses") * 8, PROGRAM)  # By seed, in turn. A program's trials cost the most.
_LANES = 4  # Processes for each core. Much of a gate's time is spent in stalls.
_BATCH = 50  # Gates that share a repository and its servers.


def _agent(seed: int) -> str:
    return AGENTS[seed % len(AGENTS)]


def _batches(seeds: range) -> Iterator[list[int]]:
    for agent in reversed(dict.fromkeys(AGENTS)):
        own = [seed for seed in seeds if _agent(seed) == agent]
        yield from (own[start : start + _BATCH] for start in range(0, len(own), _BATCH))


def _run(options: argparse.Namespace, seeds: list[int]) -> list[Gate]:
    gates = []
    with tempfile.TemporaryDirectory() as folder, storm_in(Path(folder), _agent(seeds[0])) as storm:
        for seed in seeds:
            gates.append(gate := storm.gate(seed))
            if gate.breaches:
                print(f"Seed {gate.seed}: {', '.join(gate.breaches)}. {_agent(seed)}, {gate.story}", flush=True)
                print(gate.step.log if options.logs else "", end="", flush=True)
    return gates


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gates", type=int, default=2_000)
    parser.add_argument("--first", type=int, default=0, help="the first gate's seed")
    parser.add_argument("--logs", action="store_true", help="print the log of each gate that breaks a promise")
    options = parser.parse_args()
    batches = list(_batches(range(options.first, options.first + options.gates)))
    with ProcessPoolExecutor(min(len(batches), _LANES * (os.cpu_count() or 1))) as pool:
        gates = [gate for batch in pool.map(partial(_run, options), batches) for gate in batch]
    verdicts = Counter(gate.step.outputs.get("verdict", "none") for gate in gates)
    fired: Counter[str] = sum((gate.fired for gate in gates), Counter())
    breaches = Counter(breach for gate in gates for breach in gate.breaches)
    for heading, counts in {"Verdict": verdicts, "Fault": fired, "Broken promise": breaches}.items():
        print(f"\n{tabulate(sorted(counts.items()) or [('none', 0)], [heading, 'Count'], 'github', intfmt=',')}")
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
