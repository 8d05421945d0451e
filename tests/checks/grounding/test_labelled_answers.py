"""Floors on the labelled answers. Raise one when the rules improve, and never tune on the held-out part."""

import importlib
from collections import Counter
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
# For each label: how many answers must be judged as labelled, and of how many. No `right` one may raise an alarm.
HELD_OUT = {
    "right": (48, 48),
    "hallucination": (9, 9),
    "metric-swap": (15, 15),
    "unauthorized-calculation": (9, 11),
    "wrong-entity": (10, 13),
    "wrong-period": (12, 12),
    "wrong-symbols": (11, 12),
}
TUNING = {
    "right": (571, 571),
    "hallucination": (135, 138),
    "metric-swap": (278, 291),
    "unauthorized-calculation": (205, 212),
    "wrong-entity": (199, 205),
    "wrong-period": (203, 207),
    "wrong-symbols": (193, 195),
}


@pytest.mark.parametrize(("part", "floors"), [("test", HELD_OUT), ("tuning", TUNING)], ids=["held-out", "tuning"])
def test_recall_and_false_alarms_are_no_worse(part, floors, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)  # The benchmark is a script, which imports its neighbours.
    totals, hits = Counter(), Counter()
    for label, check, trace in importlib.import_module("benchmarks.grounded").labelled(part):
        found = {finding.type for finding in check.findings(trace)}
        totals[label] += 1
        hits[label] += not found if label == "right" else label in found
    below = {
        label: f"{hits[label]}/{totals[label]}, against {least}/{of}"
        for label, (least, of) in floors.items()
        if totals[label] < of or hits[label] * of < least * totals[label]
    }
    assert below == {}
