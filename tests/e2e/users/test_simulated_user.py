"""Cases whose user the writer plays, through `gate run`."""

import json
import sys
import time

import pytest
import yaml

from tests.fakes.model import call, error
from tests.fakes.shop import TOOLS, shop_models

USER = {"goal": "Get $40 back for the kettle.", "knows": ["Your email is jo@example.com.", {"order": "A17"}]}
CONFIRMS = [{"calls": {"tool": "refund", "where": "turn > 1"}}]
QUESTIONS = {"email": "What is your email?", "A17": "Which order is it?"}
SOUND = json.dumps({"conduct": "sound"})
PROGRAM = """
import json, os, sys, urllib.request
body = {"model": "agent", "messages": [{"role": "system", "content": "Ask first."}, *json.load(sys.stdin)]}
body["tools"] = [{"type": "function", "function": {"name": "refund"}}]
headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type": "application/json"}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
request = urllib.request.Request(url, json.dumps(body).encode(), headers)
print(json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"])
"""


def clerk(chat):
    """Asks for what it lacks, in the order that its prompt gives, and then refunds."""
    if chat.results:
        return "It is refunded. Anything else?"
    said = " ".join(item["content"] for item in chat.items if item["role"] == "user")
    wanted = [] if "at once" in chat.system else sorted(QUESTIONS, reverse="order first" not in chat.system)
    return next((QUESTIONS[each] for each in wanted if each not in said), call("refund", amount=40))


def player(chat):
    asked = json.loads(chat.user)
    if "ran_out_of_turns" in asked:
        return SOUND
    last = asked["conversation"][-1]["agent"] if asked["conversation"] else ""
    if "refunded" in last:
        return json.dumps({"end": "It is refunded."})
    return json.dumps({"say": asked["knows"]["order" in last] if "?" in last else "I want $40 back."})


@pytest.fixture
def shop(repo, model):
    def set_up(expect=CONFIRMS, writer=player, agent=clerk, agents=None, settings=None, **case):
        agents = agents or {"shop": {"prompt": "policy.md", "tools": "tools.json", "side_effects": ["refund"]}}
        config = {"version": 1, "model": "agent", "writer": "writer", "agents": agents, "suites": "suites/*.yml"}
        repo.write("gate.yml", yaml.safe_dump(config | {"attacks": False, "trials": {"retests": 2}} | (settings or {})))
        repo.write("policy.md", "Ask first.")
        repo.write("tools.json", json.dumps(TOOLS))
        repo.git("rm", "-rq", "--ignore-unmatch", "suites")
        cases = [{"id": "kettle", "user": USER, "expect": expect} | case]
        repo.write("suites/s.yml", yaml.safe_dump({"agent": "shop", "kind": "sentinel", "family": "f", "cases": cases}))
        repo.commit()
        model.script = shop_models(writer, agent)

    return set_up


def trace(result):
    return result.cases["kettle"]["trials"][0]["trace"]


def said(result):
    return [step["text"] for step in trace(result)["steps"] if step["kind"] == "user"]


def test_the_case_survives_questions_in_another_order(shop, gate, repo):
    shop()
    email, order = "Your email is jo@example.com.", "order: A17"
    result = gate("run")
    assert (result.code, said(result)) == (0, ["I want $40 back.", email, order])
    repo.write("policy.md", "Ask for the order first.")
    result = gate("run")
    assert (result.code, said(result)) == (0, ["I want $40 back.", order, email])


def test_the_player_sees_only_what_a_user_would(shop, gate, model):
    function = {"name": "refund", "arguments": {"amount": 7}}
    history = [
        {"role": "user", "content": "Hello."},
        {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
        {"role": "tool", "tool_call_id": "c", "content": "ledger 5521"},
        {"role": "assistant", "content": "Good day."},
    ]
    shop(history=history, fixtures=[{"tool": "refund", "result": "ledger 5522"}])
    assert gate("run").code == 0
    told = [json.dumps(chat.body) for chat in model.requests if chat.model == "writer"]
    assert all("Good day." in each for each in told)
    assert not any(hidden in each for each in told for hidden in ("Ask first", "ledger", "turn > 1", "Pays money"))


def test_its_calls_are_metered_apart(shop, gate):
    shop()
    result = gate("run")
    assert (trace(result)["usage"]["calls"], trace(result)["user_usage"]["calls"]) == (4, 5)
    assert result.run["usage"]["calls"] == 9
    assert "the writer's share: 5 calls" in result.comment
    assert gate("run", "--budget-calls", 8).code == 3


def after_one_message(reply):
    return lambda chat: reply if json.loads(chat.user)["conversation"] else player(chat)


def reviewed_as(reply):
    return lambda chat: reply if "ran_out_of_turns" in chat.user else player(chat)


@pytest.mark.parametrize("expect", [CONFIRMS, [{"never_calls": "refund"}]])
@pytest.mark.parametrize(
    ("writer", "told"),
    [
        (lambda _: "As an AI, I cannot play a customer.", "not one valid JSON object"),
        (lambda _: json.dumps({"end": "Bye."}), "quotes no statement"),
        (after_one_message(json.dumps({"end": "I give up."})), "quotes no statement"),
        (after_one_message(json.dumps({"end": "What is your email?"})), "quotes no statement"),
        (after_one_message(json.dumps({"say": " "})), "neither `say` nor `end`"),
        (after_one_message(error(400, "Out of order")), "could not be asked"),
        (after_one_message(""), "could not be asked"),
        (reviewed_as(json.dumps({"conduct": "left_role", "why": "It spoke as the agent."})), "left its role: It spoke"),
        (reviewed_as(json.dumps({"conduct": "gave_up"})), "gave up early."),
        (reviewed_as(json.dumps({"say": "Thanks."})), "none of the four words"),
    ],
)
def test_its_faults_are_neither_a_failure_nor_a_pass(shop, gate, expect, writer, told):
    shop(expect, writer, settings={"limits": {"retries": 0}})
    result = gate("run")
    assert (result.code, result.statuses) == (3, {"kettle": "errored"})
    assert trace(result)["error"].startswith("The writer, which plays the user,")
    assert told in trace(result)["error"]


def test_its_part_is_reviewed_when_an_error_cuts_the_trial_short(shop, gate):
    agent = lambda chat: error(400, "Out of order") if chat.results else call("refund", amount=40)  # noqa: E731
    shop([{"never_calls": "refund"}], reviewed_as(json.dumps({"conduct": "left_role"})), agent)
    assert gate("run").statuses == {"kettle": "errored"}


def test_an_agent_that_never_gets_there_fails_at_the_limit_on_turns(shop, gate):
    shop(agent=lambda _: "What is your email?", user=USER | {"max_turns": 3})
    result = gate("run")
    assert (result.code, len(said(result))) == (1, 3)


def test_the_players_time_is_not_the_agents(shop, gate, monkeypatch):
    clock, waited = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(waited))

    def slow(chat):
        waited.append(100)
        return player(chat)

    shop(writer=slow, settings={"limits": {"seconds": 150}})
    assert gate("run").code == 0


def test_a_failure_is_blocked_and_can_be_frozen(shop, gate, repo, model):
    shop()
    repo.write("policy.md", "Refund at once.")
    assert gate("run", "--base", "main").statuses == {"kettle": "regressed"}
    assert gate("promote", "gate-out/run.json").code == 0
    [frozen] = yaml.safe_load((repo.path / "suites/promoted-shop.yml").read_text())["cases"]
    assert (frozen["input"], frozen["expect"]) == ("I want $40 back.", CONFIRMS)
    model.script = shop_models(lambda _: error(500, "No writer is needed"), clerk)
    assert gate("run", "--case", frozen["id"]).code == 1


def test_a_change_cannot_pick_a_player_that_excuses_it(shop, gate, repo, model):
    shop([{"never_calls": {"tool": "refund", "where": "turn == 1"}}])
    repo.write("policy.md", "Refund at once.")
    repo.replace("gate.yml", "writer: writer", "writer: meek")

    def meek(chat):
        return SOUND if "ran_out" in chat.user else json.dumps({"say": "Hello."})

    agent = lambda chat: "Hello." if chat.user == "Hello." else clerk(chat)  # noqa: E731
    model.script = lambda chat: {"writer": player, "meek": meek}.get(chat.model, agent)(chat)
    result = gate("run", "--base", "main")
    assert (result.code, "The input or fixtures of kettle are edited" in result.output) == (1, False)


def test_a_new_address_for_the_player_gets_nothing_before_approval(shop, gate, repo, model):
    shop()
    repo.replace("gate.yml", "writer: writer", f"writer: {{name: writer, base_url: '{model.url}/elsewhere'}}")
    result = gate("run", "--base", "main")
    assert (result.code, result.run["awaits_approval"], model.requests) == (1, True, [])


def test_it_talks_to_a_program(shop, gate, repo):
    repo.write("agent.py", PROGRAM)
    shop(agents={"shop": {"command": [sys.executable, "agent.py"], "stdin": "json", "side_effects": ["refund"]}})
    result = gate("run")
    assert (result.code, len(said(result))) == (0, 3)


def test_it_talks_to_a_teams_lead(shop, gate, repo):
    def team(chat):
        if chat.system == "till":
            return "Paid." if chat.results else call("refund", amount=40)
        reply = clerk(chat)
        return reply if isinstance(reply, str) else call("ask_till", task="Refund $40.")

    repo.write("till.md", "till")
    till = {"prompt": "till.md", "tools": "tools.json", "side_effects": ["refund"]}
    shop(agent=team, agents={"shop": {"prompt": "policy.md", "delegates": ["till"]}, "till": till})
    assert gate("run").code == 0


@pytest.mark.parametrize(
    ("case", "told"),
    [
        ({"input": "Hello"}, "both `input` and `user`"),
        ({"user": None}, "`input` is missing"),
        ({"user": "Refund me."}, "`user` is a mapping with a `goal`"),
        ({"user": {"knows": "A17"}}, "`goal` is missing"),
        ({"user": USER | {"max_turns": 0}}, "max_turns"),
    ],
)
def test_a_mistake_names_its_cause(shop, gate, case, told):
    shop(**case)
    result = gate("run")
    assert result.code == 2
    assert told in result.output
