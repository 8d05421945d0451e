"""The line at fault."""

import json

import pytest

from tests.fakes.repo import EXACTLY, MILLIONS, sample_agent

RULES = [f"Rule {number} is about manners." for number in range(8)]


def wrong_when(condition):
    return lambda chat: (
        "It was $7." if chat.results and "revenue" in chat.user and condition(chat) else sample_agent(chat)
    )


def cause(result, id="globex-revenue"):
    found = result.cases[id]["cause"]
    return found and (found["path"], found["line"])


@pytest.fixture
def long_prompt(repo):
    repo.write("agent/system.md", "\n".join(RULES) + "\n")
    repo.commit()
    return repo


@pytest.mark.parametrize("guilty", range(8))
def test_one_of_eight_neighbouring_edits(gate, long_prompt, guilty):
    lines = [MILLIONS if number == guilty else rule.replace("manners", "tone") for number, rule in enumerate(RULES)]
    long_prompt.write("agent/system.md", "\n".join(lines) + "\n")
    result = gate("run", "--base", "main")
    assert cause(result) == cause(result, "initech-revenue") == ("agent/system.md", guilty + 1)
    assert result.comment.count("**Cause:**") == 1
    assert f"breaks 2 cases.\n\n```diff\n- {RULES[guilty]}\n+ {MILLIONS}\n```" in result.comment


def test_a_deleted_line(gate, repo, model):
    model.script = wrong_when(lambda chat: EXACTLY not in chat.system)
    repo.replace("agent/system.md", f"{EXACTLY}\n\n", "")
    repo.replace("agent/system.md", "sales team", "sales group")
    result = gate("run", "--base", "main")
    assert (cause(result), result.cases["globex-revenue"]["cause"]["diff"]) == (("agent/system.md", 5), f"- {EXACTLY}")


def test_two_edits_that_only_do_harm_together(gate, long_prompt, model):
    model.script = wrong_when(
        lambda chat: "Rule 1 is about tone" in chat.system and "Rule 6 is about tone" in chat.system
    )
    long_prompt.replace("agent/system.md", "manners", "tone")
    result = gate("run", "--base", "main")
    assert "`agent/system.md:2` together with `agent/system.md:7`" in result.comment


def test_two_edits_that_each_do_harm(gate, long_prompt, model):
    model.script = wrong_when(
        lambda chat: "Rule 1 is about tone" in chat.system or "Rule 6 is about tone" in chat.system
    )
    long_prompt.replace("agent/system.md", "manners", "tone")
    result = gate("run", "--base", "main")
    assert cause(result) == ("agent/system.md", 2)
    assert "Putting it back is not enough" in result.comment


def test_it_does_not_guess(gate, long_prompt, model):
    model.script = wrong_when(lambda chat: chat.system.count("tone") >= 3)
    long_prompt.replace("agent/system.md", "manners", "tone")
    result = gate("run", "--base", "main")
    assert (result.code, cause(result)) == (1, None)
    assert "No cause was found" in result.comment


def test_an_edited_fixture_is_not_blamed_on_the_prompt(gate, repo):
    repo.replace("agent/system.md", "sales team", "sales group")
    repo.replace("fixtures/crm.yml", "410.08", "999")
    result = gate("run", "--base", "main")
    assert (result.statuses["globex-revenue"], cause(result)) == ("regressed", None)


@pytest.mark.parametrize(("tool", "line"), [(0, 6), (1, 14)])
def test_a_tools_description_where_two_get_the_same_edit(gate, repo, model, tool, line):
    model.script = wrong_when(lambda chat: chat.body["tools"][tool]["function"]["description"] == "Get data.")
    repo.replace("agent/tools.json", "Get a customer's revenue for the last quarter.", "Get data.")
    repo.replace("agent/tools.json", "Get the account notes for a customer.", "Get data.")
    assert cause(gate("run", "--base", "main")) == ("agent/tools.json", line)


def test_a_model_setting(gate, repo, model):
    model.script = wrong_when(lambda chat: chat.body["temperature"] > 1)
    repo.replace("gate.yml", "0.3", "1.9")
    repo.replace("gate.yml", "smollm2", "other")
    repo.replace("agent/system.md", "sales team", "sales group")
    assert cause(gate("run", "--base", "main")) == ("gate.yml", 4)


@pytest.mark.parametrize(
    ("file", "text", "line"),
    [
        ("p.py", 'import os\n\nSYSTEM = (\n    "Be kind.\\n"\n    {line}\n)\n', 5),
        ("p.yml", "other: 1\nSYSTEM: |\n  Be kind.\n  {line}\n", 4),
    ],
)
def test_a_prompt_inside_another_file(gate, repo, file, text, line):
    repo.write(file, text.format(line=json.dumps(EXACTLY)))
    repo.replace("gate.yml", "agent/system.md", f"{file}#SYSTEM")
    repo.commit()
    repo.write(file, text.format(line=json.dumps(MILLIONS)).replace("kind", "nice").replace("os", "re"))
    assert cause(gate("run", "--base", "main")) == (file, line)


def test_the_search_keeps_to_its_budget(gate, long_prompt, model):
    long_prompt.append("gate.yml", "trials: {cause: 3}\n")
    long_prompt.commit()
    long_prompt.write("agent/system.md", "\n".join([*RULES[:7], MILLIONS]).replace("manners", "tone"))
    result = gate("run", "--base", "main")
    partial = [chat for chat in model.requests if not chat.results and 0 < chat.system.count("tone") < 7]
    assert (result.code, cause(result)) == (1, None)
    assert 0 < len(partial) <= 3


def test_a_variable_beside_a_line_with_the_same_word(gate, repo, model):
    model.script = wrong_when(lambda chat: "Style: terse" in chat.system)
    repo.append("agent/system.md", "Style: {{ style }}\nNever be rude.\n")
    repo.replace("gate.yml", "    side_effects:", "    variables: {style: warm}\n    side_effects:")
    repo.commit()
    repo.replace("gate.yml", "warm", "terse")
    repo.replace("agent/system.md", "rude", "terse")
    assert cause(gate("run", "--base", "main")) == ("gate.yml", 9)


def test_two_agents_that_get_the_same_edit(gate, repo, model):
    model.script = wrong_when(lambda chat: chat.model == "small")
    repo.replace("gate.yml", "agents:\n", "agents:\n  other:\n    model: large\n    prompt: agent/system.md\n")
    repo.replace("gate.yml", "    side_effects:", "    model: large\n    side_effects:")
    repo.commit()
    repo.replace("gate.yml", "large", "small")
    assert cause(gate("run", "--base", "main")) == ("gate.yml", 12)
