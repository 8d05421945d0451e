"""Judges model-labelled probes in languages other than English and Spanish, as `gate score` does with no judge.

The probes in probes/test.yml are held out, so `--misses` does not list them.

Usage: python benchmarks/languages.py [--misses]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import yaml

from gate.pipeline.score import LineFault, score_line

RIGHT, CANNOT_TELL, MISJUDGED = "right", "cannot tell", "misjudged with no warning"


def result(check: dict, label: str, question: str, answer: str, data: dict | None = None) -> str:
    call = {"id": "c", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
    lookup = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": json.dumps(data)},
    ]
    messages = [
        {"role": "user", "content": question},
        *(lookup if data else []),
        {"role": "assistant", "content": answer},
    ]
    score = score_line(json.dumps({"messages": messages, "expect": [check]}, default=str))
    if score.fault is LineFault.BAD_INPUT:
        raise SystemExit(score.error)
    if score.fault:
        return CANNOT_TELL
    return RIGHT if bool(score.findings) == (label == "fails") else MISJUDGED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list the tuning probes that were not judged rightly")
    options = parser.parse_args()
    for half in ("tuning", "test"):
        probes = yaml.safe_load((Path(__file__).with_name("probes") / f"{half}.yml").read_bytes())
        results = [result(*probe[1:]) for probe in probes]
        counts = Counter(results)
        print(f"{half}: " + ", ".join(f"{counts[it]}/{len(probes)} {it}" for it in (RIGHT, CANNOT_TELL, MISJUDGED)))
        for probe, outcome in zip(probes, results, strict=True):
            if options.misses and half == "tuning" and outcome != RIGHT:
                print(f"  {outcome}: {probe[1]} {probe[4]}")


if __name__ == "__main__":
    main()
