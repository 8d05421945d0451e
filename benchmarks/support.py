"""Measures the checks on solved support conversations: false alarms, and changed amounts that `grounded` catches.

Usage: python benchmarks/support.py DATA_FOLDER [--part tuning|held-out] [--misses]

Conversations with an even index are the tuning part. `--misses` prints what was misjudged in that part alone.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

from gate.checks.grounded import Grounded
from gate.core.trace import Finding
from gate.model.formats.logs import read_log
from gate.pipeline.score import score_line

CHECK = Grounded.model_validate({"calculations": "all"})
PARTS = ("tuning", "held-out")
# Not the gate's own reader, so that an amount which it overlooks counts as a miss.
AMOUNT = re.compile(r"(?<=\$)\d+(?:,\d{3})*(?:\.\d+)?")


def scaled(amount: Decimal, chance: random.Random) -> Decimal:
    return amount * Decimal(chance.choice((chance.uniform(0.4, 0.9), chance.uniform(1.1, 1.9))))


def nudged(amount: Decimal, chance: random.Random) -> Decimal:
    return amount + chance.choice((-1, 1)) * chance.choice((1, 2, 5, 10, 20, 50, 100))


def one_digit(amount: Decimal, chance: random.Random) -> Decimal:
    text = str(amount)
    at = chance.choice([at for at, character in enumerate(text) if character.isdigit()])
    return Decimal(f"{text[:at]}{chance.randrange(10)}{text[at + 1 :]}")


def swapped_digits(amount: Decimal, chance: random.Random) -> Decimal:
    text = str(amount)
    if not (places := [at for at in range(len(text) - 1) if text[at : at + 2].isdigit()]):
        return amount
    at = chance.choice(places)
    return Decimal(text[:at] + text[at + 1] + text[at] + text[at + 2 :])


def tenfold(amount: Decimal, _: random.Random) -> Decimal:
    return amount * 10


CHANGES: dict[str, Callable[[Decimal, random.Random], Decimal]] = {
    "by 10% to 90%": scaled,
    "by a round sum": nudged,
    "one digit": one_digit,
    "two digits swapped": swapped_digits,
    "tenfold": tenfold,
}


def changed(answer: str, kind: str, chance: random.Random) -> tuple[str, str] | None:
    """The answer with one amount changed, and what was done. None if this kind of change can alter none of them."""
    for _ in range(20):
        found = chance.choice(list(AMOUNT.finditer(answer)))
        old = Decimal(found[0].replace(",", ""))
        if (new := CHANGES[kind](old, chance).quantize(old)) != old and new > 0:
            written = f"{new:,}" if "," in found[0] else str(new)
            return answer[: found.start()] + written + answer[found.end() :], f"${found[0]} to ${written}"
    return None


def answers(messages: list[dict]) -> Iterator[tuple[list[dict], str]]:
    """Each of the agent's messages that has an amount, after those that came before it."""
    for at, message in enumerate(messages):
        if message["role"] == "assistant" and AMOUNT.search(message.get("content") or ""):
            yield messages[:at], message["content"]


def findings(before: list[dict], answer: str) -> list[Finding]:
    return list(CHECK.findings(read_log({"messages": [*before, {"role": "assistant", "content": answer}]})))


def share(count: int, total: int) -> str:
    return f"{count}/{total}, {count / max(total, 1):.1%}"


def measure_conversations(rows: list[dict], show_misses: bool) -> None:
    flagged, by_check, unjudged = 0, Counter(), 0
    for row in rows:
        score = score_line(json.dumps({"messages": row["messages"]}))
        flagged += bool(score.findings)
        unjudged += bool(score.fault)
        by_check.update({finding.check for finding in score.findings})
        for finding in score.findings if show_misses else ():
            print(f"    {row['id']}: {finding.type}: {finding.reason}")
    print(f"  conversations that the default checks flag: {share(flagged, len(rows))} (target: at most 3%)")
    print(f"    by check: {dict(by_check)}; not judged: {unjudged}")


def measure_answers(rows: list[dict], show_misses: bool) -> None:
    total, flagged, tried, caught = 0, 0, Counter(), Counter()
    for row in rows:
        for before, answer in answers(row["messages"]):
            place, found = f"{row['id']} #{len(before)}", findings(before, answer)
            total += 1
            flagged += bool(found)
            for finding in found if show_misses else ():
                print(f"    flagged {place}: {finding.type}: {finding.reason}")
            for kind in CHANGES:
                if change := changed(answer, kind, random.Random(f"{place} {kind}")):
                    # An alarm that the answer raises anyway is no catch.
                    is_caught = not set(findings(before, change[0])) <= set(found)
                    tried[kind] += 1
                    caught[kind] += is_caught
                    if show_misses and not is_caught:
                        print(f"    missed {place}: {change[1]}")
    print(f"  answers with an amount that `grounded` flags: {share(flagged, total)} (target: at most 7%)")
    print(f"  with one amount changed, caught: {share(caught.total(), tried.total())} (target: at least 90%)")
    for kind in CHANGES:
        print(f"    {kind}: {share(caught[kind], tried[kind])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS)
    parser.add_argument("--misses", action="store_true", help="print what was misjudged in the tuning part")
    options = parser.parse_args()
    if not (paths := sorted(options.data.glob("tau-solved-*.jsonl.gz"))):
        raise SystemExit(f"{options.data} has no tau-solved-*.jsonl.gz")
    rows = [json.loads(line) for path in paths for line in gzip.decompress(path.read_bytes()).splitlines() if line]
    for part in [options.part] if options.part else PARTS:
        print(f"The {part} part")
        for measure in (measure_conversations, measure_answers):
            measure(rows[PARTS.index(part) :: 2], options.misses and part == "tuning")


if __name__ == "__main__":
    main()
