"""The keywords that the gate applies itself, to bound their time, judge as the library's own do."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from gate.checks.base import CannotJudge
from gate.checks.engines import schemas
from gate.checks.engines.schemas import first_error
from tests.properties.seeded import SEEDED

KEYS, LEAVES = st.sampled_from(["a", "ab", "b", "x1"]), st.sampled_from([0, 1, 1.0, True, False, None, "a", "1"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=5)
BY_PATTERN = {"properties": {"b": True}, "patternProperties": {"^a": {"type": "number"}}}
SCHEMAS = [
    {"uniqueItems": True},
    BY_PATTERN,
    BY_PATTERN | {"additionalProperties": False},
    BY_PATTERN | {"additionalProperties": {"type": "string"}},
    {"$schema": "https://json-schema.org/draft/2020-12/schema", "pattern": "^a", "items": {"$ref": "#"}},
]


@SEEDED
@given(VALUES | st.lists(LEAVES, min_size=2, max_size=2) | st.dictionaries(KEYS, LEAVES))
def test_the_verdict_is_the_librarys(document):
    for schema in SCHEMAS:
        assert (first_error(json.dumps(schema), document) is None) == Draft202012Validator(schema).is_valid(document)


def test_references_that_double_at_each_step_run_out_of_time(monkeypatch):
    monkeypatch.setattr(schemas, "_SECONDS", 0.02)
    steps = {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    with pytest.raises(CannotJudge, match="the schema took over"):
        first_error(json.dumps({"$ref": "#/$defs/0", "$defs": steps | {"40": {}}}), 1)
