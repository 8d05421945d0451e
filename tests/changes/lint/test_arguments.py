from dataclasses import replace

import pytest

from gate.changes.lint.rules import lint
from gate.spec.project import Attack

INTEGER, TEXT, NULL = {"type": "integer"}, {"type": "string"}, {"type": "null"}
RANGE = {"type": "object", "properties": {"start": INTEGER}}


def with_value(project, schema, value, **fixture):
    parameters = {"properties": {"x": schema}, "$defs": {"range": RANGE, "loop": {"$ref": "#/$defs/loop"}}}
    return project.tools(look={"parameters": parameters}).fixtures({"args": {"x": value}, **(fixture or {"result": 1})})


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (INTEGER, "10"),
        (INTEGER, 10.0),
        (TEXT, 10),
        (TEXT, True),
        ({"type": "number"}, "2.50"),
        ({"type": "boolean"}, "True"),
        ({"enum": ["Q1", "Q2"]}, " q1"),
        ({"enum": [10]}, "10"),
        ({"type": ["string", "null"]}, None),
        ({"type": "string", "nullable": True}, None),
        ({"type": "STRING"}, "a"),
        ({"type": "money"}, "a"),
        ({"type": "object"}, {"any": 1}),
        ({**RANGE, "required": ["start"]}, {}),
        (RANGE, {"START": 1}),
        ({**RANGE, "additionalProperties": True}, {"end": 1}),
        ({**RANGE, "additionalProperties": {}}, {"end": 1}),
        ({**RANGE, "patternProperties": {"^e": {}}}, {"end": 1}),
        ({"allOf": [RANGE, {"properties": {"end": INTEGER}}]}, {"start": 1, "end": 2}),
        ({**RANGE, "oneOf": [{"properties": {"end": INTEGER}}, NULL]}, {"start": 1, "end": 2}),
        ({**RANGE, "$ref": "other.json#/range"}, {"end": 1}),
        ({"$ref": "#/$defs/loop"}, 1),
        ({"$ref": "#"}, {"x": {"x": {}}}),
        ({"type": "array", "prefixItems": [TEXT], "items": INTEGER}, ["a", 1]),
        ({"properties": [], "enum": 3, "anyOf": "no", "type": {}}, {"a": 1}),
        (True, 1),
    ],
)
def test_what_a_call_could_match_is_no_fault(project, schema, value):
    assert with_value(project, schema, value).lint() == []


@pytest.mark.parametrize(
    ("schema", "value", "told"),
    [
        (INTEGER, "ten", "does not take `ten` for `x`. Give it a value of type integer."),
        (INTEGER, 1.5, "type integer"),
        (INTEGER, True, "type integer"),
        (INTEGER, "007", "type integer"),
        (TEXT, ["a"], "type string"),
        ({"type": "array"}, "a", "type array"),
        ({"type": "boolean"}, 1, "type boolean"),
        ({"enum": ["quarterly", "yearly"]}, "quarter", "Did you mean `quarterly`?"),
        ({"const": 2}, 3, "Use one of `2`."),
        ({"anyOf": [NULL, {"$ref": "#/$defs/range"}]}, {"from": 1}, "no argument `x.from`. Did you mean `start`?"),
        ({"type": "array", "items": RANGE}, [{"start": "a"}], "for `x.0.start`"),
    ],
)
def test_what_no_call_can_match_blocks(project, schema, value, told):
    (found,) = with_value(project, schema, value).lint()
    assert "error: This fixture can never match" in found
    assert told in found


def test_a_tool_with_no_declared_arguments_takes_any(project):
    assert project.tools(look=[]).fixtures({"args": {"a": 1}, "result": 1}).lint() == []


def test_a_fixture_may_answer_a_forbidden_value_with_an_error(project):
    (found,) = with_value(project, {"enum": ["Q1"]}, "Q5", error="No such quarter").lint()
    assert ": warning: " in found


def test_checks_and_inline_fixtures_are_placed_on_the_argument(project):
    more = (
        "  - id: 2\n    input: Hi\n    fixtures: {tool: look, args: {client: A}, result: 1}\n    expect:\n"
        "      - calls: look\n      - never_calls:\n          tool: look\n          args:\n            client: A\n"
        "  - id: three\n    input: Hi\n    expect:\n      calls:\n        tool: look\n        args: {client: A}\n"
    )
    changed = project.file("suite.yml", project.files["suite.yml"] + more)
    assert changed.places() == ["suite.yml:12", "suite.yml:18", "suite.yml:24"]
    assert "`never_calls` check can never match" in changed.lint()[1]


def test_the_faults_of_the_base_are_not_reported(project):
    old, new = {"args": {"client": "A"}, "result": 1}, {"args": {"client": "B"}, "result": 1}
    base = project.fixtures(old)
    assert base.places() == ["fixtures.yml:3"]
    assert project.fixtures({"result": 0}, {**old, "result": 2}).lint(base) == []
    assert (
        base.edit("suite.yml", "fixtures.yml", "moved.yml").file("moved.yml", base.files["fixtures.yml"]).lint(base)
        == []
    )
    assert project.fixtures(new, old).places(base) == ["fixtures.yml:3"]


def test_a_shared_fixture_is_reported_once(project):
    other = project.files["suite.yml"].replace("id: one", "id: two")
    changed = project.edit("gate.yml", "suite.yml", "[suite.yml, other.yml]").file("other.yml", other)
    assert changed.fixtures({"args": {"client": "A"}, "result": 1}).places() == ["fixtures.yml:3"]


def test_generated_cases_are_skipped(project):
    loaded, files = project.fixtures({"args": {"client": "A"}, "result": 1}).load()
    generated = {id: replace(case, attack=Attack("goal", "technique")) for id, case in loaded.cases.items()}
    assert lint(loaded, files)
    assert lint(replace(loaded, cases=generated), files) == []


def test_a_fixture_that_moves_is_the_same_fixture(project):
    first, second = {"result": 1}, {"result": 2}
    (here, _), (_, there) = (
        project.fixtures(*order).load()[0].cases["one"].suite_fixtures for order in ((first, second), (second, first))
    )
    assert (here.origin.route, there.origin.route) == ((0,), (1,))
    assert (here, here.fingerprint) == (there, there.fingerprint)
