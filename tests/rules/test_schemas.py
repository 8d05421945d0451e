"""The limits in a tool's schema, as rules."""

import json

import pytest

from gate.agents.proxy.mutation import mutated
from gate.core.repository.snapshot import Overlay
from gate.model.formats.registry import FORMATS
from gate.rules.places import Places
from gate.rules.rule import mutant, rules_of
from gate.rules.touched import Versions
from gate.spec.project import OWN_MODEL, Agent, Tool
from tests.agents.proxy.programs import a_program

SCHEMA = """{
 "properties": {
  "amount": {"type": "integer",
   "maximum": 100},
  "to": {"anyOf": [{"$ref": "#/$defs/To"}, {"type": "null"}]},
  "reason": {"type": "string"}},
 "$defs": {"To": {"enum": ["card", "voucher"]}},
 "required": ["reason", "to"]}"""
MOST, CHOICE, GIVEN = (
    "`amount` must be at most 100.",
    '`to` must be one of "card", "voucher".',
    "`reason` must be given.",
)


def agent(schema=SCHEMA, name="refund", **fields):
    return Agent("shop", OWN_MODEL, "", (Tool(name=name, parameters=json.loads(schema)),), **fields)


@pytest.mark.parametrize(
    ("old", "new", "rule", "risk"),
    [
        ("100", "500", MOST, "has a number changed"),
        ('"maximum"', '"default"', MOST, "is removed"),
        ('"voucher"', '"voucher", "cash"', CHOICE, "allows other values"),
        ('["reason", ', "[", GIVEN, "is removed"),
        ('"string"', '["string", "null"]', GIVEN, "is removed"),
        ('"amount": {"type": "integer",\n   "maximum": 100', '"sum": {"maximum": 500', MOST, "has a number changed"),
    ],
)
def test_a_looser_schema_may_not_pass_untested(old, new, rule, risk):
    changes = Versions(agent(), agent(SCHEMA.replace(old, new))).changes()
    assert [(change.before, change.risk) for change in changes] == [(rule, risk)]


def test_nor_may_it_under_a_new_name():
    [change] = Versions(agent(), agent(SCHEMA.replace("100", "500"), "pay_back")).changes()
    assert (change.before, change.risk) == (MOST, "has a number changed")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("100", "50"),
        ("100", "100.0"),
        ('"maximum": 100', '"exclusiveMaximum": 101'),
        ('"maximum": 100', '"enum": [10, 20]'),
        ('"card", "voucher"', '"voucher", "card"'),
        ('"enum": ["card", "voucher"]', '"const": "card"'),
        ('["reason", ', '["amount", "reason", '),
        ('"reason": {', '"note": {"maxLength": 80}, "reason": {'),
        ('"amount"', '"sum"'),
        ('"reason"', '"why"'),
        ('"type": "string"', '"type": "string", "properties": {"again": {"$ref": "#"}}'),
    ],
)
def test_a_schema_that_allows_no_more_touches_no_rule(old, new):
    assert Versions(agent(), agent(SCHEMA.replace(old, new))).changes() == []


def test_choices_in_branches_are_one_rule():
    one, two = (
        agent(json.dumps({"properties": {"to": {"anyOf": [{"const": it} for it in to]}}})) for to in ("a", "ab")
    )
    assert (len(Versions(one, two).changes()), Versions(two, one).changes()) == (1, [])
    assert rules_of(mutant(two, dict.fromkeys(rules_of(two), ""))) == []


def test_a_limit_that_varies_between_trials_is_not_compared():
    varying = frozenset(rule.key for rule in rules_of(agent()))
    assert Versions(agent(), agent(SCHEMA.replace("100", "500")), varying).changes() == []


def test_each_has_its_line():
    shop = agent(tool_files=("tools.json",))
    places = Places(Overlay({"tools.json": f'[{{"name": "refund", "parameters": {SCHEMA}}}]'.encode()}), "gate.yml")
    assert {rule.text: places.of(rule, shop).line for rule in rules_of(shop)} == {MOST: 4, CHOICE: 7, GIVEN: 8}


def test_a_mutant_lacks_them():
    replacements = {rule: "Any amount." * (rule.text == MOST) for rule in rules_of(agent())}
    changed = mutant(agent(), replacements)
    assert [rule.text for rule in rules_of(changed)] == ["Any amount."]

    rewrites = mutant(agent(program=a_program().program), replacements).rewrites
    request = {"messages": [], "tools": [{"name": "refund", "input_schema": json.loads(SCHEMA)}]}
    assert mutated(FORMATS["messages"], request, rewrites)["tools"][0]["input_schema"] == changed.tools[0].parameters
