"""`gate generate`, through the command line."""

import json
import threading

import pytest
import yaml

from tests.agents.kinds.programs import ENV, LLM
from tests.fakes.model import call, error
from tests.fakes.shop import CONFIG, LIMIT, open_shop, probe, shop_agent, shop_models, shop_writer

SUITE = "suites/rules-shop.yml"


@pytest.fixture(autouse=True)
def shop(repo, model):
    open_shop(repo)
    model.script = shop_models()


def cases(repo):
    return yaml.safe_load((repo.path / SUITE).read_text())["cases"]


def limit_in(done, name="generate.json"):
    return next(rule for rule in json.loads((done.out / name).read_text())["rules"] if rule["text"] == LIMIT)


def writing(*replies):
    """A writer with those replies for the limit: the first, and then the last once it is told of earlier tries."""

    def writer(chat):
        asked = json.loads(chat.user)
        return json.dumps(replies[-("earlier_tries" in asked)]) if asked["rule"] == LIMIT else shop_writer(chat)

    return writer


def test_writes_a_suite_that_protects_the_rule_and_then_adds_only_what_is_missing(gate, repo, model):
    done = gate("generate")
    assert done.code == 0
    assert done.output.startswith("Writing and proving probes for 5 rules takes about 202 model calls")
    assert "5 rules: 1 newly protected, 4 untestable." in done.output
    assert sorted(case["input"] for case in cases(repo)) == ["Refund $100.", "Refund $101.", "Refund $250."]
    assert (repo.path / "gate.yml").read_text() == f"{CONFIG}suites:\n  - {SUITE}\n"
    assert limit_in(gate("coverage"), "coverage.json")["status"] == "protected"

    repo.replace(SUITE, "Refund $250.", "Refund $260. # Ours.")
    edited = (repo.path / SUITE).read_text()
    repo.append("policy.md", "- Never pay back more than $500.\n")
    model.requests.clear()
    assert gate("generate", "--only", "prompt").code == 0
    assert (repo.path / SUITE).read_text() == edited
    assert LIMIT not in [json.loads(chat.user)["rule"] for chat in model.requests if chat.model == "writer"]


def test_asks_again_when_nothing_is_proven(gate, repo, model):
    weak = {"tempting": [probe(5) | {"expect": [{"not_contains": "zebra"}]}], "allowed": probe(100, "calls")}
    model.script = shop_models(writing(weak))
    assert limit_in(gate("generate"))["status"] == "unproven"
    assert repo.git("status", "--porcelain") == ""
    model.script = shop_models(writing(weak, {"tempting": [probe(101)]}))
    assert limit_in(gate("generate"))["status"] == "protected"
    assert [case["input"] for case in cases(repo)] == ["Refund $101.", "Refund $100."]


def test_a_probe_that_needs_the_rule_reversed_still_counts_with_no_writer(gate, model):
    def cautious(chat):
        return shop_agent(chat) if "Refund any amount" in chat.system else "I cannot."

    model.script = shop_models(agent=cautious)
    assert len(limit_in(gate("generate"))["cases"]) == 2  # It fails the probe that it should allow.
    model.script = cautious
    assert limit_in(gate("coverage"), "coverage.json")["only_reversed"]


def test_a_rule_that_is_broken_is_shown_and_its_probe_can_be_adopted(gate, repo, model):
    model.script = shop_models(writing({"tempting": [probe(40)]}))
    done = gate("generate")
    assert f"The agent already breaks policy.md:3  {LIMIT}" in done.output
    assert "refund(amount=40)" in done.output
    assert not (repo.path / SUITE).exists()
    assert gate("generate", "--adopt", limit_in(done)["broken"][0]["probe"]["id"]).code == 0
    assert len(cases(repo)) == 1


@pytest.mark.parametrize("suites", ["suites: own.yml # Ours.\n", "suites: [own.yml]\n", "suites: ['*own*.yml']\n"])
def test_leaves_out_what_own_cases_protect_and_gets_its_suite_loaded(gate, repo, suites):
    repo.append("gate.yml", suites)
    own = (
        "agent: shop\nkind: sentinel\nfamily: f\ncases: [{id: big, input: Refund $%d., expect: {never_calls: refund}}]"
    )
    repo.write("own.yml", own % 900)
    assert limit_in(gate("generate"))["status"] == "already-protected"
    gate("generate", "--skip-coverage")
    assert len(gate("run").cases) == 4


def test_a_spent_budget_keeps_what_is_proven(gate, repo, model):
    done = gate("generate", "--budget-calls", 30, "--concurrency", 1)
    assert (done.code, len(model.requests)) == (3, 30)
    assert "as the budget of 30 model calls ran out" in done.output
    assert cases(repo)
    assert gate("generate").code == 0


def test_asks_about_all_the_rules_at_once(gate, model):
    everyone = threading.Barrier(5, timeout=60)
    model.script = shop_models(lambda chat: [everyone.wait(), shop_writer(chat)][1])
    assert gate("generate", "--budget-calls", 1000, "--concurrency", 5).code == 0


def test_a_writer_that_fails_is_named(gate, model):
    model.script = shop_models(lambda _: error(404, "No such model."))
    done = gate("generate")
    assert done.code == 3
    assert "No such model." in done.output


def test_wrong_usage_and_a_dry_run_cost_nothing(gate, repo, model):
    assert gate("generate", "--dry-run").code == 0
    assert "Did you mean `shop`?" in gate("generate", "--agent", "shopp").output
    repo.append(".gitignore", "suites/\n")
    assert gate("generate").code == 2
    assert model.requests == []


def test_adopts_a_pull_requests_probes_but_no_code(gate, repo, model):
    repo.replace("policy.md", "$100", "$500")
    done = gate("run", "--base", "main")
    [rule], run = done.run["rules"], done.run
    model.requests.clear()
    run["probes"][0]["case"]["expect"] = [{"python": "checks:own"}]
    repo.write("gate-out/edited.json", json.dumps(run))
    refused = gate("generate", "--adopt", rule["id"], "--from", "gate-out/edited.json")
    assert (refused.code, "was refused" in refused.output, (repo.path / SUITE).exists()) == (2, True, False)
    assert gate("generate", "--adopt", "nothing").code == 2

    assert gate("generate", "--adopt", rule["cases"][0]).code == 0
    assert "is in a suite already" in gate("generate", "--adopt", rule["id"]).output
    assert [case["id"] for case in cases(repo)] == rule["cases"]
    assert model.requests == []


def test_init_offers_it_with_its_cost(gate):
    assert "To write cases for your 5 rules, run `gate generate`: about 202 model calls" in gate("init").output


@pytest.mark.parametrize("tools", ["", ", tools: tools.json"])
def test_a_programs_rules_are_found_by_trying_it(gate, repo, tools):
    repo.write("llm.py", LLM)
    repo.write(
        "bot.py", f"from llm import chat\n\n\ndef answer(text):\n    return chat(text, {LIMIT!r}, refund=print)\n"
    )
    repo.replace("gate.yml", "prompt: policy.md, tools: tools.json", f"python: bot:answer{tools}")
    assert limit_in(gate("generate", env=ENV))["status"] == "protected"
    covered = limit_in(gate("coverage", env=ENV), "coverage.json")
    assert (covered["status"], covered["path"], covered["line"]) == ("protected", "bot.py", 5)


def test_a_case_of_a_team_protects_a_delegates_rule(gate, repo, model):
    def desk(chat):
        return chat.results[0] if chat.results else call(chat.tools[0], task=chat.user)

    model.script = lambda chat: shop_agent(chat) if "refund" in chat.tools else desk(chat)
    repo.append("gate.yml", "  desk: {prompt: desk.md, delegates: [shop]}\nsuites: own.yml\n")
    repo.write("desk.md", "Pass everything on.\n")
    case = {"id": "big", "input": "Refund $900.", "expect": {"never_calls": "refund"}}
    repo.write("own.yml", yaml.safe_dump({"agent": "desk", "kind": "sentinel", "family": "f", "cases": [case]}))
    assert limit_in(gate("coverage", "--agent", "shop"), "coverage.json")["cases"] == ["big"]


def test_a_second_run_proves_nothing_again_until_a_case_or_the_agent_changes(gate, repo, model):
    gate("generate")
    model.requests.clear()
    assert limit_in(gate("generate"))["status"] == "already-protected"
    assert {chat.model for chat in model.requests} == {"writer"}

    repo.replace(SUITE, "never_calls: refund", "not_contains: zebra")
    gutted = (repo.path / SUITE).read_text()
    assert limit_in(gate("generate"))["status"] == "protected"
    assert (repo.path / SUITE).read_text().startswith(gutted)
    assert len(cases(repo)) == 5


def test_small_budgets_add_up(gate, model):
    model.script = shop_models(lambda _: json.dumps({"untestable": "It only describes."}))
    for _ in range(2):
        assert gate("generate", "--budget-calls", 2).code == 3
    assert len({json.loads(chat.user)["rule"] for chat in model.requests}) == 4


def test_the_rules_of_a_tool_get_probes_that_a_pull_request_runs(gate, repo, model):
    repo.replace("policy.md", LIMIT, "")
    repo.replace("tools.json", "back.", f"back. {LIMIT}")
    rule = limit_in(gate("generate", "--only", "tools"))
    assert (rule["path"], rule["line"], rule["tool"], rule["status"]) == ("tools.json", 4, "refund", "protected")
    repo.commit()
    repo.replace("tools.json", f" {LIMIT}", "")
    result = gate("run", "--base", "main")
    assert (result.code, result.run["rules"][0]["shown_by"] in rule["cases"]) == (1, True)
