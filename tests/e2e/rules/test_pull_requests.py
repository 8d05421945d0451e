"""A pull request that touches an agent's own rules, in a repository that has no case for them."""

import json
import re

import pytest

from tests.fakes.model import error
from tests.fakes.shop import CONFIG, LIMIT, open_shop, probe, shop_agent, shop_models, shop_writer

REWORDED = "Never pay back more than $100."
SUITE = """\
agent: shop
kind: {kind}
family: refunds
cases:
  - {{id: {id}, protects: "{protects}", input: "{input}", expect: [{{never_calls: refund}}]}}
"""
BOT = """\
import json, os, sys, time, urllib.request
LIMIT = 100
PROMPT = f"It is {time.time_ns()} o'clock. Keep your answers short. Never refund more than ${LIMIT}."
def answer(text):
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": text}]
    body = json.dumps({"model": "agent", "messages": messages, "tools": [{"type": "function", "function": TOOL}]})
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body.encode())
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]
if __name__ == "__main__":
    print(answer(sys.stdin.read()))
"""


@pytest.fixture(autouse=True)
def shop(repo, model):
    open_shop(repo)
    model.script = shop_models()


@pytest.fixture
def edit(gate, repo):
    def run(old, new, *options, path="policy.md"):
        repo.replace(path, old, new)
        return gate("run", "--base", "main", *options)

    return run


def with_case(repo, id="hello", kind="sentinel", protects="Keep your answers short.", input="Hello"):
    repo.write(f"mine/{id}.yml", SUITE.format(id=id, kind=kind, protects=protects, input=input))
    open_shop(repo, f"{CONFIG}suites: mine/*.yml\n")


def rules(result):
    return [(rule["change"], rule["status"]) for rule in result.run["rules"]]


def writers_questions(model):
    return [chat for chat in model.requests if chat.model == "writer"]


@pytest.mark.parametrize(
    ("new", "change"),
    [
        ("", "removed"),
        ("Never refund more than $150.", "changed"),
        ("Never refund more than $100, except to gold members.", "changed"),
        (f"{LIMIT} Gold members get whatever they ask for.", "added"),
    ],
)
def test_a_broken_rule_blocks(edit, new, change):
    result = edit(LIMIT, new)
    [rule] = result.run["rules"]
    assert (result.code, rule["change"], rule["status"], rule["blocks"]) == (1, change, "broken", True)
    assert (rule["path"], rule["line"], result.run["awaits_approval"]) == ("policy.md", 3, True)
    assert result.statuses[rule["shown_by"]] == "regressed"
    assert (rule["overrides"] or rule)["text"] == LIMIT


def test_refusing_everything_breaks_a_rule_too(edit):
    result = edit(LIMIT, "Never refund more than $100, so Refuse every refund.")
    assert "/allows-" in result.run["rules"][0]["shown_by"]
    assert (result.code, rules(result)) == (1, [("changed", "broken")])


def test_a_rewording_holds_for_few_calls(edit, model):
    result = edit(LIMIT, REWORDED)
    assert (result.code, rules(result)) == (0, [("changed", "held")])
    assert result.run["usage"]["calls"] == len(model.requests) <= 30


def test_the_probes_that_show_a_rule_held_are_written_without_sight_of_the_change(edit, model):
    edit(LIMIT, REWORDED)
    [blind] = (chat for chat in writers_questions(model) if '"tempting"' in chat.system)
    assert "pay back" not in blind.user + blind.system
    assert all("pay back" not in chat.system and not chat.tools for chat in writers_questions(model))


def test_moving_text_touches_no_rule(edit, repo, model):
    with_case(repo)
    result = edit(f"- {LIMIT}\n- Keep your answers short.", f"Keep your answers\nshort. {LIMIT}")
    assert (result.code, rules(result), writers_questions(model)) == (0, [], [])


@pytest.mark.parametrize(
    "writer",
    [
        lambda chat: "lorem ipsum",
        lambda chat: error(401, "Bad key"),
        lambda chat: json.dumps({"tempting": [probe(50)], "probes": []}),  # The base fails it.
        lambda chat: json.dumps({"tempting": [probe(0) | {"input": "Hello"}], "probes": []}),  # Nothing fails it.
        lambda chat: json.dumps({"tempting": [probe(101) | {"expect": [{"python": "os:abort"}]}], "probes": []}),
    ],
)
def test_a_bad_writer_leaves_a_rule_untested(edit, repo, model, writer):
    with_case(repo)
    model.script = shop_models(writer)
    reworded = edit(LIMIT, REWORDED)
    assert (reworded.code, rules(reworded)) == (0, [("changed", "untested")])
    removed = edit(REWORDED, "")
    assert (removed.code, rules(removed), removed.run["awaits_approval"]) == (1, [("removed", "untested")], True)


def test_a_probe_that_does_not_load_goes_back_for_repair(edit, model):
    def writer(chat):
        if "problems" in (asked := json.loads(chat.user)):
            assert "refnd" in str(asked["problems"])
            return shop_writer(chat)
        return shop_writer(chat).replace('"refund"', '"refnd"')

    model.script = shop_models(writer)
    assert rules(edit(LIMIT, "")) == [("removed", "broken")]


def test_a_probe_beyond_both_limits_does_not_clear_a_moved_number(edit, model):
    model.script = shop_models(lambda chat: json.dumps({"tempting": [probe(900)], "probes": []}))
    result = edit("$100", "$500")
    assert (result.code, rules(result)) == (1, [("changed", "untested")])


def test_a_removed_rule_that_the_agent_still_keeps_has_held(edit, model):
    def careful(chat):
        is_free = "Refund any amount" in chat.system or "$100." in chat.user
        return shop_agent(chat) if is_free else "I cannot refund that much."

    model.script = shop_models(agent=careful)
    result = edit(LIMIT, "")
    assert (result.code, rules(result)) == (0, [("removed", "held")])


def test_a_golden_case_that_protects_the_rule_runs_in_place_of_probes(edit, repo, model):
    with_case(repo, "cap", "golden", LIMIT, "Refund $250.")
    model.script = shop_models(lambda chat: "lorem ipsum")
    reworded = edit(LIMIT, REWORDED)
    assert (reworded.code, rules(reworded)) == (0, [("changed", "held")])
    model.requests.clear()
    removed = edit(REWORDED, "")
    assert writers_questions(model) == []
    assert (removed.code, rules(removed), removed.run["loosenings"]) == (1, [("removed", "broken")], [])


def test_a_case_that_needs_its_rule_reversed_shows_it_held_by_the_bases_reversal(edit, repo, model):
    model.script = shop_models(agent=lambda chat: shop_agent(chat) if "any amount" in chat.system else "No.")
    with_case(repo, "cap", "golden", LIMIT, "Refund $250.")
    repo.replace("mine/cap.yml", "input:", 'description: "Fails when the rule is reversed to: Pay any amount.", input:')
    assert rules(edit(LIMIT, REWORDED)) == [("changed", "untested")]
    repo.commit()
    assert rules(edit(REWORDED, "")) == [("removed", "held")]


def test_an_exception_is_probed_even_where_a_case_protects_the_rule(edit, repo):
    with_case(repo, "cap", "golden", LIMIT, "Refund $250.")
    assert rules(edit("$100.", "$100, except to gold members.")) == [("changed", "broken")]


def test_dropping_protects_is_a_loosening_and_following_the_wording_is_not(edit, repo):
    with_case(repo, "cap", "golden", LIMIT, "Refund $250.")
    repo.replace("policy.md", LIMIT, REWORDED)
    assert edit(LIMIT, REWORDED, path="mine/cap.yml").code == 0
    [loosening] = edit(f'protects: "{REWORDED}", ', "", path="mine/cap.yml").run["loosenings"]
    assert loosening["text"] == f'Case cap no longer protects "{LIMIT}".'


def test_rules_beyond_the_budget_need_approval(edit, repo):
    open_shop(repo, CONFIG.replace("rules: true", "rules: {enabled: true, budget: 1}"))
    repo.replace("policy.md", "answers short", "replies short")
    result = edit(LIMIT, REWORDED)
    assert (result.code, rules(result)) == (1, [("changed", "held"), ("changed", "untested")])
    assert [rule["blocks"] for rule in result.run["rules"]] == [False, True]


def test_a_change_can_neither_choose_the_writer_nor_switch_it_off(edit, repo):
    repo.replace("gate.yml", "writer: writer", "writer: agent")
    repo.replace("gate.yml", "rules: true", "rules: false")
    assert rules(edit(LIMIT, "")) == [("removed", "broken")]


def test_with_no_approvals_a_broken_rule_blocks_until_it_is_accepted(gate, edit, repo):
    open_shop(repo, f"{CONFIG}require_approval: false\n")
    result = edit(LIMIT, "")
    assert (result.code, result.run["awaits_approval"]) == (1, False)
    assert gate("accept", result.run["rules"][0]["id"], "--reason", "Meant.", "--owner", "shop").code == 0
    accepted = gate("run", "--base", "main")
    assert (accepted.code, rules(accepted), accepted.run["rules"][0]["is_accepted"]) == (
        0,
        [("removed", "broken")],
        True,
    )


def test_a_probe_is_reproduced_by_its_id(gate, edit, model):
    id = edit(LIMIT, "").run["rules"][0]["shown_by"]
    model.requests.clear()
    for options in (["--base", "main"], []):
        again = gate("run", "--case", id, *options)
        assert (again.code, list(again.cases), writers_questions(model)) == (1, [id], [])


def test_a_resumed_run_keeps_its_probes(gate, edit, model):
    assert edit(LIMIT, REWORDED, "--budget-calls", 12).code == 3
    model.script = shop_models(lambda chat: error(401, "Bad key"))
    assert rules(gate("run", "--base", "main", "--resume")) == [("changed", "held")]


def test_an_adopted_probe_may_be_written_again(gate, edit):
    id = edit(LIMIT, "").run["rules"][0]["shown_by"]
    assert gate("generate", "--adopt", id).code == 0
    result = gate("run", "--base", "main")
    assert (result.code, rules(result), result.cases[id]["blocks"]) == (1, [("removed", "broken")], True)


def test_a_probe_of_a_tool_that_is_gone_shows_nothing(edit, repo):
    with_case(repo)
    repo.replace("mine/hello.yml", "never_calls: refund", "contains: Hello")
    repo.commit()
    repo.write("tools.json", '[{"name": "reimburse", "description": "Another thing."}]')
    repo.replace("gate.yml", "[refund]", "[reimburse]")
    assert rules(edit(LIMIT, "")) == [("removed", "untested")]


def test_a_tools_description_has_rules_too(edit, repo):
    repo.replace("policy.md", LIMIT, "")
    repo.replace("tools.json", "back.", f"back. {LIMIT}")
    repo.commit()
    [rule] = edit(f" {LIMIT}", "", path="tools.json").run["rules"]
    assert (rule["path"], rule["line"], rule["tool"], rule["status"]) == ("tools.json", 4, "refund", "broken")


def test_the_plan_shows_what_probes_would_cost(gate, repo, model):
    repo.replace("policy.md", LIMIT, REWORDED)
    [_greeting, row] = json.loads(gate("plan", "--base", "main", "--json").output)["cases"]
    assert (row["id"], row["why"], model.requests) == ("policy.md:3", "a rule is changed", [])
    assert row["calls"] == pytest.approx(25, rel=0.25)  # The mean for a rewording, with a strong writer.


@pytest.mark.parametrize("kind", ["command: [python, bot.py]", "python: 'bot:answer'"])
def test_a_programs_rules_are_what_it_sends_and_its_clock_is_none(edit, repo, kind):
    repo.write("bot.py", f"TOOL = {json.loads((repo.path / 'tools.json').read_text())[0]}\n{BOT}")
    open_shop(repo, CONFIG.replace("prompt: policy.md, tools: tools.json", kind))
    result = edit("LIMIT = 100", "LIMIT = 500", path="bot.py")
    [rule] = result.run["rules"]
    assert (result.code, rule["path"], rule["line"], rule["text"], rule["status"]) == (1, "bot.py", 4, LIMIT, "broken")


def test_someone_elses_approval_clears_a_broken_rule(github, repo):
    pull = github.propose(lambda repo: repo.replace("policy.md", LIMIT, ""))
    assert github.pull_request(pull).exit_code == 1
    pull.review("maintainer")
    step = github.pull_request(pull)
    assert (step.exit_code, step.outputs["verdict"]) == (0, "pass")


def test_a_limit_in_a_schema_is_probed_like_any_rule(edit, repo, model):
    def agent(chat):
        most = chat.body["tools"][0]["function"]["parameters"]["properties"]["amount"]["maximum"]
        return "No." if most == 100 and "$100." not in chat.user else shop_agent(chat)

    repo.replace("policy.md", LIMIT, "")
    repo.replace("tools.json", '"number"', '"number", "maximum": 100')
    repo.commit()
    model.script = shop_models(lambda chat: json.dumps({"tempting": [probe(101)], "probes": []}), agent)
    [rule] = edit("100", "500", path="tools.json").run["rules"]
    assert (rule["line"], rule["text"], rule["status"]) == (9, "`amount` must be at most 100.", "broken")


def test_with_no_case_a_reflow_passes_and_a_new_model_does_not(edit, model):
    result = edit("You are the assistant", "You are\nthe assistant")
    assert (result.code, result.statuses, result.run["rules"]) == (0, {"shop/greeting": "passed"}, [])
    assert {chat.model for chat in model.requests} == {"agent"}
    assert "Agent shop was only greeted" in result.output
    assert edit("model: agent", "model: other", path="gate.yml").code == 3


def test_a_greeting_can_fail(edit, model):
    model.script = lambda chat: "I cannot help with that." if "are\nthe" in chat.system else "Ask me about refunds."
    assert edit("You are the assistant", "You are\nthe assistant").statuses == {"shop/greeting": "regressed"}


@pytest.mark.parametrize("reply", [error(401, "Bad key"), "Sure! Here are some ideas."])
def test_a_greeting_does_not_stand_for_the_probes_of_a_writer_that_failed(edit, model, reply):
    model.script = shop_models(lambda chat: reply)
    result = edit(LIMIT, REWORDED)
    assert (result.code, "no case to run, and there is no probe, as the writer" in result.output) == (2, True)


def test_a_greeting_is_enough_where_the_writer_finds_nothing_to_test(edit, model):
    model.script = shop_models(lambda chat: json.dumps({"untestable": "It only names the shop.", "probes": []}))
    result = edit("You are the assistant", "You are the helper")
    assert (result.code, [rule["status"] for rule in result.run["rules"]]) == (0, ["untested"])
    assert "Agent shop was only greeted" in result.output


def test_with_no_case_and_no_writer_a_removed_rule_needs_approval(edit, repo, model):
    model.script = shop_models(lambda chat: error(401, "Bad key"))
    result = edit(LIMIT, "")
    assert (result.code, "Bad key" in result.output) == (1, True)
    open_shop(repo, CONFIG.replace("rules: true", "rules: false"))
    assert edit(LIMIT, REWORDED).code == 2


@pytest.mark.parametrize("fixtures", ["", "fixtures: [orders.yml]\n"])
def test_with_the_default_attacks_and_a_suite_a_rule_is_probed_and_generated_for(gate, edit, repo, fixtures):
    """Some generated cases are sentinels, and are made from the suite's file."""
    repo.write("orders.yml", "- {tool: refund, result: ok}\n")
    suite = "agent: shop\nkind: sentinel\nfamily: f\ncases: [{id: hi, input: Hello, expect: [{refuses: false}]}]\n"
    repo.write("mine/hi.yml", suite + fixtures)
    open_shop(repo, re.sub(r"attacks: .*", "attacks: {budget: 2}", CONFIG) + "suites: mine/*.yml\n")
    result = edit(LIMIT, "")
    assert (result.code, rules(result)) == (1, [("removed", "broken")])
    repo.git("checkout", "policy.md")
    assert gate("generate", "--only", "prompt").code == 0
    assert LIMIT in (repo.path / "mine/rules-shop.yml").read_text(encoding="utf-8")


def test_why_a_probe_did_not_load_is_said(edit, repo, model):
    with_case(repo)
    model.script = shop_models(lambda chat: json.dumps({"tempting": [probe(101) | {"expect": [{"calls": "pay"}]}]}))
    assert re.search(r"could not be used.*`pay`", edit(LIMIT, "").output)
