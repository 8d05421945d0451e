"""Every search with a schema's pattern goes through the engine that has a time limit."""

import json

import pytest
from jsonschema import Draft202012Validator

from gate.checks.base import CannotJudge
from gate.checks.engines import schemas
from gate.checks.engines.schemas import bounded_patterns, first_error

BY_KEY = {"patternProperties": {"^a": {}}}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}


@pytest.fixture
def searched(monkeypatch):
    """The searches of the bounded engine, which here finds everything. Python's own would not find `^a` in `b`."""
    searches = []
    monkeypatch.setattr(schemas, "is_found", lambda pattern, text: not searches.append(text))
    return searches


@pytest.mark.parametrize(
    "schema",
    [
        {"unevaluatedProperties": False} | BY_KEY,
        DRAFT_2019 | {"unevaluatedProperties": False} | BY_KEY,
        {"allOf": [DRAFT_7 | {"additionalProperties": False} | BY_KEY]},
        {"allOf": [DRAFT_7 | {"propertyNames": {"pattern": "^a"}}]},
    ],
)
def test_wherever_it_is_in_the_schema(schema, searched):
    assert first_error(json.dumps(schema), {"b": 1}) is None
    assert searched


def test_another_validator_is_bounded_only_when_that_is_asked_for(searched):
    validator = Draft202012Validator({"pattern": "^a"})
    with bounded_patterns():
        assert validator.is_valid("b")
    assert not validator.is_valid("c")
    assert searched == ["b"]


def test_many_searches_share_the_time_of_one_document(monkeypatch):
    monkeypatch.setattr(schemas, "_SECONDS", -1)
    with bounded_patterns(), pytest.raises(CannotJudge, match="the schema took over"):
        Draft202012Validator(BY_KEY).is_valid({"a": 1})
