"""Floors on the answers that show their working. Raise one when the rules improve."""

from pathlib import Path

import pytest
import yaml

from gate.checks.exact import GivesFigure
from gate.core.trace import Step, StepKind, Trace

ANSWERS = Path(__file__).parents[2] / "benchmarks" / "answers"


def passes(scene, answer):
    steps = (Step(kind=StepKind.USER, text=scene["question"]), Step(kind=StepKind.SAY, text=answer))
    return not list(GivesFigure(**scene["figure"]).findings(Trace(steps=steps)))


@pytest.mark.parametrize(
    ("part", "label", "least", "of"),
    [
        ("tuning", "right", 398, 399),
        ("tuning", "wrong", 240, 241),
        ("test", "right", 30, 30),
        ("test", "wrong", 20, 20),
    ],
)
def test_no_fewer_answers_are_judged_as_labelled(part, label, least, of):
    paths = sorted(ANSWERS.glob(f"working-{part}*.yml"))
    labelled = [
        (scene, answer) for path in paths for scene in yaml.safe_load(path.read_bytes()) for answer in scene[label]
    ]
    misses = [answer for scene, answer in labelled if passes(scene, answer) != (label == "right")]
    assert len(labelled) >= of
    assert (len(labelled) - len(misses)) * of >= least * len(labelled), misses
