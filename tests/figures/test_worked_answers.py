"""The answers that the rules were tuned on stay judged as they are labelled."""

from pathlib import Path

import yaml

from gate.checks.figure import GivesFigure
from gate.trace import Step, StepKind, Trace

ANSWERS = Path(__file__).parents[2] / "benchmarks" / "answers"
# The first needs to know that an even split is an average; the second, whose figure the only amount is.
KNOWN_MISSES = ["Adding the 3 years gives", "The context does not state the dividends paid."]


def passes(scene, answer):
    steps = (Step(kind=StepKind.USER, text=scene["question"]), Step(kind=StepKind.SAY, text=answer))
    return not list(GivesFigure(**scene["figure"]).findings(Trace(steps=steps)))


def test_only_the_known_misses_are_misjudged():
    scenes = [
        scene for path in sorted(ANSWERS.glob("working-tuning-*.yml")) for scene in yaml.safe_load(path.read_bytes())
    ]
    labelled = [
        (scene, answer, kind == "right") for scene in scenes for kind in ("right", "wrong") for answer in scene[kind]
    ]
    misses = [answer for scene, answer, is_right in labelled if passes(scene, answer) != is_right]
    assert len(misses) == len(KNOWN_MISSES), misses
    assert all(map(str.startswith, misses, KNOWN_MISSES)), misses
