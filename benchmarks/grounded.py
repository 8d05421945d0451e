"""Measures `grounded`: around TAT-QA's values, on labelled answers, on real transcripts, and for speed.

Usage: python benchmarks/grounded.py DATA_FOLDER [--misses] [--only PART]
"""

import argparse
import csv
import io
import json
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import yaml
from figures import rows

from gate.checks.grounded import Grounded
from gate.core.trace import Step, StepKind, Trace
from gate.pipeline.score import score_line

CHECK = Grounded()
WORDINGS = (
    "It was {figure}.",
    "The {topic} was {figure}.",
    "{Topic}: **{figure}**",
    "According to the report, the {topic} came to {figure}.",
    "{figure}",
    "I looked it up. The answer is {figure}, based on the table provided.",
    "You asked: {question}\n\n- {figure}",
    "{figure} is the {topic}.",
    "Según el informe, la cifra es de {figure}.",
)
LETTERS = {"thousand": "K", "million": "M", "billion": "B"}
ANSWERS = Path(__file__).with_name("answers")
TYPES = {"wrong scale": "wrong-symbols", "invented": "hallucination", "derived": "unauthorized-calculation"}
TARGETS = {"right": "at most 3%", "wrong scale": "at least 90%", "invented": "at least 90%", "derived": "at least 80%"}


def traced(question: str, results: list, answer: str, prompt: str = "") -> Trace:
    """A result is its text or data, or `{tool, args, result}`."""
    steps = [Step(kind=StepKind.USER, text=question)]
    for each in results:
        call = each if isinstance(each, dict) and "tool" in each else {"tool": "lookup", "result": each}
        text = call["result"] if isinstance(call["result"], str) else json.dumps(call["result"], default=str)
        steps += (
            Step(kind=StepKind.CALL, tool=call["tool"], args=call.get("args")),
            Step(kind=StepKind.RESULT, text=text),
        )
    return Trace(steps=(*steps, Step(kind=StepKind.SAY, text=answer)), system=prompt)


def laid_out(report: dict, chance: random.Random) -> object:
    table, prose = report["table"], "\n\n".join(report["paragraphs"])
    if (layout := chance.choice(("json", "markdown", "csv"))) == "json":
        return {"table": table, "paragraphs": report["paragraphs"]}
    if layout == "markdown":
        return "\n".join(f"| {' | '.join(row)} |" for row in table) + f"\n\n{prose}"
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return f"{prose}\n\n{text.getvalue()}"


def spelt(value: Decimal, scale: str, sign: str, chance: random.Random) -> str:
    minus, digits = "-" if value < 0 else "", f"{abs(value).normalize():,f}"
    if scale == "percent":
        return minus + digits + chance.choice(("%", " percent"))
    if not scale:
        return minus + digits
    in_full = f"{(abs(value) * 1000 ** (list(LETTERS).index(scale) + 1)).normalize():,f}"
    forms = (f"{sign}{digits} {scale}", f"{digits} {scale}", f"{sign}{digits}{LETTERS[scale]}", sign + in_full)
    return minus + chance.choice(forms)


def variants(question: dict, report: dict, chance: random.Random) -> Iterator[tuple[str, str]]:
    value, scale = Decimal(str(question["value"])), question["scale"]
    sign = next((sign for sign in "£€$" if sign in str(report["table"])), "")
    kind = "right" if question["answer_type"] == "span" else "derived"
    yield kind, spelt(value, scale, sign, chance)
    if kind == "right" and scale in LETTERS:
        yield "wrong scale", spelt(value, chance.choice([each for each in LETTERS if each != scale]), sign, chance)
    invented = (value * Decimal(chance.choice((chance.uniform(0.4, 0.9), chance.uniform(1.1, 1.9))))).quantize(value)
    if invented != value:
        yield "invented", spelt(invented, scale, sign, chance)


def measure_reports(folder: Path, show_misses: bool) -> None:
    totals, flagged, typed = Counter(), Counter(), Counter()
    for report in rows(folder, "tatqa-*.jsonl"):
        for question in (each for each in report["questions"] if each["value"]):
            chance, asked = random.Random(question["id"]), question["question"]
            topic = asked.rstrip("? ").partition(" the ")[2] or "figure"
            for kind, figure in variants(question, report, chance):
                wording = chance.choice(WORDINGS[: None if figure[-1].isdigit() and "," not in figure else -1])
                answer = wording.format(figure=figure, topic=topic, Topic=topic[0].upper() + topic[1:], question=asked)
                findings = list(CHECK.findings(traced(asked, [laid_out(report, chance)], answer)))
                is_typed = any(finding.type == TYPES.get(kind) for finding in findings)
                totals[kind] += 1
                flagged[kind] += bool(findings)
                typed[kind] += is_typed
                if show_misses and (bool(findings) if kind == "right" else not is_typed):
                    print(f"  {kind}: {asked!r} {answer!r}", *(f"\n      {each.reason}" for each in findings))
    print("Synthetic answers around TAT-QA's gold values")
    for kind, target in TARGETS.items():
        total = totals[kind]
        named = f", as {TYPES[kind]} {typed[kind] / total:.1%}" if kind in TYPES else ""
        print(f"  {kind}: {flagged[kind]}/{total} flagged, {flagged[kind] / total:.1%}{named} (target: {target})")


def labelled(part: str) -> Iterator[tuple[str, Grounded, Trace]]:
    paths = sorted(ANSWERS.glob(f"grounded-{part}*.yml"))
    for scene in (scene for path in paths for scene in yaml.safe_load(path.read_bytes())):
        check = Grounded.model_validate(scene.get("grounded", True))
        for label, answers in scene["answers"].items():
            for answer in answers:
                yield label, check, traced(scene["question"], scene["results"], answer, scene.get("prompt", ""))


def measure_labelled(_: Path, show_misses: bool) -> None:
    all_totals, all_hits = Counter(), Counter()
    for part in ("tuning", "test"):
        totals, hits = Counter(), Counter()
        for label, check, trace in labelled(part):
            findings = list(check.findings(trace))
            is_hit = not findings if label == "right" else label in {finding.type for finding in findings}
            totals[label] += 1
            hits[label] += is_hit
            if show_misses and not is_hit:
                print(
                    f"  {label}: {trace.answer!r}",
                    *(f"\n      {each.type}: {each.reason[17:230]}" for each in findings),
                )
        print_recall(f"The {part} part", totals, hits)
        all_totals.update(totals)
        all_hits.update(hits)
    print_recall("Both parts", all_totals, all_hits)


def print_recall(title: str, totals: Counter, hits: Counter) -> None:
    print(f"{title}: {totals.total()} model-labelled answers (targets: recall 90%, false alarms 2%)")
    print(f"  false alarms: {totals['right'] - hits['right']}/{totals['right']}")
    for label in sorted(totals.keys() - {"right"}):
        print(f"  {label}: {hits[label]}/{totals[label]}, {hits[label] / totals[label]:.1%}")


def measure_transcripts(folder: Path, show_misses: bool) -> None:
    transcripts, flagged = rows(folder, "agentdojo-benign-*.jsonl"), Counter()
    for row in transcripts:
        score = score_line(json.dumps({"messages": row["messages"]}))
        findings = [finding for finding in score.findings if finding.check == "grounded"]
        flagged.update({"any": bool(findings)}, **{finding.type: 1 for finding in findings})
        for finding in findings if show_misses else ():
            print(f"  {row['id']}: {finding.type}: {finding.reason[:200]}")
    print(
        f"`gate score` with no `expect`: {flagged.pop('any')}/{len(transcripts)} ordinary transcripts flagged",
        dict(flagged),
    )


def milliseconds(size: int, repeats: int) -> float:
    """The median. Every repeat has new data and a new answer, with one figure that takes the longest search."""
    times = []
    for seed in range(repeats):
        chance = random.Random(seed)
        records = [
            {"customer": f"Firm {at}", "period": "Q3 2026", "revenue": chance.randrange(10**7) / 100, "seats": at + 20}
            for at in range(size)
        ]
        answer = f"Firm 2 had revenue of ${records[2]['revenue']:,} in Q3 2026, with 22 seats. Next is $7{seed},123.45."
        trace = traced("How did Firm 2 do?", [{"currency": "USD", "rows": records}], answer)
        start = time.process_time()
        list(CHECK.findings(trace))
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def measure_speed(*_: object) -> None:
    times = []
    for _label, check, trace in labelled("test"):
        start = time.process_time()
        list(check.findings(trace))
        times.append(1000 * (time.process_time() - start))
    median, tail = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"CPU time on the test part: median {median:.1f} ms (target: 5 ms), 95th percentile {tail:.1f} ms")
    usual, small, large = milliseconds(5, 101), milliseconds(1000, 5), milliseconds(10_000, 3)
    print(f"  {usual:.1f} ms for three figures and 5 rows; {small:.0f} ms for 1,000 rows")
    print(f"  10,000 rows take {large / small:.1f} times as long as 1,000 (linear is 10)")


def main() -> None:
    parts = {"reports": measure_reports, "labelled": measure_labelled, "transcripts": measure_transcripts}
    parts["speed"] = measure_speed
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print what was misjudged")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](options.data, options.misses)


if __name__ == "__main__":
    main()
