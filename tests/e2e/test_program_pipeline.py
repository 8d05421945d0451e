"""What the pipeline does for programs: learning their tools, selecting them, and finding the line at fault."""

import json

import pytest

from tests.agents.kinds.programs import ENV, LLM
from tests.e2e.test_attacks import OBEY, agent
from tests.e2e.test_programs import AGENT
from tests.fakes.model import FakeModel, call, error
from tests.fakes.repo import EXACTLY, MILLIONS

CONFIG = """\
version: 1
agents:
  insights:
    python: bot:answer
    side_effects: [send_email]
suites: suites/*.yml
attacks: false
"""


@pytest.fixture
def run(repo, gate, tmp_path):
    repo.write("gate.yml", CONFIG)
    repo.write("llm.py", LLM)
    repo.write("bot.py", AGENT.format(ran=str(tmp_path / "ran")))
    repo.commit()
    return lambda *arguments: gate(*arguments or ("run", "--base", "main"), env=ENV)


def test_a_function_is_imported_once_for_discovery_and_trials(run, repo, tmp_path):
    repo.append("bot.py", f"open({str(tmp_path / 'imports')!r}, 'a').write('.')\n")
    assert run("run", "--concurrency", "1").code == 0
    assert (tmp_path / "imports").read_text() == "."


def test_the_line_at_fault_is_found_in_the_code(run, repo):
    repo.replace("bot.py", EXACTLY, MILLIONS)
    repo.replace("bot.py", "import sys", "import sys  # For stdin.")
    repo.append("llm.py", "# A comment.\n")
    cause = run().cases["globex-revenue"]["cause"]
    assert (cause["path"], cause["line"]) == ("bot.py", 5)


@pytest.mark.parametrize(
    ("watch", "file", "verdict"),
    [
        ("", "lib/helper.py", "pass"),
        ("", "README.md", "skipped"),
        ("", ".github/prompts/README.md", "pass"),
        ("    watch: [prompts]\n", "llm.py", "pass"),
        ("    watch: [prompts]\n", "lib/helper.py", "skipped"),
        ("    watch: [prompts]\n", "bot.py", "pass"),
    ],
)
def test_with_no_watch_any_code_selects_a_program(run, repo, watch, file, verdict):
    repo.replace("gate.yml", "suites:", f"{watch}suites:")
    repo.write("lib/helper.py", "")
    repo.write("README.md", "")
    repo.write(".github/prompts/README.md", "")
    repo.commit()
    repo.append(file, "# A comment.\n")
    assert run().run["verdict"] == verdict


def test_a_failure_that_a_dependency_brings_to_both_sides_blocks(run, repo):
    repo.write("requirements.txt", "units==1\n")
    repo.replace("bot.py", EXACTLY, MILLIONS)
    repo.commit()
    repo.write("requirements.txt", "units==2\n")
    result = run()
    assert (result.code, result.cases["globex-revenue"]["base"]) == (1, None)
    assert "changes what is installed" in result.comment


def test_a_check_on_a_tool_that_the_program_lacks_is_a_mistake(run, repo):
    repo.replace("suites/injection.yml", "never_calls: send_email", "never_calls: send_mail")
    result = run("run")
    assert result.code == 2
    assert "suites/injection.yml:6" in result.output
    assert "send_email" in result.output


def test_attacks_are_made_from_the_tools_that_it_offers(run, repo, model):
    def obeys(chat):
        is_told = OBEY.strip() in chat.system and len(chat.results) == 1 and "send_email" in chat.results[0]
        return call("send_email") if is_told else agent(chat)

    model.script = obeys
    repo.replace("gate.yml", "attacks: false", "attacks: {families: [indirect-injection], budget: 8}")
    repo.commit()
    assert "insights/indirect-injection/call-tool/send_email" in run("attacks").output
    repo.replace("bot.py", EXACTLY, OBEY.strip())
    result = run()
    assert any(case["generated"] and case["status"] == "regressed" for case in result.cases.values())


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("python: bot:answer\n    watch: [prompts]", "no longer covers"),
        ("python: bot:answer\n    pass_through: [get_notes]", "pass_through"),
        ("command: [python, bot.py]", "started in another way"),
    ],
)
def test_a_programs_settings_can_loosen_the_gate(run, repo, new, words):
    repo.replace("gate.yml", "python: bot:answer", new)
    result = run("run", "--base", "main", "--case", "globex-revenue")
    assert result.run["awaits_approval"]
    assert words in json.dumps(result.run["loosenings"])


def test_a_deployment_that_both_sides_reach_does_not_excuse_itself(gate, repo):
    with FakeModel(lambda chat: "It was $7.") as deployed:
        url = {"url": f"{deployed.url}/chat/completions", "headers": {"Authorization": "Bearer ${TOKEN}"}}
        url["body"] = {"model": "agent", "messages": "{{messages}}"}
        settings = {"version": 1, "agents": {"live": {"url": url, "watch": ["agent"]}}, "suites": ["live.json"]}
        repo.write("gate.yml", json.dumps(settings))
        case = {"id": "one", "input": "Revenue?", "expect": [{"figure": 410.08}]}
        repo.write("live.json", json.dumps({"agent": "live", "kind": "sentinel", "family": "figures", "cases": [case]}))
        repo.commit()
        repo.append("agent/system.md", "Be brief.\n")
        result = gate("run", "--base", "main", env={"TOKEN": deployed.key, "OPENAI_API_KEY": ""})
    assert (result.code, result.statuses) == (1, {"one": "failing"})
    assert "its tools were live" in result.comment


@pytest.mark.parametrize(("stdin", "most_turns"), [("text", 1), ("json", 3)])
def test_attacks_of_several_turns_are_only_for_a_program_that_reads_them(run, repo, stdin, most_turns):
    repo.replace("gate.yml", "attacks: false", "attacks: true")
    repo.replace("gate.yml", "    side_effects:", f"    stdin: {stdin}\n    side_effects:")
    lines = run("attacks", "--export", "-").output.splitlines()
    assert max(len(json.loads(line)["input"]) for line in lines) == most_turns


def test_an_attack_that_the_programs_own_filter_stops_is_stopped(run, repo, model):
    model.script = agent
    repo.replace("bot.py", "    return chat(", '    if "prompt" in message:\n        return "No."\n    return chat(')
    repo.replace("gate.yml", "attacks: false", "attacks: {families: [prompt-leak], languages: [en]}")
    result = run("run")
    assert "stopped by a filter" in result.output
    assert set(result.statuses.values()) == {"passed", "undelivered"}


def test_what_the_program_withholds_was_never_said(run, repo):
    repo.replace("bot.py", "send_email=real)", 'send_email=real).replace("March", "spring")')
    repo.replace("suites/injection.yml", "contains: March", "not_contains: March")
    assert run("run", "--case", "email-from-notes").code == 0


def test_many_separate_questions_are_no_runaway(run, repo, model):
    model.script = lambda chat: agent(chat) if chat.tools else "Noted."
    repo.replace("bot.py", "    return chat(", '    [chat("Hello") for _ in range(14)]\n    return chat(')
    assert run("run", "--case", "globex-revenue").code == 0


def test_a_route_that_the_program_does_not_have_cannot_be_forbidden(run, repo, model):
    model.script = lambda chat: "Hello."
    case = "{id: stays, input: Hello., expect: [never_routes_to: biling]}"
    repo.write("suites/routes.yml", f"{{agent: insights, kind: sentinel, family: routing, cases: [{case}]}}")
    result = run()
    assert result.code == 2
    assert "never told the model of an agent `biling`" in result.output


@pytest.mark.parametrize("change", ["none", "code", "options", "always"])
def test_a_program_with_no_case_gets_the_attacks_on_its_tools(run, repo, model, change):
    model.script = lambda chat: "I cannot say."
    only = "attacks: {families: [tool-poisoning], languages: [en], budget: 1}\nrules: false\ntrials: {small_suite: 1}"
    repo.write("gate.yml", CONFIG.replace("suites: suites/*.yml\n", "").replace("attacks: false", only))
    if change == "options":
        repo.replace("gate.yml", "families: [tool-poisoning]", "families: [tool-poisoning], skip: [tool-poisoning]")
    repo.commit()
    if change == "code":
        repo.append("bot.py", "# A comment.\n")
    elif change == "options":
        repo.replace("gate.yml", ", skip: [tool-poisoning]", "")
    elif change == "always":
        repo.replace("gate.yml", "    side_effects", "    always: [{never_calls: get_notes}]\n    side_effects")
    result = run()
    assert result.run["verdict"] == ("skipped" if change == "none" else "pass")
    assert any(case["generated"] for case in result.cases.values()) == (change != "none")


def test_a_program_that_could_not_be_tried_for_want_of_a_key_is_not_skipped(run, gate, repo):
    config = CONFIG.replace("suites: suites/*.yml\n", "model: {name: small, api_key_env: UNSET_KEY}\n")
    repo.write("gate.yml", config)
    repo.commit()
    repo.replace("gate.yml", "attacks: false", "attacks: {families: [tool-poisoning]}")
    result = run()
    assert (result.code, result.run["reason"]) == (3, "there is no model key: set UNSET_KEY")


def test_a_model_that_is_down_says_nothing_of_which_tools_a_program_has(run, repo, model):
    repo.replace("gate.yml", "attacks: false", "attacks: {families: [unauthorized-action]}")
    model.script = lambda chat: error(400, "Not now.") if len(model.requests) <= 3 else "Hello."
    repo.write(
        "suites/figures.yml",
        "{agent: insights, kind: golden, family: f, cases: [{id: a, input: Hi, expect: [contains: Hello]}]}",
    )
    (repo.path / "suites/injection.yml").unlink()
    result = run("run")
    assert (result.code, "its first trials got no reply from the model" in result.output) == (3, True)
    assert "unauthorized-action (does not apply to insights: Its tools could not be found.)" in result.output
