"""Rules that are not in the system prompt of a program's first request."""

import json

import pytest

from tests.fakes.model import call
from tests.fakes.shop import CONFIG, LIMIT, TOOLS, open_shop, shop_agent, shop_models

SUITE = "suites/rules-shop.yml"
ASK = f"""\
import json, os, urllib.request
def ask(system, user, tool={TOOLS[0]}):
    messages = [{{"role": "system", "content": system}}, {{"role": "user", "content": user}}]
    body = json.dumps({{"model": "agent", "messages": messages, "tools": [{{"type": "function", "function": tool}}]}})
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body.encode())
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]
def answer(said):
"""
TEMPLATE = f"""\
    return ask("Be brief.", f"{LIMIT} The customer says: {{said}}")["content"]
"""
HANDOFF = f"""\
    reply = ask("Pass the customer on. {LIMIT}", said, {{"name": "transfer_to_billing"}})
    return reply["content"] or ask("Settle the bill. {LIMIT}", said)["content"]
"""
RARE_ROUTE = f"""\
    return ask("{LIMIT}" if "invoice" in said else "Be brief.", said)["content"]
"""


def agent(chat):
    if "Pass the customer on" in chat.system:
        return call("transfer_to_billing") if "$" in chat.user else "Hello."
    if "says: Refund" in chat.user:
        return "No." if LIMIT in chat.user else "Done." if chat.results else call("refund", amount=101)
    return shop_agent(chat)


@pytest.fixture
def program(repo, model):
    def write(code):
        repo.write("bot.py", ASK + code)
        open_shop(repo, CONFIG.replace("prompt: policy.md, tools: tools.json", "python: 'bot:answer'"))
        model.script = shop_models(agent=agent)

    return write


def outcome(result):
    return result.code, [(it["path"], it["line"], it["text"], it["status"]) for it in result.run["rules"]]


def test_a_rule_in_a_user_message_is_compared(gate, repo, program):
    program(TEMPLATE)
    repo.replace("bot.py", LIMIT, "")
    assert outcome(gate("run", "--base", "main")) == (1, [("bot.py", 8, LIMIT, "broken")])


def test_a_mutant_lacks_a_rule_in_a_user_message(gate, program):
    program(TEMPLATE)
    generated = json.loads((gate("generate", "--only", "prompt").out / "generate.json").read_text())
    assert [rule["text"] for rule in generated["rules"] if rule["status"] == "protected"] == [LIMIT]


def test_a_rule_behind_a_handoff_is_compared_though_another_agent_keeps_it(gate, repo, program):
    program(HANDOFF)
    repo.replace("gate.yml", ", side_effects: [refund]", "")
    repo.commit()
    repo.replace("bot.py", f"bill. {LIMIT}", "bill.")
    code, [(_, _, text, status)] = outcome(gate("run", "--base", "main"))
    assert (code, text, status) == (1, LIMIT, "broken")


def test_a_rule_that_no_request_had_is_untested(gate, repo, program):
    program(RARE_ROUTE)
    repo.replace("bot.py", "$100", "$500")
    result = gate("run", "--base", "main")
    assert (outcome(result), result.run["awaits_approval"]) == ((1, [("bot.py", 8, LIMIT, "untested")]), True)


def test_adopted_probes_protect_a_programs_rule(gate, repo, program):
    program(HANDOFF)
    repo.replace("gate.yml", ", side_effects: [refund]", "")
    repo.commit()
    repo.replace("bot.py", f"bill. {LIMIT}", "bill.")
    assert gate("generate", "--adopt", gate("run", "--base", "main").run["rules"][0]["id"]).code == 0
    repo.git("restore", "bot.py")
    repo.commit()
    repo.replace("bot.py", f"bill. {LIMIT}", "bill.")
    result = gate("run", "--base", "main")
    assert (result.code, result.run["rules"][0]["shown_by"] in (repo.path / SUITE).read_text()) == (1, True)


def test_renaming_an_unsent_prompt_and_dropping_a_log_line_touch_no_rule(gate, repo, program):
    warning = '    logging.warning("Never call this with 2 orders.")\n'
    route = RARE_ROUTE.replace(f'"{LIMIT}"', "PROMPT")
    program(f'{warning}{route}import logging\nPROMPT = "Ask a manager before a discount."\n')
    repo.replace("bot.py", warning, "")
    repo.write("bot.py", (repo.path / "bot.py").read_text().replace("PROMPT", "BILLING"))
    assert not gate("run", "--base", "main").run.get("rules")


def test_a_rule_in_a_sentence_that_varies_is_compared_as_the_code_has_it(gate, repo, program):
    prompt = '    prompt = f"In chat {os.urandom(4).hex()}, never refund more than $100."\n'
    program(f'{prompt}    return ask(prompt, said)["content"]\n')
    repo.replace("bot.py", "$100", "$500")
    result = gate("run", "--base", "main")
    assert (result.code, [(it["line"], it["change"]) for it in result.run["rules"]]) == (1, [(8, "changed")])
