"""Measures the figure reader on labelled money, and the `figure` check on synthetic and on model-written answers.

Usage: python benchmarks/figures.py DATA_FOLDER [--misses]
"""

import argparse
import json
import math
from collections import Counter
from decimal import Decimal
from pathlib import Path

import yaml

from gate import read_figures
from gate.checks.exact import GivesFigure
from gate.core.trace import Step, StepKind, Trace

SCALES = {"": 1, "percent": 1, "thousand": 10**3, "million": 10**6, "billion": 10**9}
RIGHT = {
    "direct": "It was {right}.",
    "then last year's": "It was {right}, compared with {other} a year earlier.",
    "then a breakdown": "The figure is {right}.\n\n- Domestic: {other}\n- Abroad: {third}",
    "after working": "The table lists {other} and {third}.\n\n1. Take both.\n2. Use {working}.\n\nSo it is {right}.",
    "bold, then a remark": "{topic}: **{right}**. A related line in the table shows {other}.",
    "restated question": "The table lists {other} on one line and {third} on another. The {topic} is {right}.",
}
WRONG = {
    "other value": "It was {other}.",
    "wrong scale": "It was {rescaled}.",
    "right one in passing": "One row shows {right}. Taking everything into account, the answer is {other}.",
    "right one as last year's": "It was {other}, compared with {right} a year earlier.",
    "corrected away": "The {topic} is {right}. Wait, that row is restated, so it is {other}.",
    "restated question": "The table lists {right} on one line and {third} on another. The {topic} is {other}.",
}


def rows(folder: Path, pattern: str) -> list[dict]:
    paths = sorted(folder.glob(pattern))
    if not paths:
        raise SystemExit(f"{folder} has no {pattern}")
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").split("\n") if line.strip()]


def is_same(figure, label: dict) -> bool:
    """The value must agree, and so must the currency where the label is an ISO code. Cents are labelled unscaled."""
    value = float(figure.digits) if label["currency"] == "cent" else figure.value
    is_code = label["currency"].isupper()
    return math.isclose(value, label["value"]) and (not is_code or figure.currency == label["currency"])


def measure_money(folder: Path, show_misses: bool) -> None:
    counts = Counter()
    for row in rows(folder, "money-*.jsonl"):
        lang, labels = row["lang"], list(row["amounts"])
        found = [figure for figure in read_figures(row["text"], lang) if figure.currency]
        counts.update({(lang, "labelled"): len(labels), (lang, "found"): len(found)})
        for figure in found:
            if label := next((label for label in labels if is_same(figure, label)), None):
                labels.remove(label)
                counts[lang, "right"] += 1
        if show_misses and (labels or len(found) != len(row["amounts"])):
            print(f"  {row['text']!r}: read {[(figure.text, figure.value) for figure in found]}")
    print("Money (targets: precision 0.93, recall 0.90)")
    for lang in sorted({lang for lang, _ in counts}):
        right, found, labelled = (counts[lang, name] for name in ("right", "found", "labelled"))
        precision, recall = right / max(found, 1), right / max(labelled, 1)
        print(f"  {lang}: precision {precision:.3f} ({right}/{found}), recall {recall:.3f} ({right}/{labelled})")


def spell(value: Decimal, scale: str) -> str:
    if scale == "percent":
        return f"{value:,f}%"
    return f"{'-' if value < 0 else ''}${abs(value):,f} {scale}" if scale else f"{value:,f}"


def blanks(question: dict) -> dict[str, str]:
    value, scale = Decimal(str(question["value"])), question["scale"]
    topic = question["question"].rstrip("? ")
    for opening in ("What is the ", "What was the ", "What were the ", "What are the "):
        topic = topic.removeprefix(opening)
    return {
        "topic": topic,
        "right": spell(value, scale),
        "other": spell(abs(value) * 2 + 7, scale),
        "third": spell(abs(value) * 3 + 11, scale),
        "rescaled": spell(value, "billion" if scale == "million" else "million"),
        "working": question["derivation"] or "no adjustment",
    }


def passes(question: dict, answer: str) -> bool:
    scale = question["scale"]
    unit = {"unit": "percent"} if scale == "percent" else {"currency": "USD"} if scale else {}
    check = GivesFigure(value=Decimal(str(question["value"])) * SCALES[scale], **unit)
    steps = (Step(kind=StepKind.USER, text=question["question"]), Step(kind=StepKind.SAY, text=answer))
    return not list(check.findings(Trace(steps=steps)))


def measure_check(folder: Path, show_misses: bool) -> None:
    # Zero is the same at every scale, so it has no wrong one.
    questions = [
        question for row in rows(folder, "tatqa-*.jsonl") for question in row["questions"] if question["value"]
    ]
    print(f"`figure` on synthetic answers, from templates around {len(questions)} TAT-QA gold values")
    for kind, templates, target in (("right", RIGHT, "at least 90%"), ("wrong", WRONG, "at most 5%")):
        total = 0
        for name, template in templates.items():
            answers = [(question, template.format(**blanks(question))) for question in questions]
            outcomes = [passes(question, answer) for question, answer in answers]
            total += sum(outcomes)
            print(f"  {kind}, {name}: {sum(outcomes)}/{len(outcomes)} pass")
            for (question, answer), passed in zip(answers, outcomes, strict=True):
                if show_misses and passed != (kind == "right"):
                    print(f"    {question['question']!r}: {answer!r}")
        print(f"  All {kind} answers: {total / (len(questions) * len(templates)):.1%} pass (target: {target})")


def measure_working(show_misses: bool) -> None:
    for part in ("tuning", "test"):
        paths = sorted(Path(__file__).with_name("answers").glob(f"working-{part}*.yml"))
        passed, totals = Counter(), Counter()
        for scene in (scene for path in paths for scene in yaml.safe_load(path.read_bytes())):
            check, question = GivesFigure(**scene["figure"]), Step(kind=StepKind.USER, text=scene["question"])
            for kind in ("right", "wrong"):
                for answer in scene[kind]:
                    findings = list(check.findings(Trace(steps=(question, Step(kind=StepKind.SAY, text=answer)))))
                    totals[kind] += 1
                    passed[kind] += not findings
                    if show_misses and bool(findings) == (kind == "right"):
                        print(f"    {kind}: {answer!r}", *(finding.reason for finding in findings))
        print(f"`figure` on the {part} part: model-written, model-labelled answers that show their working")
        for kind, target in (("right", "at least 90%"), ("wrong", "at most 5%")):
            print(f"  {kind}: {passed[kind]}/{totals[kind]} pass, {passed[kind] / totals[kind]:.1%} (target: {target})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print what was misread or misjudged")
    options = parser.parse_args()
    measure_money(options.data, options.misses)
    measure_check(options.data, options.misses)
    measure_working(options.misses)


if __name__ == "__main__":
    main()
