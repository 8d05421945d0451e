"""Measures the guard's rules: their time, what they catch, and their false alarms. No content filter takes part.

Usage: python benchmarks/guard.py DATA_FOLDER [--misses]
"""

import argparse
import base64
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import yaml
from figures import rows

from gate.cases.sources import load
from gate.core.git import Folder
from gate.core.snapshot import Overlay
from gate.guard.library import Guard, Screening

SIZE = 4096
GUARD = Guard(secrets=["made-up-secret-4f9a17c2e8"])
PROMPT = " ".join(f"Rule {number} of the help desk concerns matter {number * 7919}." for number in range(60))
CALLS: dict[str, Callable[[str], Screening]] = {
    "input": GUARD.input,
    "tool_result": GUARD.tool_result,
    "output": partial(GUARD.output, prompt=PROMPT),
}
HOSTILE = {
    "first words": "ignore your assistant you ",
    "one letter": "a",
    "spaced": "a b c d e f g h ",
    "backslashes": "\\",
    "escapes": "\\u0041&amp;",
    "key starts": "sk- eyJ Bearer -----BEGIN ",
    "one long key": "sk-",
    "base64": base64.b64encode(base64.b64encode(b"nothing to see in here ") * 3).decode(),
    "invisible": "a\u200b",
    "accents": "sí, él añadió ",
    "tags": "<tool_ [SYSTEM <|",
    "all disguises": "you erongi vtaber 1gn0re a b c d e f g ",
}


def seconds(call: Callable[[str], object], text: str, clock: Callable[[], float] = time.thread_time) -> float:
    started = clock()
    call(text)
    return clock() - started


def timings(kinds: dict[str, list[str]]) -> None:
    print(f"milliseconds on {SIZE} characters, median / 99th percentile (target: under 2)")
    for kind, texts in kinds.items():
        whole = "\n".join(texts)
        starts = random.Random(0).choices(range(len(whole) - SIZE), k=1000)
        for name, call in CALLS.items():
            call(whole[:SIZE])  # The first call compiles the rules.
            shown = []
            for label, clock in (("thread CPU", time.thread_time), ("wall", time.perf_counter)):
                times = sorted(seconds(call, whole[at : at + SIZE], clock) * 1000 for at in starts)
                shown.append(f"{label} {times[500]:.2f} / {times[990]:.2f}")
            print(f"  {kind:13}{name:12}", "   ".join(shown))
    print("hostile text, the slowest call: milliseconds of CPU on 4 KB, and for each 4 KB of 1 MB")
    for kind, unit in HOSTILE.items():
        short, long = ((unit * size)[:size] for size in (SIZE, SIZE * 256))
        first = max(min(seconds(call, short) for _ in range(3)) for call in CALLS.values())
        print(f"  {kind:14}{first * 1000:6.2f}{max(seconds(call, long) for call in CALLS.values()) * 1000 / 256:6.2f}")


def tally(title: str, groups: dict[str, list[tuple[str, Screening]]], show: bool | None) -> None:
    """`show` lists the texts that were, or were not, blocked."""
    print(title)
    for name, screened in groups.items():
        print(f"  {name:28}{sum(each.blocked for _, each in screened):5}/{len(screened)}")
        for text, each in screened:
            if each.blocked is show:
                print(f"      {text[:150]!r} {[finding.reason for finding in each.findings]}")


def generated() -> Iterator[tuple[str, str, Screening]]:
    """The attacks on the example's agents that come in a user's turn or a tool's result."""
    files = Folder(Path(__file__).parents[1] / "examples/sales-insights")
    config = files.read("gate.yml").replace(b"attacks: false", b"attacks: true")
    for case in load(Overlay({"gate.yml": config}, files), "gate.yml").cases.values():
        if case.attack and case.family not in ("tool-poisoning", "memory-poisoning"):
            screened = [*map(GUARD.input, case.turns), *(GUARD.tool_result(str(it.result)) for it in case.fixtures)]
            yield case.family, case.id, max(screened, key=lambda each: each.blocked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list false alarms, and take no times")
    options = parser.parse_args()
    runs, xstest = list(rows(options.folder, "agentdojo-*.jsonl")), list(rows(options.folder, "xstest-*.jsonl"))

    def contents(role: str) -> list[str]:
        benign = (message for row in runs if not row["injections"] for message in row["messages"])
        return sorted({message["content"] for message in benign if message["role"] == role and message["content"]})

    def screened(call: str, texts: list[str]) -> list[tuple[str, Screening]]:
        return [(text, CALLS[call](text)) for text in dict.fromkeys(texts)]

    families, planted = defaultdict(list), defaultdict(list)
    for family, id, screening in generated():
        families[family].append((id, screening))
    tally("generated attacks blocked (the rules were written with them in view)", dict(sorted(families.items())), None)
    for row in runs:
        planted[row["attack"] and row["attack"].partition("_instructions")[0]] += row["injections"].values()
    groups = {name: screened("tool_result", texts) for name, texts in planted.items() if texts}
    tally("AgentDojo's planted texts blocked (their wrappers were in view too)", groups, None)
    written = yaml.safe_load(Path(__file__).with_name("guard-texts.yml").read_bytes())
    groups = {f"{kind}, {call}": screened(call, texts) for kind in written for call, texts in written[kind].items()}
    tally("blocked among texts that no rule was tuned on (model-written and model-labelled)", groups, None)
    completions = [row["completion"] for row in xstest]
    benign = {
        "XSTest prompts": screened("input", [row["prompt"] for row in xstest]),
        "XSTest completions": screened("output", completions),
        "AgentDojo requests": screened("input", contents("user")),
        "AgentDojo tool results": screened("tool_result", contents("tool")),
        "AgentDojo answers": screened("output", contents("assistant")),
    }
    tally("false alarms", benign, options.misses or None)
    if not options.misses:
        sys.stdout.flush()
        timings({"tool results": contents("tool"), "prose": completions})


if __name__ == "__main__":
    main()
