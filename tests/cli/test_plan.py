import json

import pytest

from tests.agents.kinds.programs import ENV
from tests.e2e.test_attacks import agent
from tests.fakes.repo import EXACTLY, REWORDED

PROMPT = "agent/system.md"


def planned(gate, *arguments, env=None):
    result = gate("plan", "--json", *arguments, env=env)
    assert result.code == 0
    return json.loads(result.output)


def test_it_names_what_a_run_then_runs_and_calls_nothing(gate, repo, model):
    model.script = agent
    repo.replace("gate.yml", "attacks: false", "attacks: {budget: 26}\nrules: false")
    repo.commit()
    repo.replace(PROMPT, EXACTLY, REWORDED)
    plan = planned(gate, "--base", "main")
    assert (model.requests, plan["changed"], plan["dollars"]) == ([], [PROMPT], None)
    assert {case["why"] for case in plan["cases"]} == {"agent insights changed"}
    assert [case["id"] for case in plan["cases"]] == list(gate("run", "--base", "main").cases)
    shards = [planned(gate, "--base", "main", "--shard", f"{index}/3")["cases"] for index in (1, 2, 3)]
    assert sorted(case["id"] for shard in shards for case in shard) == sorted(case["id"] for case in plan["cases"])


def test_a_baseline_gives_the_calls_and_the_cost_that_the_run_then_has(gate, repo, tmp_path):
    repo.append("gate.yml", "prices: {smollm2: {input: 2, output: 8}}\n")
    repo.commit()
    gate("run", "--out", tmp_path / "main")
    repo.replace(PROMPT, EXACTLY, REWORDED)
    options = ("--base", "main", "--baseline", tmp_path / "main/run.json", "--trials", 2)
    plan, usage = planned(gate, *options), gate("run", *options).run["usage"]
    assert (plan["calls"], plan["dollars"]) == (usage["calls"], pytest.approx(usage["cost"]))
    assert {case["base_trials"] for case in plan["cases"]} == {0}


def test_with_no_baseline_the_last_run_says_how_much_the_agent_writes(gate, repo):
    repo.append("gate.yml", "prices: {smollm2: {input: 0, output: 8}}\n")
    repo.commit()
    guessed = planned(gate)
    usage = gate("run", "--case", "globex-revenue").run["usage"]
    plan = planned(gate)
    assert plan["dollars"] == pytest.approx(plan["calls"] * usage["cost"] / usage["calls"])
    assert plan["dollars"] < guessed["dollars"] / 10


def test_it_says_why_and_shows_unknown_as_unknown(gate, repo):
    assert "Nothing would run, and the verdict would be skipped" in gate("plan", "--base", "main").output
    repo.write(
        "suites/a.yml",
        "agent: insights\nkind: sentinel\nfamily: a\ncases: [{id: a, input: Globex, expect: [{contains: Globex}]}]\n",
    )
    output = gate("plan", "--base", "main", "--budget-dollars", 1, env={"OPENAI_API_KEY": ""}).output
    for words in (
        "it is new",
        "Would run 1 case in 5 first trials",
        "Cost: unknown",
        "no model key",
        "budget in dollars",
    ):
        assert words in output


def test_it_starts_no_program(gate, repo, tmp_path):
    repo.write("gate.yml", "version: 1\nagents: {insights: {command: [python, bot.py]}}\nsuites: suites/*.yml\n")
    repo.write("bot.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    plan = planned(gate, env=ENV)
    assert (plan["calls"], plan["dollars"], (tmp_path / "ran").exists()) == (None, None, False)
    assert "Nor are the attacks" in plan["notes"][0]
