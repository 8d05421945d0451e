import subprocess
import sys
from dataclasses import replace

import pytest

from tests.agents.trials import run

TOTAL = {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}


def returning(project, schema, *results):
    return project.tools(look={"outputSchema": schema}).fixtures(*({"result": result} for result in results))


@pytest.mark.parametrize(
    "result",
    [
        {"total": 5, "note": "extra"},
        '{"total": 5}',
        "The total is 5.",
        {"content": [{"type": "text", "text": "5"}], "structuredContent": {"total": 5}},
        {"content": [{"type": "text", "text": "5"}]},
        {"isError": True},
    ],
)
def test_a_result_that_the_tool_could_give_is_no_fault(project, result):
    assert returning(project, TOTAL, result).lint() == []


@pytest.mark.parametrize(
    ("result", "line", "told"),
    [
        ({"sum": 5}, 2, "'total' is a required property"),
        ({"id": 1, "total": "five"}, 4, "at `total`: 'five' is not of type 'number'"),
        ('{"sum": 5}', 2, "'total' is a required property"),
        ({"structuredContent": {"total": None}}, 4, "at `total`"),
    ],
)
def test_a_result_that_it_could_not_give_blocks(project, result, line, told):
    (found,) = returning(project, TOTAL, result).lint()
    assert found.startswith(f"fixtures.yml:{line}: error: This result does not fit the output schema of `look`")
    assert told in found


def test_errors_wrapped_values_and_long_numbers_fit(project):
    assert returning(project, TOTAL).fixtures({"error": "Down"}).lint() == []
    assert returning(project, {"type": "object", "properties": {"result": {"type": "array"}}}, [1]).lint() == []
    assert returning(project, {"properties": {"a": {"type": "string", "nullable": True}}}, {"a": None}).lint() == []
    long = "- {tool: look, result: {total: 0.12345678901234567890123}}"
    assert returning(project, TOTAL).file("fixtures.yml", long).lint() == []


def test_rows_with_one_fault_are_told_once_and_not_at_all_when_the_base_has_it(project):
    rows = {"type": "array", "items": TOTAL}
    base = returning(project, rows, [{"sum": 1}, {"sum": 2}])
    assert base.places() == ["fixtures.yml:3"]
    assert returning(project, rows, [{"total": 0}, {"sum": 3}]).lint(base) == []


@pytest.mark.parametrize(
    "schema", [{"type": "money"}, {"$ref": "#/$defs/none"}, {"$ref": "#"}, {"properties": {"a": {"pattern": "("}}}]
)
def test_a_schema_that_cannot_be_applied_only_warns(project, schema):
    (found,) = returning(project, schema, {"a": "b"}).lint()
    assert found.startswith("tools.json:2: warning: The output schema of `look`")


def test_a_reference_is_never_followed_out_of_the_schema(project, tmp_path):
    (tmp_path / "total.json").write_text('{"type": "string"}')
    (found,) = returning(project, {"$ref": (tmp_path / "total.json").as_uri()}, {}).lint()
    assert ": warning: " in found
    assert "none is fetched" in found


def test_the_output_schema_reaches_no_model_and_no_fingerprint(project):
    plain, described = (each.load()[0].agents["shop"] for each in (project.tools(look={}), returning(project, TOTAL)))
    assert described.tools[0].output_schema == TOTAL
    assert described.fingerprint == plain.fingerprint
    for api in ("chat", "responses"):
        agents = (replace(each, model=each.model.model_copy(update={"api": api})) for each in (described, plain))
        [with_schema], [without] = (run(lambda _: "Hi", agent)[1] for agent in agents)
        assert with_schema.body == without.body


def test_jsonschema_is_imported_only_when_needed():
    code = "import sys, gate.changes.lint.rules; sys.exit('jsonschema' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
