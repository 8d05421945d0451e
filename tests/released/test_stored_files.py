"""Files that the release wrote open whole, and are still of use."""

import json
import shutil

import pytest

from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, sample_agent
from tests.fakes.webhook import FakeWebhook
from tests.released.stored import FILES, as_of_today, baseline, version
from tests.released.surfaces import lost, released

PROMPT = "agent/system.md"


@pytest.fixture
def put(tmp_path):
    def put(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return put


@pytest.fixture
def history(tmp_path):
    """Three bad windows of the canary, which opened an incident."""
    return shutil.copy(FILES / "history.db", tmp_path)


def missing_trials(name, run):
    """The trials that the file hands on, and that `run` does not hold with every field."""
    held = [trial for case in run["cases"] for trial in case["trials"] + case["base_trials"]]
    kept = [each["trial"] for each in released(f"files/{name}")["partial"]["trials"]]
    assert kept
    return [trial for trial in kept if all(lost(trial, other) for other in held)]


def test_a_run_is_shown(gate, repo):
    repo.write("gate-out/run.json", (FILES / "blocked.json").read_text(encoding="utf-8"))
    shown = gate("show", "globex-revenue")
    assert shown.code == 0
    for text in ("regressed", "suites/figures.yml:6", "What was the revenue of Globex?", "Q3 2026", "expected 410.08"):
        assert text in shown.output
    assert shown.output.count("Globex had revenue of $410.08 million.") == 3
    assert shown.output.count("Globex had revenue of $410.08.") == 5


def test_a_run_is_compared_with_a_new_one(gate, model):
    result = gate("compare", FILES / "baseline.json", "gate.yml", "--trials", 1)
    assert result.code == 0, result.output
    assert len(model.requests) == 6
    card = json.loads((result.out / "scorecard.json").read_text(encoding="utf-8"))
    assert card["paired"]
    assert [(variant["cases"], variant["judged"]) for variant in card["variants"]] == [(3, 15), (3, 3)]


def test_a_new_run_has_every_field_of_an_old_one(gate, repo):
    def fields(value, path=""):
        if isinstance(value, dict):
            return {path}.union(*(fields(each, f"{path}.{key}") for key, each in value.items()))
        if isinstance(value, list):
            return {path}.union(*(fields(each, f"{path}[]") for each in value))
        return {path} if value is None else {path, f"{path}: {type(value).__name__}"}

    repo.replace(PROMPT, EXACTLY, MILLIONS)
    result = gate("run", "--base", "main", "--case", "globex-revenue")
    assert fields(released("files/blocked.json")) - fields(result.run) == set()


@pytest.mark.parametrize(("wording", "code"), [(REWORDED, 0), (MILLIONS, 1)], ids=["harmless", "harmful"])
def test_a_baseline_gives_its_counts(gate, repo, model, put, wording, code):
    repo.replace(PROMPT, EXACTLY, wording)
    result = gate("run", "--base", "main", "--baseline", put("baseline.json", baseline()))
    assert (result.code, result.run["base"]["source"]) == (code, "file")
    for old in released("files/baseline.json")["cases"]:
        new = result.cases[old["id"]]
        if new["status"] == "passed":
            assert lost(old["here"], new["base"]) == []
            assert lost(old["trials"], new["base_trials"]) == []
    # Only a failure sends the gate back to the base, to see whether the model has changed.
    assert code or not [chat for chat in model.requests if EXACTLY in chat.system]


def test_a_stopped_run_is_resumed(gate, model, put):
    result = gate("run", "--trials", 2, "--resume", put("stopped.json", as_of_today("stopped.json")))
    assert result.code == 0, result.output
    if version() == "1.0.0":
        assert (len(model.requests), result.run["usage"]["calls"]) == (6, 12)
        assert missing_trials("stopped.json", result.run) == []
    else:  # One version takes no trials from another.
        assert len(model.requests) == 12


def test_shards_are_merged(gate, repo, model, put):
    repo.replace(PROMPT, EXACTLY, REWORDED)
    names = ["shard-1.json", "shard-2.json"]
    result = gate("merge", *(put(name, as_of_today(name)) for name in names))
    assert model.requests == []
    if version() == "1.0.0":
        assert (result.code, list(result.statuses.values())) == (0, ["passed"] * 3), result.output
        assert [missing_trials(name, result.run) for name in names] == [[], []]
    else:
        assert (result.code, "another release" in result.output) == (3, True)


@pytest.mark.parametrize(("is_worse", "state"), [(False, "met"), (True, "closed")])
def test_a_release_is_held_to_a_candidate_and_a_production_baseline(gate, repo, model, is_worse, state):
    shutil.copy(FILES / "production-baseline.json", repo.path)
    if is_worse:
        model.script = lambda chat: "It was $7." if "bring in" in chat.user else sample_agent(chat)
    release = gate("release", "--config", "release.yml", "--previous", FILES / "candidate.json").run["release"]
    states = {each["condition"]: each["state"] for each in release["conditions"]}
    assert (states["previous-candidate"], states["production-baseline"]) == (state, state)
    # The canary compares these hashes with the promoted ones.
    for key in ("agents", "golden_sets"):
        assert lost(released("files/candidate.json")[key], release["candidate"][key]) == []


def test_a_release_run_is_promoted(gate, repo, model):
    result = gate("release", "--config", "release.yml", "--promote", FILES / "release.json")
    assert (result.code, model.requests) == (0, [])
    promoted = json.loads((repo.path / "production-baseline.json").read_text(encoding="utf-8"))
    assert lost(released("files/production-baseline.json"), promoted) == []


def test_a_history_is_drawn(gate, history):
    result = gate("pulse", "--store", history)
    page = (result.out / "pulse.html").read_text(encoding="utf-8")
    assert result.code == 0
    for text in ("1 open incident", "globex-revenue", "It was $7."):
        assert text in page


def test_a_good_window_ends_the_incident_in_a_history(gate, history):
    with FakeWebhook() as webhook:
        result = gate("canary", "--store", history, env=webhook.env)
    assert result.code == 0, result.output
    assert "recovered" in webhook.texts[-1]
    page = (gate("pulse", "--store", history).out / "pulse.html").read_text(encoding="utf-8")
    assert "1 open incident" not in page
    assert "It was $7." in page


def test_recorded_fixtures_are_replayed(gate, repo, model):
    shutil.copy(FILES / "recorded.yml", repo.path)
    model.script = lambda chat: "Done." if chat.results else sample_agent(chat)
    assert gate("run", "--config", "recording.yml").code == 0
    seen = {chat.user.split()[-1]: chat.results[0] for chat in model.requests if chat.results}
    assert "LookupError: no such customer" in seen["Initech?"]
    assert json.loads(seen["Globex?"]) == {
        "customer": "Globex",
        "revenue": 410.08,
        "postcode": "02134",
        "renews": "2027-03-15",
        "note": "no: Müller #1",
    }
