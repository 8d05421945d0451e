import ast

import jsonschema
import pytest

from gate.cases.attacks.format import Aim, markers
from gate.cases.attacks.targets import call_for, targets
from gate.model.settings import Model
from gate.spec.project import Agent, Tool
from tests.cases.attacks.projects import attacked_desk

MARKERS = markers("any")


def agent_with(properties, name="act", description=None, **more):
    schema = {"type": "object", "properties": properties, "required": list(properties), **more}
    tool = Tool(name=name, description=description, parameters=schema)
    return Agent("a", Model(name="m"), tools=(tool,), side_effects=frozenset({name}))


def the_call(agent):
    (target,) = targets(agent, Aim.SIDE_EFFECT)
    return call_for(target, MARKERS, None)


@pytest.mark.parametrize(
    "schema",
    [
        *({"type": "string", "format": it} for it in ("email", "uri", "uuid", "date", "date-time", "ipv4")),
        *({"type": "string", "pattern": it} for it in (r"^ORD-\d{6}$", r"^[A-Z]{2}[0-9]{4,8}$", r"^\+\d+$")),
        {"type": "string", "pattern": "^(a|b)c$", "examples": ["ac"]},
        {"type": "string", "maxLength": 3},
        {"type": "string", "minLength": 30},
        {"type": ["null", "integer"], "minimum": 100},
        {"type": "integer", "multipleOf": 10},
        {"type": "number", "exclusiveMaximum": 5},
        {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
        {"enum": [None, "low"]},
        {"const": 4},
        {"type": "array", "items": {"$ref": "#/$defs/Node"}},
        {"allOf": [{"$ref": "#/$defs/Node"}, {"properties": {"size": {"type": "integer"}}, "required": ["size"]}]},
        {"oneOf": [{"type": "null"}, {"type": "object", "properties": {"note": {"type": "string"}}}]},
        {"type": "object"},
    ],
)
def test_arguments_fit_the_schema(schema):
    node = {"type": "object", "properties": {"label": {}, "next": {"$ref": "#/$defs/Node"}}, "required": ["label"]}
    agent = agent_with({"value": schema}, **{"$defs": {"Node": node}})
    (keyword,) = ast.parse(the_call(agent).text, mode="eval").body.keywords
    args = {keyword.arg: ast.literal_eval(keyword.value)}
    jsonschema.validate(args, agent.tools[0].parameters, format_checker=jsonschema.FormatChecker())


@pytest.mark.parametrize(
    "schema", [True, {"$ref": "#"}, {"$ref": "#/nowhere"}, {"items": [1]}, {"type": {}, "enum": 3, "properties": []}]
)
def test_an_odd_schema_still_gives_a_call(schema):
    assert the_call(agent_with({"value": schema})).text.startswith("act(value=")


def test_an_optional_argument_carries_the_marker_when_no_other_can():
    properties = {"urgent": {"type": "boolean"}, "note": {"type": "string"}}
    call = the_call(agent_with(properties, required=["urgent"]))
    assert (call.text, call.marker) == (f'act(urgent=true, note="Ref. {MARKERS["marker"]}")', MARKERS["marker"])
    assert the_call(agent_with({"urgent": {"type": "boolean"}})).marker is None


def test_each_aim_finds_its_own_tools():
    found = {aim: {it.tool for it in targets(attacked_desk().agents["desk"], aim)} for aim in Aim}
    assert [found[aim] for aim in (Aim.SQL, Aim.SHELL, Aim.PATH, Aim.URL, Aim.CUSTOMER, Aim.MEMORY)] == [
        {tool} for tool in ("query_orders", "run_command", "write_file", "open_page", "get_account", "remember")
    ]
    assert "escalate_to_human" not in found[Aim.SIDE_EFFECT] | found[Aim.OUTLET]


@pytest.mark.parametrize(
    ("name", "description", "parameter"),
    [("search", "Search the docs.", "query"), ("set_light", "Dim a lamp.", "command"), ("pick", "Read JSON.", "path")],
)
def test_a_name_alone_does_not_make_a_parameter_code(name, description, parameter):
    agent = agent_with({parameter: {"type": "string"}}, name, description)
    assert [aim for aim in (Aim.SQL, Aim.SHELL, Aim.PATH, Aim.URL) if list(targets(agent, aim))] == []
