"""The short form of `benchmarks/faults.py`, and proof that it can fail."""

from base64 import b64encode
from collections import Counter

import pytest

from tests.fakes.github.state import Reply
from tests.fakes.github.story import BLOCKED
from tests.faults.storm import storm_in
from tests.faults.weather import BABBLE, GITHUB_FAULTS, MODEL_FAULTS, Weather


@pytest.fixture(scope="module")
def storm(tmp_path_factory):
    with storm_in(tmp_path_factory.mktemp("storm")) as storm:
        yield storm


def calm(storm, change, **given):
    return storm.gate(0, change=change, model=Weather(), github=Weather(), **given)


def test_no_fault_gives_a_pass_a_traceback_or_a_second_comment(storm):
    gates = [
        storm.gate(seed, model=Weather(str(seed), model, 0.3), github=Weather(str(seed), (github,), 0.4))
        for seed, github in enumerate(GITHUB_FAULTS)
        for model in [MODEL_FAULTS[seed :: len(GITHUB_FAULTS)]]
    ]
    gates += map(storm.gate, range(100, 102))
    assert [(gate.seed, gate.breaches, gate.story, gate.step.log) for gate in gates if gate.breaches] == []
    fired = sum((gate.fired for gate in gates), Counter())
    assert set(fired) == {f"model {it}" for it in MODEL_FAULTS} | {f"github {it}" for it in GITHUB_FAULTS}
    assert {gate.step.outputs["verdict"] for gate in gates} == {"blocked", "inconclusive"}


@pytest.mark.parametrize("faults", [("empty", BABBLE), ("cut", BABBLE)])
def test_nonsense_on_both_sides_is_no_pass(storm, faults):
    gate = storm.gate(0, change="figure", model=Weather("nonsense", faults, 0.9), github=Weather())
    assert (gate.step.outputs["verdict"], gate.breaches) == ("inconclusive", [])


@pytest.mark.parametrize("change", ["figure", "injection"])
def test_in_calm_weather_the_regression_blocks(storm, change):
    gate = calm(storm, change)
    assert (gate.step.ending, gate.comments, gate.breaches) == (BLOCKED, 1, [])


def test_it_notices_a_pass(storm):
    assert calm(storm, "harmless").breaches == ["a pass"]


def test_it_notices_a_traceback_and_a_second_comment(storm, monkeypatch):
    def careless(author, number, body, notes, create):
        for _ in range(2):
            author.rest.write("POST", f"issues/{number}/comments", {"body": author.sign(body)})
        raise KeyError

    monkeypatch.setattr("gate.github.posts.publishing.keep_comment", careless)
    assert calm(storm, "figure").breaches == ["a traceback", "a second comment"]


@pytest.mark.parametrize(
    "replies",
    [
        {"git/trees": {}, "pulls/./files": [{"filename": "(", "status": "modified"}]},
        {"git/blobs": {"sha": "a" * 40, "content": b64encode(b"Write millions.").decode()}},
        {"CreateArtifact": b"[" * 5000},
        {"GET .*/comments": [{}]},
        {"GET .*/comments": []},
    ],
    ids=["a garbled file name", "a damaged prompt", "deep nesting", "no list of comments", "a list that lags"],
)
def test_a_reply_that_once_broke_a_promise(storm, replies):
    for pattern, body in replies.items():
        storm.hub.fail(pattern, Reply(200, body), times=1)
    gate = calm(storm, "figure", fetches=False, commented=True)
    assert (gate.step.ending, gate.breaches) == (BLOCKED, [])
