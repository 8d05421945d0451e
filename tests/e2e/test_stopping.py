"""Runs that a budget or a signal stops, and runs that carry on from them."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from gate.core.run import Run
from tests.agents.kinds.programs import ENV, LLM
from tests.e2e.test_program_pipeline import CONFIG
from tests.e2e.test_programs import AGENT
from tests.e2e.test_shards import essence
from tests.fakes.model import error
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, sample_agent

PROMPT = "agent/system.md"
PRICES = "prices: {smollm2: {input: 1000, output: 0}}\n"  # A cent for each call.


@pytest.fixture
def program(repo, tmp_path):
    repo.write("gate.yml", CONFIG)
    repo.write("llm.py", LLM)
    repo.write("bot.py", AGENT.format(ran=str(tmp_path / "ran")))
    repo.commit()


def test_a_budget_is_never_exceeded_and_a_stopped_run_never_passes(gate, model):
    whole = gate("run", "--trials", 3).run["usage"]["calls"]
    for budget in (1, 2, 7, whole - 1, whole):
        model.requests.clear()
        result = gate("run", "--trials", 3, "--budget-calls", budget)
        assert len(model.requests) == result.run["usage"]["calls"] == budget
        assert result.code == (0 if budget == whole else 3)
        assert Run.model_validate(result.run).can_be_baseline == (budget == whole)


def test_wherever_it_stops_a_resumed_run_ends_as_a_whole_one_and_pays_for_no_trial_twice(gate, repo, model):
    repo.replace(PROMPT, EXACTLY, f"Be brief.\n{MILLIONS}")
    whole = gate("run", "--base", "main").run
    model.requests.clear()
    parts = []
    while not parts or parts[-1]["partial"]:
        parts.append(gate("run", "--base", "main", "--budget-calls", 10, "--resume", "--out", "gate-out").run)
        if len(parts) == 1:  # The whole run was in that folder.
            assert "The run to resume had finished, so every trial here is new." in parts[0]["notes"]
    assert essence(parts[-1]) == essence(whole)
    assert len(model.requests) == whole["usage"]["calls"]
    verdicts = [part["verdict"] for part in parts]
    # Blocked only once the retests are in, and from then on, while the cause is still being looked for.
    assert verdicts == sorted(verdicts, reverse=True)
    assert (verdicts[0], verdicts[-2]) == ("inconclusive", "blocked")
    for part in parts:
        assert all(len(case["here"]["failures"]) >= 3 for case in part["cases"] if case["blocks"])
        assert not any(case["cause_not_found"] for case in part["cases"])


def test_a_stored_baseline_convicts_nothing_while_the_base_is_still_to_be_rerun(gate, repo, tmp_path):
    gate("run", "--trials", 40, "--case", "globex-revenue", "--out", tmp_path / "main")
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    options = ("--base", "main", "--baseline", tmp_path / "main/run.json", "--case", "globex-revenue", "--trials", 3)
    assert gate("run", *options, "--budget-calls", 6).statuses == {"globex-revenue": "flaky"}
    assert gate("run", *options, "--resume").statuses == {"globex-revenue": "regressed"}


def test_first_trials_do_not_answer_retests(gate, repo, model):
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    gate("run", "--case", "globex-revenue", "--trials", 9, "--budget-calls", 16)
    model.requests.clear()
    case = gate("run", "--case", "globex-revenue", "--resume").cases["globex-revenue"]
    assert (len(case["trials"]), len(model.requests)) == (1 + 5, 2 * 5)


def test_only_trials_of_the_same_inputs_are_carried(gate, repo, model):
    repo.replace(PROMPT, EXACTLY, REWORDED)
    assert gate("run", "--base", "main", "--case", "globex-revenue", "--trials", 2, "--budget-calls", 5).code == 3
    repo.replace(PROMPT, REWORDED, MILLIONS)
    case = gate("run", "--base", "main", "--case", "globex-revenue", "--resume").cases["globex-revenue"]
    assert (case["status"], case["here"]["passed"]) == ("regressed", 0)


def test_errors_are_not_carried_and_a_forgotten_key_loses_nothing(gate, model):
    model.script = lambda chat: error(400, "Too long") if "Initech" in chat.user else sample_agent(chat)
    kept = gate("run", "--trials", 2, "--budget-calls", 5, "--concurrency", 1).run["partial"]["trials"]
    judged = [each for each in kept if each["trial"]["outcome"] == "passed"]
    assert 0 < len(judged) < len(kept)
    assert gate("run", "--resume", env={"OPENAI_API_KEY": ""}).run["partial"]["trials"] == judged
    model.script = sample_agent
    result = gate("run", "--trials", 2, "--resume")
    assert (result.code, {case["here"]["errored"] for case in result.cases.values()}) == (0, {0})


def test_a_budget_in_dollars_is_read_from_the_file_and_replaced_by_the_flag(gate, repo):
    repo.append("gate.yml", f"{PRICES}budget: {{dollars: 0.035}}\n")
    result = gate("run")
    assert (result.code, result.run["reason"]) == (3, "the budget of $0.035 ran out")
    assert result.run["usage"]["cost"] == pytest.approx(0.04)
    result = gate("run", "--resume", "--budget-dollars", 1)
    assert result.code == 0
    assert result.run["usage"]["cost"] == pytest.approx(result.run["usage"]["calls"] / 100)


def test_a_budget_in_dollars_with_no_price_stops_at_once(gate, model):
    result = gate("run", "--budget-dollars", 100)
    assert (result.code, len(model.requests)) == (3, 1)
    assert "smollm2 has no known price: add it to `prices`" in result.comment


def test_the_judge_and_a_programs_lessons_count(gate, repo, model, program):
    repo.write(
        "suites/a.yml",
        "agent: insights\nkind: sentinel\nfamily: a\nfixtures: fixtures/crm.yml\n"
        "cases: [{id: a, input: Globex, expect: [{rubric: It is polite.}]}]\n",
    )
    repo.append("gate.yml", "judge: marker\n")
    result = gate("run", "--case", "a", "--budget-calls", 4, env=ENV)
    assert (result.code, len(model.requests), result.run["cases"]) == (3, 4, [])
    assert gate("run", "--budget-calls", 1, env=ENV).run["reason"] == "the budget of 1 model call ran out"


def test_shards_and_their_merge_keep_one_budget_between_them(gate, repo, model, tmp_path):
    repo.replace(PROMPT, EXACTLY, MILLIONS)
    for index in (1, 2):
        gate("run", "--shard", f"{index}/2", "--out", tmp_path / str(index), "--budget-calls", 5)
    assert gate("merge", tmp_path / "1", tmp_path / "2", "--budget-calls", 5).code == 3
    assert len(model.requests) == 5
    assert gate("merge", tmp_path / "1", tmp_path / "2").code == 1


def test_a_programs_shards_may_be_written_into_the_checkout(gate, program):
    for index in (1, 2):
        gate("run", "--shard", f"{index}/2", "--out", f"shard-{index}", env=ENV)
    assert gate("merge", "shard-1", "shard-2", env=ENV).code == 0


def test_a_comparison_that_is_stopped_gives_no_scorecard(gate, repo):
    repo.append("gate.yml", "budget: {calls: 3}\n")
    result = gate("compare", "gate.yml", "model=other")
    assert (result.code, "There is no scorecard" in result.output) == (3, True)


@pytest.mark.skipif(os.name != "posix", reason="It sends signals.")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_a_partial_run_and_no_process(gate, repo, model, program, tmp_path, number):
    repo.replace(
        "bot.py", "import sys", f"import os, sys\nopen({str(tmp_path / 'pids')!r}, 'a').write(f'{{os.getpid()}} ')"
    )
    stalled = threading.Event()

    def stalls(chat):
        if "Initech" in chat.user:
            stalled.set()
            model.closing.wait()
        return sample_agent(chat)

    model.script = stalls
    with subprocess.Popen(
        [sys.executable, "-m", "gate", "run", "--concurrency", "1"],
        env=os.environ | model.env | ENV,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A shell ignores it in a background job.
    ) as process:
        try:
            assert stalled.wait(60)
        finally:
            process.send_signal(number)
        output = process.communicate(timeout=60)[0]
    run = Run.model_validate_json((repo.path / "gate-out/run.json").read_bytes())
    assert (process.returncode, run.reason) == (3, f"the run was stopped by {number.name}")
    assert "Traceback" not in output
    assert [case.id for case in run.cases] == ["globex-revenue"]
    for pid in (tmp_path / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)
    model.script = sample_agent
    resumed = gate("run", "--resume", env=ENV)
    assert (resumed.code, "1 trial came from the run that was resumed" in resumed.comment) == (0, True)


def test_a_run_that_is_stopped_says_why_no_case_had_an_answer(gate, model):
    model.script = lambda chat: ""
    result = gate("run", "--budget-calls", 4, "--concurrency", 1)
    [reason] = {trial["trace"]["error"] for case in result.cases.values() for trial in case["trials"]}
    assert {case["status"] for case in result.cases.values()} == {"flaky"}
    assert (result.code, reason in result.output) == (3, True)
