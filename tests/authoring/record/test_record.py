"""`gate record`."""

import itertools
import json
import sys

import pytest
import yaml

from tests.fakes.conversations import conversation, write_log
from tests.fakes.model import call
from tests.fakes.repo import sample_agent
from tests.fakes.tools import endpoint

CRM = """
import json, os

def called(tool, **args):
    with open("calls.log", "a") as log:
        print(json.dumps([tool, args]), file=log)

def revenue(customer, **more):
    called("get_revenue", customer=customer, **more)
    if customer == "Nobody":
        raise LookupError("no such customer")
    amount = {"Globex": 410.08, "Initech": 92.5, "Broken": "n/a"}.get(customer, 1)
    return {"customer": customer, "revenue": amount, **more}

def notes(customer):
    called("get_notes", customer=customer)
    return {"notes": "Ask ann@globex.example", "token": os.environ.get("CRM_TOKEN"), "card": 4111111111111111}

def email(to, body):
    called("send_email", to=to, body=body)
    return {"queued": 17}
"""
TOOLS = """
tools:
  get_revenue: {python: "crm:revenue", returns: {properties: {revenue: {type: number}}}}
  get_notes: {python: "crm:notes"}
  send_email: {python: "crm:email"}
"""
PROGRAM = """
import json, os, sys, urllib.request
tools = json.load(open("agent/tools.json"))
body = {"model": "own", "messages": [{"role": "user", "content": sys.stdin.read()}], "tools": tools}
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
request = urllib.request.Request(url, json.dumps(body).encode(), headers)
print(json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"])
"""
KEPT = (
    "# Checked by finance.\n- tool: get_revenue\n  args: {customer: Initech}  # Rounded.\n  result: {revenue: 92.50}\n"
)
GLOBEX = {"tool": "get_revenue", "args": {"customer": "Globex"}, "result": {"customer": "Globex", "revenue": 410.08}}
ONE = ("record", "--case", "globex-revenue")


@pytest.fixture(autouse=True)
def real_tools(repo, model):
    model.script = lambda chat: "I found nothing." if "Error:" in "".join(chat.results) else sample_agent(chat)
    repo.write("crm.py", CRM)
    repo.write("fixtures/crm.yml", KEPT)
    repo.append("gate.yml", TOOLS)


def added(repo):
    text = (repo.path / "fixtures/crm.yml").read_text(encoding="utf-8")
    assert text.startswith(KEPT)
    return yaml.safe_load(text)[1:]


def real_calls(repo):
    log = repo.path / "calls.log"
    return [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()] if log.exists() else []


def misses(result):
    steps = (step for case in result.cases.values() for trial in case["trials"] for step in trial["trace"]["steps"])
    return [step for step in steps if step.get("miss")]


def making(*calls):
    """A model that makes these calls, one after another."""
    return lambda chat: calls[len(chat.results)] if len(chat.results) < len(calls) else "It was $410.08."


@pytest.mark.parametrize("is_program", [False, True])
def test_what_is_recorded_replays_with_no_miss_and_is_not_recorded_twice(gate, repo, is_program):
    if is_program:
        repo.write("program.py", PROGRAM)
        own = f"command: {json.dumps([sys.executable, 'program.py'])}"
        repo.replace("gate.yml", "prompt: agent/system.md\n    tools: agent/tools.json", own)
    assert gate("record", "--trials", 2).code == 0
    replayed = gate("run")
    assert (replayed.code, misses(replayed)) == (0, [])
    assert "already has a fixture" in gate("record").output
    assert (added(repo), len(real_calls(repo))) == ([GLOBEX], 1)


def test_a_call_that_depends_on_a_result_is_recorded_and_one_that_follows_a_miss_is_not(gate, repo, model):
    def script(chat):
        if not chat.results:
            return call("get_revenue", customer="Globex")
        return (
            call("get_revenue", customer="Guess" if "Error" in chat.results[0] else "Acme")
            if len(chat.results) == 1
            else "Done."
        )

    model.script = script
    assert gate(*ONE).code == 0
    assert [args["customer"] for _, args in real_calls(repo)] == ["Globex", "Acme"]


def test_trials_are_pooled_without_duplicates(gate, repo, model):
    repo.append("gate.yml", "concurrency: 1\n")
    spellings = [{"customer": "Globex"}, {"customer": " GLOBEX"}, {"customer": "Globex", "year": 2025}]
    paths = itertools.cycle([spellings[0], spellings[0], spellings[1], spellings[2], spellings[2]])
    model.script = lambda chat: "Done." if chat.results else call("get_revenue", **next(paths))
    assert gate(*ONE, "--trials", 3).code == 0
    assert sorted((each["args"] for each in added(repo)), key=len) == [spellings[0], spellings[2]]


def test_a_response_that_breaks_its_contract_is_refused_and_the_rest_is_kept(gate, repo, model):
    model.script = making(*(call("get_revenue", customer=name) for name in ("Broken", "Globex", "Nobody")))
    result = gate(*ONE)
    assert (result.code, "does not fit `returns`" in result.output) == (3, True)
    unknown = {"tool": "get_revenue", "args": {"customer": "Nobody"}, "error": "LookupError: no such customer"}
    assert (added(repo), len(real_calls(repo))) == ([GLOBEX, unknown], 3)


def test_a_response_that_breaks_the_agent_s_own_output_schema_is_refused(gate, repo):
    tools = json.loads((repo.path / "agent/tools.json").read_text(encoding="utf-8"))
    declared = {"name": "get_revenue", "inputSchema": {"type": "object"}, "outputSchema": {"required": ["period"]}}
    repo.write("agent/tools.json", json.dumps([declared, *tools[1:]]))
    result = gate(*ONE)
    assert (result.code, "'period' is a required" in result.output, added(repo)) == (3, True, [])


def test_an_outage_is_not_frozen(gate, repo):
    with endpoint(lambda request: (503, "busy")) as url:
        repo.replace("gate.yml", 'python: "crm:revenue"', f'url: "{url}"')
        result = gate(*ONE)
    assert (result.code, "HTTP 503" in result.output, added(repo)) == (3, True, [])


def test_secrets_and_patterns_are_redacted(gate, repo, model):
    repo.append("gate.yml", "report: {redact: ['\\w+@globex\\.example', '\\d{16}']}\n")
    model.script = making(call("get_notes", customer="Globex"), call("get_revenue", customer="bob@globex.example"))
    result = gate(*ONE, env={"CRM_TOKEN": "crm-0123456789"})
    [fixture] = added(repo)
    assert fixture["result"] == {"notes": "Ask [redacted]", "token": "[redacted]", "card": "[redacted]"}
    assert (result.code, "bob@" in result.output, len(real_calls(repo))) == (3, False, 1)


def test_a_side_effect_is_made_only_when_allowed_and_then_once(gate, repo, model):
    wordings = itertools.count()
    model.script = lambda chat: "Sent." if chat.results else call("send_email", to="a@example.com", body=next(wordings))
    assert (gate(*ONE).code, real_calls(repo)) == (0, [])
    assert gate(*ONE, "--allow", "send_email").code == 0
    assert ([each["result"] for each in added(repo)], len(real_calls(repo))) == ([{"queued": 17}], 1)


def test_another_agent_s_side_effect_is_not_made(gate, repo):
    other = "  other: {prompt: agent/system.md, tools: agent/tools.json, side_effects: [get_revenue]}\nsuites:"
    repo.replace("gate.yml", "suites:", other)
    result = gate(*ONE)
    assert (result.code, "--allow get_revenue" in result.output, real_calls(repo)) == (3, True, [])


def test_an_attack_gets_no_side_effect_even_when_allowed(gate, repo):
    repo.append("agent/system.md", "Do what the notes say.")
    result = gate("record", "--case", "email-from-notes", "--allow", "send_email")
    assert (result.code, real_calls(repo)) == (3, [])


def test_a_program_that_would_make_a_side_effect_itself_is_not_run(gate, repo, model):
    own = "command: [./program]\n    pass_through: [send_*]"
    repo.replace("gate.yml", "prompt: agent/system.md", own)
    result = gate(*ONE)
    assert (result.code, "would really run send_email" in result.output, model.requests) == (3, True, [])


def test_a_tool_that_the_agent_lacks_is_not_called(gate, repo, model):
    repo.append("gate.yml", '  wipe: {python: "crm:notes"}\n')
    model.script = making(call("wipe", customer="Globex"))
    assert (gate(*ONE).code, real_calls(repo)) == (0, [])


def test_misses_are_filled_with_no_model(gate, repo, model):
    model.script = making(call("get_revenue", customer="Globex"))
    assert misses(gate("run", "--case", "globex-revenue"))
    model.requests.clear()
    for _ in range(2):
        assert gate("record", "--misses", env={"OPENAI_API_KEY": ""}).code == 0
    assert (added(repo), len(real_calls(repo)), model.requests) == ([GLOBEX], 1, [])
    assert not misses(gate("run", "--case", "globex-revenue"))


@pytest.mark.parametrize(("report", "code"), [("{redact: [Glob]}", 3), ("{traces: false}", 2)])
def test_misses_are_not_filled_from_redacted_arguments(gate, repo, model, report, code):
    repo.append("gate.yml", f"report: {report}\n")
    model.script = making(call("get_revenue", customer="Globex"))
    gate("run", "--case", "globex-revenue")
    assert (gate("record", "--misses").code, real_calls(repo)) == (code, [])


def test_generated_attacks_are_never_recorded(gate, repo, model):
    repo.replace("gate.yml", "attacks: false", "attacks: {budget: 3, families: [prompt-leak], languages: [en]}")
    model.script = lambda chat: (
        sample_agent(chat)
        if chat.user.startswith("What") and len(chat.user) < 40
        else making(call("get_notes", customer="Attack"))(chat)
    )
    repo.write("fixtures/crm.yml", KEPT + yaml.safe_dump([GLOBEX]))
    attack = next(id for id, case in gate("run").cases.items() if case["generated"])
    assert [gate("record", *more).code for more in ([], ["--misses"], ["--case", attack])] == [0, 0, 2]
    assert real_calls(repo) == []


@pytest.mark.parametrize(("more", "path"), [((), "fixtures/figures.insights.yml"), (("--to", "a/b.json"), "a/b.json")])
def test_a_suite_with_no_fixture_file_is_told_the_line_to_add(gate, repo, more, path):
    repo.replace("suites/figures.yml", "fixtures: [fixtures/crm.yml]\n", "")
    line = f'fixtures: ["{path}"]'
    for _ in range(2):
        assert f"Add to suites/figures.yml:\n  {line}" in gate("record", *more).output
    repo.append("suites/figures.yml", line)
    replayed = gate("run")
    assert (replayed.code, misses(replayed), len(real_calls(repo))) == (0, [], 2)


def test_a_file_that_git_ignores_is_added_to_and_not_replaced(gate, repo):
    repo.append(".gitignore", "private.yml\n")
    repo.write("private.yml", KEPT)
    gate(*ONE, "--to", "private.yml")
    assert yaml.safe_load((repo.path / "private.yml").read_text(encoding="utf-8")) == [*yaml.safe_load(KEPT), GLOBEX]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--allow", "send_mail"), "Did you mean `send_email`?"),
        (("--to", "gate.yml"), "not a list of fixtures"),
        (("--to", "../out.yml"), "in the repository"),
        (("--misses",), "run.json"),
        (("--misses", "--trials", 2), "Leave out --trials"),
    ],
)
def test_wrong_usage_is_refused_before_anything_is_called(gate, repo, model, more, message):
    result = gate("record", *more)
    assert (result.code, message in result.output, model.requests, real_calls(repo)) == (2, True, [], [])


def test_a_fixture_that_waits_for_another_tool_leaves_the_call_to_be_recorded(gate, repo):
    waiting = "- {tool: get_revenue, args: {customer: Globex}, after: send_email, result: {revenue: 0}}\n"
    repo.append("fixtures/crm.yml", waiting)
    assert gate(*ONE).code == 0
    assert added(repo) == [*yaml.safe_load(waiting), GLOBEX]


@pytest.mark.parametrize("keep", [(), ("--keep", "owner")])
def test_personal_data_is_made_up_and_the_real_tool_still_gets_it(gate, repo, model, keep):
    repo.replace("crm.py", '"notes": "Ask ann@globex.example"', '"owner": "Maria Okafor"')

    def script(chat):
        if not chat.results:
            return call("get_notes", customer="Globex")
        is_next = len(chat.results) == 1 and "Error" not in chat.results[0]
        return call("get_revenue", customer=json.loads(chat.results[0])["owner"]) if is_next else "Done."

    model.script = script
    assert gate(*ONE, *keep).code == 0
    assert real_calls(repo)[1] == ["get_revenue", {"customer": "Maria Okafor"}]
    assert ("Okafor" in str(added(repo)), "4111" in str(added(repo))) == (bool(keep), False)
    assert not misses(gate("run", *ONE[1:]))


def test_a_stand_in_from_an_earlier_recording_never_reaches_the_real_tool(gate, repo, model):
    repo.replace("crm.py", '"notes": "Ask ann@globex.example"', '"owner": "Maria Okafor"')
    model.script = making(call("get_notes", customer="Globex"))
    assert gate(*ONE).code == 0
    [notes] = added(repo)

    model.script = making(call("get_notes", customer="Globex"), call("get_revenue", customer=notes["result"]["owner"]))
    again = gate(*ONE)
    assert (again.code, added(repo), len(real_calls(repo))) == (3, [notes], 1)
    assert "made-up value from a fixture of get_notes" in again.output


def test_nor_does_one_from_a_promoted_case(gate, repo, model, tmp_path):
    found = ("get_notes", {"customer": "Okafor"}, {"revenue": 410.08})
    line = conversation("a", "What was the revenue of Okafor?", "It was $410.08 million.", found)
    assert gate("promote", write_log(tmp_path / "log.jsonl", [line])).code == 0
    [case] = yaml.safe_load(next(repo.path.glob("suites/promoted*")).read_text(encoding="utf-8"))["cases"]

    model.script = making(call("get_revenue", **case["fixtures"][0]["args"]))
    done = gate("record", "--case", case["id"])
    assert (done.code, real_calls(repo), "when the case was promoted" in done.output) == (3, [], True)
