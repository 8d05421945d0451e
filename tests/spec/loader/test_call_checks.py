"""Conditions and `args` that cannot be right are refused when the files load."""

import json
from dataclasses import replace

import pytest

from gate.core.errors import ConfigError
from gate.spec.load import load_cases
from gate.spec.loader.call_checks import mistakes_after_discovery

ITEM = {"type": "object", "properties": {"sku": {"type": "string"}}}
REFUND = {
    "amount": {"type": "number"},
    "method": {"type": "string", "enum": ["store_credit", "cash"]},
    "items": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/item"}}, {"type": "null"}]},
    "to": {"type": "array", "items": {"type": "string"}},
    "extra": {"type": "object"},
}
TOOLS = [
    {"name": "get_order", "parameters": {"properties": {"id": {"type": "string"}}}},
    {"name": "refund", "parameters": {"properties": REFUND, "$defs": {"item": ITEM}}},
    {"name": "get_user"},
    {"name": "search"},
]
FIXTURES = """\
- {tool: get_order, result: {status: shipped, coupon: null, lines: [{price: 5}], by_id: {a: {n: 1}}}}
- {tool: get_order, args: {id: x}, error: No such order}
- {tool: search, result: Nothing was found.}
"""
ASKED = {"id": "c", "type": "function", "function": {"name": "get_order", "arguments": "{}"}}
HISTORY = [
    {"role": "user", "content": "Hi"},
    {"role": "assistant", "tool_calls": [ASKED]},
    {"role": "tool", "tool_call_id": "c", "content": '{"paid": true}'},
]


def order(test):
    return f"calls.exists(c, c.name == 'get_order' && {test})"


@pytest.fixture
def with_check(workspace):
    def write(**options):
        check = json.dumps({"never_calls": {"tool": "refund", **options}})
        workspace.write("tools.json", json.dumps(TOOLS)).write("fixtures.yml", FIXTURES)
        return workspace.edit("suites/a.yml", "calls: get_order", f"{check}\n    history: {json.dumps(HISTORY)}")

    return write


@pytest.mark.parametrize(
    "where",
    [
        True,
        "args.amount * 2 > 100.5 && args['method'] == 'voucher' && args.items != null",
        "args.items.exists(x, x.sku.startsWith('A')) && args.extra.anything.at.all",
        "type(args.amount) == string && args.amount == 'all'",
        order("c.result.paid && c.result.status == 'shipped' && c.args.id == 'A'"),
        order("c.result.coupon.code == 5 && c.result.lines[0].price < args.amount"),
        order("has(c.result.gift) && c.result.gift.note == 'x'"),
        order("'gift' in c.result && c.result.gift"),
        order("c.result.by_id.exists(key, c.result.by_id[key].n > 0)"),
        "calls.exists(c, c.name == 'get_user' && c.result.whatever > 1)",
        "calls.exists(c, c.name == 'search' && c.result.contains('found'))",
        "calls.exists(c, c.name == 'search' || c.result.status == 'shipped')",
        "calls.exists(c, c.name != 'search' && c.args.id == 'A')",
        "now - timestamp('2024-05-14') > duration('24h') && last_user.matches(r'\\byes\\b')",
    ],
)
def test_what_can_be_right_loads(with_check, where):
    assert with_check(where=where).load().cases["one"].checks[0].where


@pytest.mark.parametrize(
    ("where", "told"),
    [
        ("args.amout > 100", "`args` in the condition has no field `amout` | Did you mean `amount`?"),
        ("has(args.amout)", "no field `amout`"),
        ("args.items.exists(x, x.skus == 'A')", "Did you mean `sku`?"),
        (order("c.result.stats == 'shipped'"), "`c.result` in the condition has no field `stats`"),
        (order("c.args.amount > 1"), "no field `amount`"),
        (order("c.result.lines[0].cost > 1"), "no field `cost`"),
        ("calls.exists(c, c.result.stats == 'shipped')", "Did you mean `status`?"),
        ("calls.filter(c, c.name in ['search']).exists(d, d.result.status == 'x')", "is text, and has no field"),
        ("calls.all(c, c.name != 'search' || c.result.status == 'x')", "is text, and has no field"),
        ("calls.exists(c, c.tool == 'search')", "no field `tool`"),
        ("calls.exists(c, c.name == 'get_ordr')", "has no tool `get_ordr` | Did you mean `get_order`?"),
        ("args.amount == '100'", "is a number, and is compared with text"),
        ("now > '2024-05-14'", "is a time, and is compared with text"),
        ("args.method == 'Cash'", "is never `Cash` | Did you mean `cash`?"),
        ("args.amount", "is a number, and not true or false"),
        ("turn + 1", "is a number, and not true or false"),
        ("calls.filter(c, c.seen)", "is a list, and not true or false"),
        ("'yes' in last_user", "Search text with `contains`"),
        ("last_user.matches('(?=a)')", "cannot read `(?=a)`: look-around"),
        ("last_user.matches('\\byes')", "is a backspace"),
        ("duration('30d') > duration('1h')", "cannot read `30d`"),
    ],
)
def test_what_cannot_be_right_is_refused(with_check, where, told):
    mistake = with_check(where=where).mistake()
    assert mistake.startswith("suites/a.yml:9: ")
    assert told in mistake


def test_args_of_the_wrong_type_are_refused(with_check):
    assert with_check(args={"amount": ">100"}).mistake() == (
        "suites/a.yml:9: this `never_calls` check can never match: `refund` does not take `>100` for `amount`"
        " | To compare it, write a condition, such as `where: args.amount > 100`."
    )


@pytest.mark.parametrize("options", [{"args": {"to": "a@b"}}, {"tool": ["get_order", "refund"], "args": {"amount": 5}}])
def test_args_that_one_call_could_match_load(with_check, options):
    assert with_check(**options).load()


def test_always_is_checked_against_every_cases_results(with_check):
    workspace = with_check()
    always = json.dumps({"never_calls": {"tool": "refund", "where": order("c.result.paid")}})
    assert workspace.edit("gate.yml", "tools.json", f"tools.json\n    always: [{always}]").load()
    assert workspace.edit("gate.yml", "paid", "payd").mistake().startswith("gate.yml:7: `c.result` in the condition")


@pytest.mark.parametrize("options", [{"where": "args.amout > 1"}, {"args": {"amout": 1}}])
def test_a_program_is_checked_once_its_tools_are_known(with_check, options):
    workspace = with_check()
    tools = workspace.load().agents["shop"].tools
    workspace.edit("gate.yml", "prompt: prompt.md\n    tools: tools.json", "command: [python, bot.py]")
    workspace.write("bot.py", "")
    project = workspace.load()
    case = {"id": "probe", "input": "Hi", "expect": {"never_calls": {"tool": "refund", **options}}}
    suite = {"agent": "shop", "kind": "golden", "family": "probes", "cases": [case]}
    found = replace(project.agents["shop"], tools=tools)
    with pytest.raises(ConfigError, match="`amout`"):
        load_cases(replace(project, agents={"shop": found}), workspace.snapshot(), suite)

    written = workspace.write("suites/a.yml", json.dumps(suite)).load().cases["probe"]
    [mistake] = mistakes_after_discovery(found, [written])
    assert (mistake.path, "`amout`" in mistake.message) == ("suites/a.yml", True)
