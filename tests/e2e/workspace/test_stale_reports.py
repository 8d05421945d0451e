"""A run that dies leaves no earlier verdict to be taken for its own, and loses nothing that is still needed."""

import errno
import json
from pathlib import Path

import pytest

from tests.fakes.repo import EXACTLY, REWORDED

OWN = {"candidate.json": "{}", "notes.txt": "Mine", ".notes.txt.draft": "Mine"}


def names(folder):
    return {file.name for file in folder.iterdir()}


@pytest.fixture
def out(gate, repo):
    """With the reports of a pass."""
    assert gate("run", "--trials", 5).run["verdict"] == "pass"
    return repo.path / "gate-out"


@pytest.fixture
def full_disk(monkeypatch):
    def write(file, content):
        file.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr(Path, "write_bytes", write)


def test_a_full_disk_leaves_only_the_users_own_files(gate, out, full_disk):
    for name, text in {**OWN, ".report.html.draft": "Cut sho"}.items():
        (out / name).write_text(text)
    full_disk()
    assert (gate("run").code, names(out)) == (2, set(OWN))


@pytest.mark.parametrize("command", [["run"], ["release"], ["release", "--previous", "absent.json"]])
def test_a_run_that_cannot_start_leaves_no_pass(gate, repo, out, command):
    repo.append("gate.yml", "nonsense: true\n")
    assert (gate(*command).code, names(out)) == (2, set())


@pytest.mark.parametrize(
    "command",
    [["canary", "--store", "suites"], ["canary", "--config", "absent/gate.yml"], ["merge", "absent", "--base", "none"]],
)
def test_a_canary_or_a_merge_that_cannot_start_leaves_no_pass(gate, repo, command):
    stale(repo)
    assert (gate(*command).code, names(repo.path / "gate-out")) == (2, set())


def test_a_repeated_canary_window_keeps_its_reports(gate):
    first = gate("canary", "--window", "w").run
    assert gate("canary", "--window", "w").run == first


def test_shards_inside_the_folder_of_reports_are_merged_whatever_ran_there_before(gate, repo):
    gate("run", "--shard", "1/1", "--out", "gate-out/shard")
    stale(repo)
    assert [gate("merge", "gate-out").code for _ in range(2)] == [0, 0]


def test_a_comparison_that_fails_leaves_no_scorecard_and_keeps_the_run(gate, out):
    (out / "scorecard.md").write_text("B is better")
    assert gate("compare", "gate-out", "no-such-ref").code == 2
    assert names(out) & {"scorecard.md", "run.json"} == {"run.json"}


def test_the_baseline_loses_its_pass_and_keeps_its_counts(gate, repo, out):
    command = "run", "--base", "main", "--baseline", "gate-out"
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    failed = gate(*command, "--case", "absent")
    assert (failed.code, failed.run["verdict"], names(out)) == (2, "inconclusive", {"run.json"})
    assert gate(*command).run["base"]["source"] == "file"


def test_on_a_full_disk_the_baseline_is_set_aside(gate, out, full_disk):
    full_disk()
    assert gate("run", "--base", "main", "--baseline", "gate-out").code == 2
    assert names(out) == {"earlier-run.json"}


def test_a_stopped_run_outlives_a_resumption_that_dies(gate, full_disk):
    stopped = gate("run", "--budget-calls", 3).run
    full_disk()
    again = gate("run", "--resume")
    assert (again.code, again.run, names(again.out)) == (2, stopped, {"run.json"})


def test_a_kept_run_is_no_input_of_a_program(gate, repo):
    repo.write("bot.py", "def answer(message):\n    return 'Hi'\n")
    repo.write("bot.yml", "version: 1\nagents: {bot: {python: 'bot:answer'}}\nsuites: [bot-suite.yml]\n")
    repo.write(
        "bot-suite.yml", "agent: bot\nkind: sentinel\nfamily: f\ncases: [{id: a, input: Hi, expect: [{contains: Hi}]}]"
    )
    repo.commit()
    repo.write("reports/run.json", json.dumps({"verdict": "pass", "gate_version": "1"}))
    assert gate("run", "--config", "bot.yml", "--base", "main").run["verdict"] == "skipped"


def stale(clone):
    clone.write("gate-out/run.json", json.dumps({"verdict": "pass"}))
    clone.write("gate-out/comment.md", "Passed")


def test_the_action_has_cleared_them_by_its_first_model_call(github, model, tmp_path):
    seen, answer = [], model.script

    def look(chat):
        seen.extend(tmp_path.glob("run-*/workspace/gate-out/*"))
        return answer(chat)

    model.script = look
    assert (github.schedule(prepare=stale).exit_code, seen) == (0, [])


def test_the_action_clears_them_when_an_input_is_wrong(github):
    step = github.schedule(prepare=stale, inputs={"trials": "many"})
    assert (step.exit_code, names(step.workspace / "gate-out")) == (2, set())
