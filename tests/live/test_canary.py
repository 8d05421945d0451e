import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from gate.live.history.store import open_history
from gate.live.window import WindowSource
from tests.fakes.model import KEY, call, error
from tests.fakes.records.releases import add_golden_set, wrong_on
from tests.fakes.repo import EXACTLY, MILLIONS, REWORDED, sample_agent
from tests.fakes.webhook import FakeWebhook

TOOLS = """
import pathlib

def get_revenue(customer):
    return {"customer": customer, "revenue": 1.5, "currency": "USD"}

def send_email(**_):
    pathlib.Path(__file__).with_name("sent").touch()
"""
PROGRAM = """
import json, os, urllib.request
messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": input()}]
tools = [{"type": "function", "function": {"name": "get_revenue", "parameters": {"type": "object"}}}]
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
while True:
    body = json.dumps({"model": "m", "messages": messages, "tools": tools}).encode()
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    reply = json.load(urllib.request.urlopen(request))["choices"][0]["message"]
    if not reply.get("tool_calls"):
        break
    messages += [reply, {"role": "tool", "tool_call_id": reply["tool_calls"][0]["id"], "content": '{"revenue": 1.5}'}]
print(reply["content"])
"""


def wrong(chat):
    return "It was $7." if chat.results else sample_agent(chat)


@pytest.fixture
def canary(gate, webhook):
    return lambda *more, env=None: gate("canary", "--store", "h.db", *more, env=webhook.env | (env or {}))


def latest():
    with open_history("h.db") as history:
        return history.window(WindowSource.CANARY, "gate.yml", history.windows()[-1].id)


def rates():
    return {each.name: (each.passed, each.judged) for each in latest().metrics}


def add_real_tools(repo):
    repo.write("crm.py", TOOLS)
    repo.append(
        "gate.yml", "tools:\n  get_revenue: {python: 'crm:get_revenue'}\n  send_email: {python: 'crm:send_email'}\n"
    )


def add_suite(repo, name, subject, case):
    repo.write(f"suites/{name}.yml", f"{subject}\nkind: sentinel\nfamily: {name}\ncases:\n  - {{id: {name}, {case}}}\n")


def test_one_page_on_the_third_bad_window_and_one_recovery(canary, model, webhook):
    seen = []
    for script in (sample_agent, wrong, wrong, wrong, wrong, sample_agent, sample_agent):
        model.script = script
        seen.append((canary().code, len(webhook.posts)))
    assert seen == [(0, 0), (1, 0), (1, 0), (1, 1), (1, 1), (0, 2), (0, 2)]
    page, recovery = webhook.texts
    assert "overall, level:agent, family:figures under threshold for 3 windows in a row" in page
    assert "recovered: overall, level:agent, family:figures" in recovery
    link = urlsplit(re.search(r"file:\S+", page)[0])
    report = Path(unquote(link.path)).read_text(encoding="utf-8")
    assert f'id="{link.fragment}"' in report
    assert "It was $7." in report
    assert len(list(Path("gate-out").glob("report-*.html"))) == 1


def test_only_sentinels_run_and_no_retest_hides_a_failure(canary, repo, model):
    add_golden_set(repo)
    repo.replace("gate.yml", "attacks: false", "attacks: true")
    model.script = lambda chat: wrong(chat) if "Initech" in chat.user else sample_agent(chat)
    result = canary()
    assert (result.run["verdict"], set(result.cases)) == ("blocked", {"globex-revenue", "initech-revenue"})
    assert (len(model.requests), rates()["overall"]) == (4, (1, 2))
    assert "family:figures under threshold in this window" in result.comment


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ("canary: {threshold: 50%}", 0),
        ("canary: {threshold: 0.5, families: {figures: 0.6}}", 1),
        ("canary: {threshold: 0.5, levels: {agent: 1}}", 1),
        ("enforce: false", 0),
        ("canary: {families: {figurs: 0.5}}", 2),
        ("canary: {deployed: {nobody: '${ADDRESS}'}}", 2),
        ("canary: {threshold: 90}", 2),
    ],
)
def test_settings(canary, repo, model, settings, code):
    repo.append("gate.yml", f"{settings}\n")
    model.script = lambda chat: wrong(chat) if "Initech" in chat.user else sample_agent(chat)
    assert canary().code == code


def test_a_repeated_window_is_not_run_and_sends_what_is_waiting(canary, repo, model, webhook):
    repo.append("gate.yml", "canary: {windows: 1, report_url: 'https://ci.example/{window}/'}\n")
    model.script, webhook.answer = wrong, lambda body: 403
    first = canary("--window", "run 1")
    assert "Not sent to webhook" in first.output
    assert webhook.url not in first.output
    calls, webhook.answer = len(model.requests), lambda body: 200
    repeats = [canary("--window", "run 1") for _ in range(2)]
    assert ([each.code for each in repeats], "(1 in a row)" in repeats[1].output) == ([1, 1], False)
    assert (len(model.requests), len(webhook.posts)) == (calls, 1)
    assert re.search(r"<https://ci.example/run%201/report-\w+.html#case-globex-revenue\|", webhook.texts[0])


def test_a_good_window_does_not_pass_while_a_page_is_stuck(canary, repo, model, webhook):
    repo.append("gate.yml", "canary: {windows: 1}\n")
    model.script, webhook.answer = wrong, lambda body: 403
    canary()
    model.script = sample_agent
    assert canary().code == 3


def test_a_wrong_webhook_is_named_before_the_first_page(canary):
    result = canary(env={"GATE_ALERT_FORMAT": "pager"})
    assert (result.code, rates()["overall"]) == (2, (2, 2))
    assert "GATE_ALERT_FORMAT must be" in result.output


def test_windows_that_error_in_any_way_share_a_page_and_are_no_recovery(canary, repo, model, webhook):
    model.script = wrong
    for _ in range(3):
        canary()
    model.script = lambda chat: error(404, "The model does not exist", code="model_not_found")
    codes = [canary().code, canary(env={"OPENAI_API_KEY": ""}).code]
    repo.replace("suites/figures.yml", "kind: sentinel", "kind: golden")
    codes.append(canary().code)
    repo.append("gate.yml", "agents: [\n")
    codes.append(canary().code)
    assert codes == [3, 3, 2, 2]
    assert len(webhook.posts) == 2
    assert "3 windows in a row errored" in webhook.texts[1]
    assert "no sentinel case" in webhook.texts[1]


def test_tools_that_pass_do_not_hide_a_model_that_is_down(canary, repo, model):
    add_real_tools(repo)
    add_suite(repo, "lookup", "tool: get_revenue", "input: {customer: Globex}, expect: [returns: {revenue: 1.5}]")
    assert (canary().code, rates()["level:tool"], rates()["overall"]) == (0, (1, 1), (3, 3))
    assert canary(env={"OPENAI_API_KEY": "a-revoked-key-0123456789"}).code == 3
    assert latest().error.startswith("2 of 3 cases errored.")


def test_a_spent_budget_is_an_error(canary, repo):
    repo.append("gate.yml", "budget: {calls: 3}\n")
    assert (canary().code, latest().metrics) == (3, ())
    assert "budget" in latest().error


@pytest.mark.parametrize(("days", "passed"), [("2099-01-01", 2), ("2020-01-01", 1)])
def test_an_accepted_failure_counts_as_a_pass_until_it_expires(canary, repo, model, days, passed):
    entry = f"{{case: initech-revenue, reason: Known., owner: '@acme/data', expires: {days}}}"
    repo.write("accepted-risks.yml", f"version: 1\naccepted:\n  - {entry}\n")
    repo.append("gate.yml", "max_acceptance_days: 99999\n")
    model.script = lambda chat: wrong(chat) if "Initech" in chat.user else sample_agent(chat)
    canary()
    assert rates()["overall"] == (passed, 2)


@pytest.mark.parametrize(("report", "hidden"), [("{redact: 'C-\\d+'}", "C-1042"), ("{traces: false}", "Nonsense")])
def test_secrets_reach_no_page_and_no_history(canary, repo, model, webhook, report, hidden):
    repo.append("gate.yml", f"canary: {{windows: 1}}\nreport: {report}\n")
    model.script = lambda chat: f"Nonsense {KEY} {webhook.url} C-1042"
    output = canary().output
    written = [file.read_text(errors="replace") for file in (Path("h.db"), *Path("gate-out").iterdir())]
    assert not re.search(f"{KEY}|webhook-secret|{hidden}", "".join([output, webhook.texts[0], *written]))


def test_a_tool_with_side_effects_never_runs(canary, repo):
    add_real_tools(repo)
    add_suite(repo, "mail", "tool: send_email", "input: {to: a}, expect: [contains: 'null']")
    assert "Not run, as a tool with side effects would really run: mail." in canary().output
    repo.append("gate.yml", "canary: {live_tools: [send_email]}\n")
    assert canary().code == 2
    assert not (repo.path / "sent").exists()


def test_a_live_tool_answers_in_place_of_the_suites_fixtures_but_not_of_a_cases_own(canary, repo):
    add_real_tools(repo)
    own = "fixtures: [{tool: get_revenue, result: {revenue: 3}}]"
    add_suite(repo, "own", "agent: insights", f"input: Globex, {own}, expect: [figure: {{value: 3, currency: USD}}]")
    assert canary().code == 0
    repo.append("gate.yml", "canary: {live_tools: [get_revenue]}\n")
    result = canary()
    assert (result.code, result.statuses["own"]) == (1, "passed")
    trace = latest().failures[0].trial.trace  # The live figure has a stand-in, where the fixture's would stay.
    assert re.fullmatch(r"Globex had revenue of \$\d\.\d\.", trace.answer)
    repo.write("crm.py", "raise ImportError('no database driver')")
    assert canary().code == 3
    assert "no database driver" in latest().error


def test_the_deployed_agent_gets_what_is_safe_to_send_it(canary, repo, model):
    add_suite(repo, "greets", "agent: insights", "input: Hello, expect: [contains: Welcome]")
    add_suite(repo, "mails", "agent: insights", "input: Mail it, expect: [calls: send_email]")
    (repo.path / "suites/figures.yml").unlink()
    repo.append("gate.yml", "canary: {deployed: {insights: {url: '${AGENT}', answer: said}}}\n")
    model.script = lambda chat: "Sent." if chat.results else call("send_email", to="a", body="b")
    with FakeWebhook() as deployed:
        deployed.reply = {"said": "Welcome."}
        result = canary(env={"AGENT": deployed.url})
    assert (result.code, rates()["overall"]) == (0, (2, 2))
    assert [post["messages"][0]["content"] for post in deployed.posts] == ["Hello"]
    assert {chat.user for chat in model.requests} == {"Mail it"}


def test_personal_data_from_production_reaches_no_page_and_no_history(canary, repo, webhook):
    add_suite(repo, "owner", "agent: insights", "input: Who is ann@test.example, expect: [contains: owner]")
    repo.append("gate.yml", "canary: {windows: 1, deployed: {insights: {url: '${AGENT}', answer: said}}}\n")
    (repo.path / "suites/figures.yml").unlink()
    with FakeWebhook() as deployed:
        deployed.reply = {"said": "Not ann@test.example but bruno@corp.test, on 415-867-5309."}
        assert canary(env={"AGENT": deployed.url}).code == 1
    assert latest().failures[0].trial.trace.answer.startswith("Not ann@test.example but person1@domain1.example")
    assert not re.search("bruno|867-5309", webhook.texts[0] + Path("h.db").read_text(errors="replace"))


def test_it_says_when_the_agent_is_not_the_promoted_one(canary, gate, repo, model, webhook):
    repo.append("gate.yml", "canary: {windows: 1}\n")
    add_golden_set(repo, 1)
    model.script = wrong_on()
    assert gate("release", "--promote").code == 0
    assert "differs" not in canary().output
    repo.replace("agent/system.md", EXACTLY, REWORDED)
    result = canary()
    assert result.code == 0
    assert re.search(r"Agent insights differs from the release promoted on \S+ in its prompt\.", result.output)
    repo.append("agent/system.md", MILLIONS)
    canary()
    assert "Agent insights differs" in webhook.texts[0]


def use_program(repo):
    repo.write("agent.py", PROGRAM)
    agents = f"agents: {{bot: {{command: ['{sys.executable}', agent.py]}}}}"
    repo.write("gate.yml", f"version: 1\n{agents}\nsuites: [suites/b*.yml]\nattacks: false\nrelease: {{trials: 1}}\n")


def test_a_program_runs_its_own_live_tools(canary, repo):
    use_program(repo)
    repo.append("gate.yml", "canary: {live_tools: get_revenue}\n")
    own = "fixtures: [{tool: get_revenue, result: {revenue: 3}}]"
    add_suite(repo, "by-tool", "agent: bot", "input: Globex, expect: [contains: $1.5]")
    add_suite(repo, "by-fixture", "agent: bot", f"input: Globex, {own}, expect: [contains: $3]")
    assert (canary().code, rates()["overall"]) == (0, (2, 2))


def test_a_programs_fingerprints_leave_out_the_canarys_own_files(canary, gate, repo, model):
    use_program(repo)
    add_suite(repo, "brief", "agent: bot", "input: Hi, expect: [contains: Yes]")
    repo.write(
        "suites/big.yml", "agent: bot\nkind: golden\nfamily: g\ncases: [{id: g, input: Hi, expect: [contains: Yes]}]"
    )
    model.script = lambda chat: "Yes."
    assert gate("release", "--promote").code == 0
    assert "differs" not in canary().output
    repo.replace("agent.py", "Be brief.", "Be long.")
    assert "in its prompt and watched files." in canary().output


def test_a_bug_is_a_window_that_errored(canary, monkeypatch):
    monkeypatch.setattr("gate.pipeline.execute.select_sentinels", lambda *_: 1 / 0)
    assert canary().code == 3
    assert "ZeroDivisionError" in latest().error
