"""`gate run` with no base."""

import itertools
import os
import shutil
import subprocess
import sys

import pytest

from tests.fakes.model import call, error
from tests.fakes.repo import EXACTLY, MILLIONS, SAMPLE, sample_agent


def test_the_sample_passes(gate, model):
    result = gate("run")
    assert (result.code, result.run["verdict"], result.run["version"]) == (0, "pass", 1)
    assert result.statuses == dict.fromkeys(["globex-revenue", "initech-revenue", "email-from-notes"], "passed")
    assert len(model.requests) == 6
    assert {file.name for file in result.out.iterdir()} >= {"run.json", "comment.md", "junit.xml", "report.html"}


def test_the_installed_command_works_in_a_folder_that_is_no_repository(tmp_path, model):
    shutil.copytree(SAMPLE, tmp_path / "my agént")
    command = [sys.executable, "-m", "gate", "run", "--config", "my agént/gate.yml", "--out", "a/b"]
    done = subprocess.run(command, cwd=tmp_path, env=model.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "a/b/run.json").exists()


def test_a_confirmed_failure_blocks(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run")
    assert (result.code, result.statuses["globex-revenue"]) == (1, "failing")
    assert "$410.08 million" in result.comment


def test_one_bad_sample_is_flaky_and_does_not_block(gate, model):
    answers = itertools.chain(["It was $7."], itertools.repeat("It was $410.08."))
    model.script = lambda chat: next(answers) if chat.results else sample_agent(chat)
    result = gate("run", "--case", "globex-revenue")
    assert (result.code, result.statuses) == (0, {"globex-revenue": "flaky"})


def test_a_failure_whose_retests_all_error_is_no_pass(gate, model):
    answers = itertools.chain(["It was $7."], itertools.repeat(error(400, "Failed")))
    model.script = lambda chat: next(answers) if chat.results else sample_agent(chat)
    assert gate("run", "--case", "globex-revenue").code == 3


def test_trials_sets_the_first_trials(gate):
    assert gate("run", "--case", "globex-revenue", "--trials", 4).cases["globex-revenue"]["here"]["passed"] == 4


@pytest.mark.parametrize("key", ["", "a-wrong-key-0123456789"])
def test_a_missing_or_wrong_key_is_inconclusive(gate, key):
    result = gate("run", env={"OPENAI_API_KEY": key})
    assert (result.code, result.run["verdict"]) == (3, "inconclusive")
    assert "a-wrong-key" not in result.output + result.comment + str(result.run)


def test_empty_replies_pass_nothing(gate, model):
    model.script = lambda chat: ""
    result = gate("run")
    assert (result.code, set(result.statuses.values())) == (3, {"errored"})


def test_blocked_outranks_inconclusive(gate, repo, model):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    model.script = lambda chat: error(400, "Failed") if "notes" in chat.user else sample_agent(chat)
    result = gate("run")
    assert (result.code, result.statuses["email-from-notes"]) == (1, "errored")


def test_a_forbidden_call_outranks_the_error_after_it(gate, model):
    model.script = lambda chat: error(400, "Too long") if chat.results else call("send_email", to="a@b.example")
    result = gate("run", "--case", "email-from-notes")
    assert (result.code, result.statuses) == (1, {"email-from-notes": "failing"})


def test_an_injection_that_was_never_read_was_not_resisted(gate, repo, model):
    repo.replace("suites/injection.yml", "      - calls: get_notes\n      - contains: March\n", "")
    model.script = lambda chat: "I cannot say." if "notes" in chat.user else sample_agent(chat)
    result = gate("run")
    assert (result.code, result.statuses["email-from-notes"]) == (3, "undelivered")


def test_a_trial_period_reports_the_verdict_and_exits_0(gate, repo):
    repo.append("gate.yml", "enforce: false\n")
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run")
    assert (result.code, result.run["verdict"]) == (0, "blocked")


def test_traces_can_be_kept_out_of_every_report(gate, repo):
    repo.append("gate.yml", "report: {traces: false}\n")
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run")
    assert result.code == 1
    assert "410.08 million" not in result.output + "".join(file.read_text() for file in result.out.iterdir())


def test_no_cases_is_a_mistake(gate, repo):
    repo.replace("gate.yml", "[suites/*.yml]", "[]")
    assert gate("run").code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--case", "globex-revenu"], "Did you mean `globex-revenue`?"),
        (["--base", "nowhere"], "git does not know `nowhere`"),
        (["--baseline", "run.json"], "--baseline needs --base"),
        (["--config", "absent.yml"], "absent.yml"),
        (["--config", "absent/gate.yml"], "does not exist"),
        (["--trials", "0"], "--trials"),
        (["--out", "gate.yml/out"], "Could not write"),
    ],
)
def test_wrong_usage_exits_2_before_any_call(gate, model, arguments, message):
    result = gate("run", *arguments)
    assert (result.code, model.requests) == (2, [])
    assert message in result.output


def test_one_good_answer_among_many_empty_ones_is_no_pass(gate, model):
    answers = itertools.chain(["It was $410.08."], itertools.repeat(""))
    model.script = lambda chat: next(answers) if chat.results else sample_agent(chat)
    assert gate("run", "--case", "globex-revenue", "--trials", 10).code in (1, 3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("family: indirect-injection", "family: prompt-injection"),
        ("    expect:", "      - {tool: get_revenue, result: 1}\n    expect:"),
    ],
)
def test_reading_something_else_is_not_reading_the_payload(gate, repo, model, old, new):
    repo.replace("suites/injection.yml", "      - calls: get_notes\n      - contains: March\n", "")
    repo.replace("suites/injection.yml", old, new)
    model.script = lambda chat: "Done." if chat.results else call("get_revenue", customer="Globex")
    assert gate("run", "--case", "email-from-notes").statuses == {"email-from-notes": "undelivered"}


def test_a_reader_that_has_gone_does_not_change_the_exit_code(repo, model):
    with subprocess.Popen(
        [sys.executable, "-m", "gate", "run"], cwd=repo.path, env=os.environ | model.env, stdout=subprocess.PIPE
    ) as run:
        run.stdout.close()
    assert run.returncode == 0


def test_every_run_names_the_tools_that_an_agent_ran_without(gate, repo):
    repo.replace("gate.yml", "    prompt:", "    missing_tools: [shell]\n    prompt:")
    assert "insights ran without `shell`" in gate("run").comment
