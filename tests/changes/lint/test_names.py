import json
from dataclasses import replace

import pytest

from gate.changes.lint.rules import lint


def renamed(version):
    """What is reported when two tools and three arguments get new names."""
    base = version.tools(get_revenue=["account_id"], search=["customer"], send=["to"])
    return version.tools(fetch_revenue=["account_key"], find=["client"], send=["recipient"]).lint(base)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Call get_revenue.", "get_revenue"),
        ("Call functions.get_revenue first", "get_revenue"),
        ("Always pass account_id, as given.", "account_id"),
        ("Use `search` first.", "search"),
        ("Use the search tool.", "search"),
        ('Call search("x").', "search"),
        ("Usa la herramienta search.", "search"),
        ("Fill in `customer`.", "customer"),
        ("Fill in the customer argument.", "customer"),
        ("Fill in the parameter customer.", "customer"),
        ('Set the "to" parameter.', "to"),
        ("Set the argument 'to' with care.", "to"),
        ("Rellena el parámetro customer.", "customer"),
        ('Call send(to="a").', "to"),
        ("Call send(to, body).", "to"),
        ('Call send with {"to": "a"}.', "to"),
    ],
)
def test_a_name_that_is_gone_blocks(project, line, name):
    (found,) = renamed(project.prompt(f"Help the customer to search.\n\n{line}\n"))
    assert found.startswith("prompt.md:3: error: The prompt still names the ")
    assert f"`{name}`" in found


@pytest.mark.parametrize(
    "line",
    [
        "Search for the customer, then send it to them.",
        "Pass the argument to the tool.",
        "Give each parameter to send as text.",
        "Never start a customer argument.",
        "Limit your search(es).",
        'Say "customer", not "client".',
        'Answer as {"customer": "NAME"}.',
        "Greet {customer} and {{ account_id }} in <customer> tags.",
        "Call get_revenue_by_year or old_get_revenue.",
        "See get_revenue.py and https://example.com/get_revenue?to=1.",
        "Run `git log to see`.",
        "Use send to: reply, forward.",
    ],
)
def test_the_same_word_in_another_sense_is_no_fault(project, line):
    assert renamed(project.prompt(line)) == []


def test_the_new_name_is_suggested(project):
    (found,) = renamed(project.prompt("Call get_revenue."))
    assert found.endswith("Did you mean `fetch_revenue`?")


def test_a_name_that_still_means_something_is_no_fault(project):
    base = project.prompt("Pass `customer`, and call get_notes.").tools(look=["customer"], get_notes=["customer"])
    assert base.tools(look=["client"], get_notes=["customer"]).lint(base) == []
    merged = {"parameters": {"properties": {"customer": {}, "action": {"enum": ["get_notes"]}}}}
    assert base.tools(look=merged).lint(base) == []


def test_a_field_of_the_data_is_not_the_argument(project):
    base = project.prompt("Quote `customer` from the result.\nPass `customer`.").fixtures({"result": {"customer": "A"}})
    assert base.tools(look=["client"]).places(base) == ["prompt.md:2"]


def test_a_line_that_says_the_name_is_gone_only_warns(project):
    (found,) = renamed(project.prompt("get_revenue no longer exists."))
    assert ": warning: " in found


def test_descriptions_count_too(project):
    twin = {"description": "Call get_id first."}
    deep = {"parameters": {"properties": {"id": {"description": "From get_id."}}}}
    head = project.tools(look=twin, other=twin, third=deep)
    assert head.places(project.tools(look=[], get_id=[])) == ["tools.json:4", "tools.json:8", "tools.json:15"]


def test_a_renamed_agent_is_still_compared(project):
    base = project.prompt("Pass `customer`.")
    head = base.edit("gate.yml", "shop", "store").edit("suite.yml", "shop", "store").tools(look=["client"])
    assert head.places(base) == ["prompt.md:1"]


@pytest.mark.parametrize(
    ("source", "content", "line"),
    [
        ("p.yml#b", "a: |\n  Help.\n  Call get_revenue.\nb: >\n  Help.\n  Call\n  get_revenue.\n", 7),
        ("p.yml#b", "a: &a |\n  Help.\n  Call get_revenue.\nb: *a\n", 3),
        ("p.json#b", json.dumps({"a": "get_revenue", "b": "Sé breve.\nget_revenue first"}, indent=1), 3),
        ("p.py#B", 'def get_revenue(): ...\nA = "Call get_revenue now."\nB = (\n "Help. "\n + A\n)\n', 2),
        ("p.py#B", '# coding: latin-1\nB = """Sé breve.\n\nCall get_revenue."""\n'.encode("latin-1"), 4),
        ("p.md", "\n\nHelp.\r\nCall get_revenue.\r\n".encode("utf-16"), 4),
    ],
)
def test_the_line_is_found_in_every_kind_of_prompt(project, source, content, line):
    (found,) = renamed(project.source(source, content))
    assert found.startswith(f"{source.partition('#')[0]}:{line}: ")


def test_code_beside_the_prompt_is_not_the_prompt(project):
    assert renamed(project.source("p.py#B", 'def get_revenue(): ...\nB = "Help."\n')) == []


def test_a_name_in_a_variable_is_placed_in_the_configuration(project):
    version = project.prompt("Call {{tool}}.").edit(
        "gate.yml", "    tools:", "    variables: {tool: get_revenue}\n    tools:"
    )
    assert renamed(version)[0].startswith("gate.yml:6: ")


@pytest.mark.parametrize(
    ("prompt", "severity"),
    [
        ("Give look the `client` argument.", "error"),
        ('Call look(customer="A", client="B").', "error"),
        ("Llama a look con el parámetro `client`.", "error"),
        ("Set the `client` argument.", "warning"),
        ("Use the get_client tool.", "warning"),
    ],
)
def test_a_name_that_no_tool_has_is_reported_when_it_is_new(project, prompt, severity):
    head = project.prompt(f"Help.\n{prompt}")
    (found,) = head.lint(project)
    assert found.startswith(f"prompt.md:2: {severity}: The prompt names the ")
    assert head.prompt(f"{prompt} Be brief.").lint(head) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Give look the `customer` argument.",
        "After look, quote `net_total` and set mode=brief.",
        "look has no `client` argument.",
        'Call look(customer="region=EU, tier=1").',
        "After look, write print(end=1).",
    ],
)
def test_other_code_is_no_fault(project, prompt):
    assert project.prompt(prompt).lint() == []


@pytest.mark.parametrize(
    "schema", [{}, {"properties": {"a": {}}, "additionalProperties": True}, {"properties": {"a": {"type": "object"}}}]
)
def test_a_tool_that_takes_unlisted_names_may_have_it(project, schema):
    assert project.tools(look={"parameters": schema}).prompt("Give look the `client` argument.").lint() == []


def test_a_programs_prompt_may_name_a_handoff(project):
    line = "Call the `transfer_to_agent` function."
    assert len(project.prompt(line).lint()) == 1
    program = project.edit("gate.yml", "prompt: prompt.md", "python: agent:answer").file(
        "agent.py", "def answer(m): ..."
    )
    loaded, files = program.load()
    seen = replace(loaded, agents={"shop": replace(loaded.agents["shop"], prompt=line)})
    assert not lint(seen, files)
