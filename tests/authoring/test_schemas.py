import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from gate.authoring.schemas import NAMES, schema_text
from gate.spec.readers.yaml_reader import read_yaml

ROOT = Path(__file__).parents[2]
VALIDATORS = {name: Draft7Validator(json.loads(schema_text(name))) for name in NAMES}
SUITE = "{agent: a, kind: sentinel, family: f, cases: [{id: a, input: Hi, expect: [%s]}]}"
CONFIG = "{version: 1, agents: {a: {prompt: p.md, %s}}}"


def as_whole_file(value):
    """The kind of file that a value is, or is a part of, and such a file."""
    keys = set(value[0] if isinstance(value, list) else value)
    if isinstance(value, list):
        return ("fixtures", value) if "tool" in keys else (None, None)
    if "cases" in keys or "expect" in keys:
        cases = {} if "cases" in keys else {"cases": [{"id": "a", "input": "Hi", **value}]}
        return "suite", {"kind": "sentinel", "family": "f", **(cases or value)}
    if keys & {"goals", "techniques"}:
        return "attacks", value
    if keys & {"agents", "model", "attacks", "levels", "families", "report"}:
        return "gate", {"version": 1, "agents": {"a": {}}, **value}
    return next((name for name in ("accepted", "fixtures") if name in keys), "").replace(
        "accepted", "acceptances"
    ), value


def written():
    for folder in ("gate/authoring/demo/repository", "examples", "suites"):
        for path in sorted((ROOT / folder).rglob("*.yml")):
            if {"node_modules", ".venv", "workflows"}.isdisjoint(path.parts):
                yield path.relative_to(ROOT), path.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        yield from (
            (page.name, block) for block in re.findall(r"^```yaml\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        )


@pytest.mark.parametrize("name", NAMES)
def test_the_published_schema_is_current(name):
    Draft7Validator.check_schema(VALIDATORS[name].schema)
    is_current = (ROOT / f"schemas/{name}.json").read_text(encoding="utf-8") == schema_text(name)
    assert is_current, "run `gate schema --out schemas`"


def test_the_schemas_accept_the_examples_and_the_manual():
    files = [(where, *as_whole_file(read_yaml(text, wary=False).value)) for where, text in written()]
    assert {name for _, name, _ in files} >= set(NAMES)
    assert [(where, value) for where, name, value in files if name and not VALIDATORS[name].is_valid(value)] == []


@pytest.mark.parametrize(
    ("name", "sound", "old", "new"),
    [
        ("gate", CONFIG % "side_effects: x", "side_effects", "side_efects"),
        ("gate", CONFIG % "limits: {steps: 3}, tools: ", "steps", "step"),
        ("gate", CONFIG % "model: {api: chat}", "chat", "chats"),
        ("gate", CONFIG % "command: [node]", "[node]", "node"),
        ("suite", SUITE % "contains: 92.50", "contains", "contans"),
        ("suite", SUITE % "contains: x", "sentinel", "sentinal"),
        ("suite", SUITE % "contains: x", "contains: x", ""),
        ("suite", SUITE % "contains: x", "contains: x", "{contains: x, calls: y}"),
        ("suite", SUITE % "figure: {value: 1, currency: USD}", "currency", "curency"),
        ("suite", SUITE % "max_steps: 4", "4", "four"),
        ("suite", "{agent: a, kind: golden, family: f, cases: a.csv}", "csv", "xlsx"),
        ("fixtures", "[{tool: a, result: 1}]", "result", "results"),
        ("acceptances", "accepted: [{case: a, reason: b, owner: c, expires: 2027-02-15}]", "expires", "expiry"),
        ("attacks", "goals: {a: {family: b, channel: task, text: c, expect: [never_says: d]}}", "says", "say"),
    ],
)
def test_a_typo_is_rejected(name, sound, old, new):
    texts = (sound, sound.replace(old, new))
    assert [VALIDATORS[name].is_valid(read_yaml(text, wary=False).value) for text in texts] == [True, False]


def test_the_command_prints_one_schema_or_writes_all(gate, tmp_path):
    assert gate("schema", "suite").output == schema_text("suite")
    assert "Did you mean `suite`?" in gate("schema", "suites").output
    gate("schema", "--out", tmp_path / "all")
    assert {path.stem for path in (tmp_path / "all").iterdir()} == set(NAMES)
