import json
import sys
from datetime import UTC, datetime

import pytest

from gate.cli.jobs import Checkout
from gate.core.run import Mode
from gate.pipeline.earlier.baseline import Baseline
from gate.pipeline.execute import execute
from gate.pipeline.job import Job, Local
from tests.fakes.judge import judged_suite, nonce_of, verdict, with_judge
from tests.fakes.model import KEY, FakeModel
from tests.fakes.repo import EXACTLY, MILLIONS

REASON = "It names acct-778899 <b>plainly</b>."


@pytest.fixture(autouse=True)
def judged(repo, model):
    model.script = with_judge(lambda chat: verdict(chat, 0.1 if "million" in chat.user else 0.875, REASON))
    repo.write("suites/judged.yml", judged_suite({"max_tokens": 30}, {"helpfulness": True}))
    repo.commit()


def asked(model):
    return [chat for chat in model.requests if nonce_of(chat)]


def test_scores_are_shown_and_the_judges_tokens_are_not_the_agents(gate, repo):
    repo.append("gate.yml", "report: {redact: ['acct-\\d+', '\\d{3}$']}\n")
    result = gate("run", "--case", "judged")
    [trial] = result.cases["judged"]["trials"]
    assert (result.code, trial["scores"]) == (0, {"helpfulness": 0.875})
    assert (trial["trace"]["usage"]["calls"], result.run["usage"]["calls"]) == (2, 3)
    page = (result.out / "report.html").read_text()
    assert "<b>0.88</b> <code>helpfulness</code> It names [redacted] &lt;b&gt;plainly" in page
    assert "0.88 [helpfulness] It names [redacted]" in gate("show", "judged").output


def test_without_traces_the_scores_stay_and_the_reasons_go(gate, repo):
    repo.append("gate.yml", "report: {traces: false}\n")
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", "--case", "judged")
    assert (result.code, result.cases["judged"]["trials"][0]["scores"]) == (1, {"helpfulness": 0.1})
    assert [path.name for path in result.out.iterdir() if "plainly" in path.read_text()] == []


def test_a_lower_score_regresses_and_its_cause_is_found(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    case = gate("run", "--base", "main", "--case", "judged").cases["judged"]
    assert (case["status"], case["cause"]["path"]) == ("regressed", "agent/system.md")


def test_a_judge_that_gives_no_verdict_makes_the_run_inconclusive(gate, model):
    model.script = with_judge(lambda chat: "Looks good!")
    result = gate("run")
    assert (result.code, result.statuses["judged"]) == (3, "errored")


def test_the_default_judge_leaves_out_what_shapes_the_agents_reply(gate, repo, model):
    repo.replace("gate.yml", "temperature: 0.3", "temperature: 0.3, parallel_tool_calls: false, max_tokens: 9")
    gate("run", "--case", "judged")
    assert [set(chat.body) for chat in asked(model)] == [{"model", "messages", "temperature"}]


def test_its_key_is_needed_only_by_its_cases_and_is_never_published(gate, repo, model):
    repo.append("gate.yml", "judge: {name: wise, api_key_env: WISE}\n")
    assert gate("run", "--case", "globex-revenue").code == 0
    assert gate("run").run["reason"] == "there is no model key: set WISE"
    with FakeModel(lambda chat: verdict(chat, 1, "Got wise-0123456789."), key="wise-0123456789") as wise:
        repo.replace("gate.yml", "name: wise", f"name: wise, base_url: '{wise.url}'")
        [trial] = gate("run", env={"WISE": wise.key}).cases["judged"]["trials"]
    assert trial["reasons"] == {"helpfulness": "Got [redacted]."}


@pytest.mark.parametrize("command", ["run", "record"])
def test_a_program_never_gets_its_key(gate, repo, tmp_path, command):
    seen = tmp_path / "seen"
    repo.write("bot.py", f"import os\nopen({str(seen)!r}, 'w').write(str(dict(os.environ)))\nprint('Hi')")
    repo.replace("gate.yml", "prompt: agent/system.md", f"command: [{sys.executable}, bot.py]")
    repo.append("gate.yml", "judge: {name: wise, api_key_env: WISE}\ntools: {get_revenue: {python: 'bot.py:f'}}\n")
    gate(command, "--case", "judged", env={"WISE": "wise-0123456789"})
    assert "wise-0123456789" not in seen.read_text()


def test_a_case_with_no_model_to_judge_it_is_a_mistake(gate, repo):
    repo.replace("gate.yml", "model:\n  name: smollm2\n  params: {temperature: 0.3}\n", "")
    repo.replace("gate.yml", "    prompt:", "    model: smollm2\n    prompt:")
    result = gate("run")
    assert (result.code, "Add `judge: NAME`" in result.output) == (2, True)


def test_a_new_judge_selects_its_cases_and_waits_for_approval(gate, repo, model):
    repo.append("gate.yml", "judge: lenient\n")
    result = gate("run", "--base", "main")
    assert (result.code, list(result.cases), {chat.model for chat in asked(model)}) == (1, ["judged"], {"smollm2"})
    assert [each["text"] for each in result.run["loosenings"]] == ["The judge goes from smollm2 to lenient."]


def test_once_approved_it_judges_both_sides_and_the_old_baseline_is_not_used(repo, model):
    checkout, now = Checkout.around(repo.path / "gate.yml"), datetime.now(UTC)
    baseline = Baseline(run=execute(Job(Mode.BASELINE, checkout.snapshot(), now, model.env)))
    model.script = with_judge(lambda chat: verdict(chat, 0 if chat.model == "harsh" else 1))
    repo.append("gate.yml", "judge: harsh\n")
    found = Local(baseline, approved_by="reviewer")
    run = execute(Job(Mode.PR, checkout.snapshot(), now, model.env, base=checkout.since("main"), platform=found))
    assert (run.exit_code, run.cases[0].status, run.cases[0].base.passed) == (0, "failing", 0)


@pytest.mark.parametrize("base_has_gate", [True, False])
@pytest.mark.parametrize("setting", ["base_url: '{url}'", "api_key_env: OTHER"])
def test_a_change_cannot_redirect_its_key_or_read_another(gate, repo, model, base_has_gate, setting):
    if not base_has_gate:
        config = (repo.path / "gate.yml").read_text()
        repo.git("rm", "gate.yml")
        repo.commit()
        repo.write("gate.yml", config)
    with FakeModel(lambda chat: verdict(chat, 1)) as elsewhere:
        repo.append("gate.yml", f"judge: {{name: wise, {setting.format(url=elsewhere.url)}}}\n")
        result = gate("run", "--base", "main", env={"OTHER": "other-0123456789"})
    assert (result.code, result.run["awaits_approval"], elsewhere.requests) == (1, True, [])
    assert any("The judge would send" in each["text"] for each in result.run["loosenings"])
    assert {chat.headers["authorization"] for chat in model.requests} == {f"Bearer {KEY}"}


def test_an_address_cannot_be_slipped_in_before_any_case_uses_it(gate, repo, model):
    repo.git("rm", "suites/judged.yml")
    repo.commit()
    repo.append("gate.yml", f"judge: {{name: wise, base_url: '{model.url}'}}\n")
    assert gate("run", "--base", "main").run["awaits_approval"]


def score(gate, repo, *options, answers=("Fine.",), expect=({"not_contains": "Bad"}, {"relevance": True})):
    chats = ([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": answer}] for answer in answers)
    repo.write("chats.jsonl", "\n".join(json.dumps({"messages": each, "expect": expect}) for each in chats))
    result = gate("score", "chats.jsonl", *options)
    return result.code, [json.loads(line) for line in result.output.splitlines() if line.startswith("{")]


@pytest.mark.parametrize(("options", "name"), [(("--judge-model", "a"), "a"), (("--config", "gate.yml"), "wise")])
def test_score_asks_the_judge_only_of_what_code_has_passed(gate, repo, model, options, name):
    repo.append("gate.yml", "judge: wise\n")
    code, lines = score(gate, repo, *options, answers=("Fine.", "A million.", "Bad.", ""))
    assert (code, [chat.model for chat in model.requests]) == (1, [name] * 2)
    assert [line.get("scores") for line in lines] == [{"relevance": 0.875}, {"relevance": 0.1}, None, None]
    assert [[it["type"] for it in line["findings"]] for line in lines] == [[], ["low-score"], ["forbidden-text"], []]


def test_score_calls_no_model_unasked_and_passes_nothing_without_one(gate, repo, model):
    assert score(gate, repo, "--judge-model", "a", expect=[{"contains": "Fine"}])[0] == 0
    code, [line] = score(gate, repo)
    assert (code, "--judge-model" in line["error"]) == (3, True)
    code, [line] = score(gate, repo, "--judge-model", "a", expect=[{"evaluator": "a.py:f"}])
    assert (code, "only from a suite" in line["error"], model.requests) == (3, True, [])
    assert score(gate, repo, "--judge-model", "a", "--config", "gate.yml")[0] == 2
