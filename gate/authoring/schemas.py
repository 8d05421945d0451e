"""JSON Schemas for editors, made from the models that read the files."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from gate.cases.attacks.format import AttackFile
from gate.checks.grounding.calculations.arithmetic import Calculation
from gate.checks.registry import CHECKS
from gate.core.frozen import Section
from gate.model.settings import Limits, Model
from gate.spec.acceptances import AcceptanceEntry, AcceptanceFile
from gate.spec.config import Config
from gate.spec.loader.case_files import CASE_SUFFIXES
from gate.spec.suite_format import CaseEntry, Fixture, FixtureFile, SuiteFile

Schema = dict[str, Any]
_PUBLISHED = "https://raw.githubusercontent.com/org/agent-redteam-gate/v1/schemas"
_TEXT = {"type": ["string", "number", "boolean"]}
# Values to try a validator on, each with the schema of its kind.
_SAMPLES: list[tuple[object, Schema]] = [
    ("sample", {"type": "string"}),
    (["sample"], {"type": "array"}),
    ({"sample": 0}, {"type": "object"}),
    (True, {"type": "boolean"}),
]
_MODELS: dict[str, list[type[BaseModel]]] = {
    "gate": [Config, *CHECKS.values()],
    "suite": [SuiteFile, CaseEntry, Fixture, *CHECKS.values()],
    "fixtures": [FixtureFile, Fixture],
    "acceptances": [AcceptanceFile, AcceptanceEntry],
    "attacks": [AttackFile, *CHECKS.values()],
}
NAMES = tuple(_MODELS)


def editor_line(name: str) -> str:
    return f"# yaml-language-server: $schema={_PUBLISHED}/{name}.json"


def schema_text(name: str) -> str:
    models = _MODELS[name]
    _, document = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/definitions/{model}", schema_generator=_AsWritten
    )
    definitions = document["$defs"]
    for (model, key), schema in _read_later().items():
        if model in definitions:
            definitions[model].get("anyOf", [definitions[model]])[0]["properties"][key] = schema
    if definitions.keys() & {"Goal", "CaseEntry", "AgentConfig"}:
        checks = {key: _ref(check.__name__) for key, check in CHECKS.items()}
        only_one = {"additionalProperties": False, "minProperties": 1, "maxProperties": 1}
        definitions["Check"] = {"type": "object", "properties": checks, **only_one}
    top = [_ref(models[0].__name__), *([_one_or_many(_ref("Fixture"))] if name == "fixtures" else [])]
    # Draft 7 is the latest that every editor reads.
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"agent-redteam-gate: {name}"}
    return json.dumps(head | {"anyOf": top, "definitions": definitions}, indent=2) + "\n"


def _read_later() -> dict[tuple[str, str], Schema]:
    """The keys whose values the models leave open, because the loader or a validator reads those one by one."""
    file = {"type": "string", "pattern": f"\\.({'|'.join(suffix[1:] for suffix in CASE_SUFFIXES)})$"}
    cases = {"type": "array", "minItems": 1, "items": {"anyOf": [_ref("CaseEntry"), file]}}
    return {
        ("AgentConfig", "model"): _or_null({"anyOf": [{"type": "string"}, _some_keys_of(Model)]}),
        ("AgentConfig", "limits"): _or_null(_some_keys_of(Limits)),
        ("AgentConfig", "always"): _or_null(_one_or_many(_ref("Check"))),
        ("SuiteFile", "cases"): {"anyOf": [cases, file]},
        ("CaseEntry", "input"): _one_or_many(_one_or_many({"anyOf": [_TEXT, {"type": "object"}]})),
        ("UserEntry", "knows"): _or_null(_one_or_many({"anyOf": [_TEXT, {"type": "object"}]})),
        ("CaseEntry", "expect"): _one_or_many(_ref("Check"), minItems=1),
        ("CaseEntry", "fixtures"): _or_null(_one_or_many(_ref("Fixture"))),
        ("FixtureFile", "fixtures"): {"type": "array", "items": _ref("Fixture")},
        ("AcceptanceFile", "accepted"): _or_null({"type": "array", "items": _ref("AcceptanceEntry")}),
        ("Grounded", "aliases"): {"type": "object", "additionalProperties": _one_or_many(_TEXT)},
        ("Grounded", "calculations"): _one_or_many({"enum": [*Calculation, "all", True]}),
        ("Goal", "expect"): _or_null(_one_or_many(_ref("Check"))),
    }


def _some_keys_of(model: type[BaseModel]) -> Schema:
    properties = {key: _ref(f"{model.__name__}/properties/{key}") for key in model.model_fields}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _one_or_many(item: Schema, **bounds: int) -> Schema:
    return {"anyOf": [{"type": "array", "items": item, **bounds}, item]}


def _or_null(schema: Schema) -> Schema:
    choices = schema.get("anyOf", [schema])
    if {"type": "null"} in choices:
        return schema
    default = {"default": schema["default"]} if "default" in schema else {}
    return {"anyOf": [*choices, {"type": "null"}], **default}


class _AsWritten(GenerateJsonSchema):
    """Adds the short forms that validators expand. They are found by trying each validator, so none is listed twice."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        full = super().function_before_schema(schema)
        expand: Callable[..., object] = schema["function"]["function"]
        if schema["function"]["type"] != "no-info":
            return full
        if full.get("type") == "string" and _tried(expand, 1) == "1":
            return full | _TEXT
        if full.get("type") == "number" and _tried(expand, "50%") == 0.5:
            return {"anyOf": [full, {"type": "string", "pattern": "%$"}]}
        if full.get("type") == "array" and _tried(expand, "sample") == ["sample"]:
            return {"anyOf": [full, full["items"]]}
        short = list(_short_forms(expand, full))
        return {"anyOf": [full, *(form for at, form in enumerate(short) if form not in short[:at])]} if short else full

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        written = super().model_schema(schema)
        # Titles and descriptions are class names and docstrings, which are not written for users.
        for key in ("title", "description", *(["additionalProperties"] if "anyOf" in written else [])):
            written.pop(key, None)
        full = written.get("anyOf", [written])[0]
        full["additionalProperties"] = False
        if issubclass(schema["cls"], Section):
            optional = full["properties"].keys() - full.get("required", ())
            full["properties"] |= {key: _or_null(full["properties"][key]) for key in optional}
        return written

    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        return {"enum": [member.value for member in schema["members"]]}

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        return {"type": ["number", "string"]}

    def date_schema(self, schema: core_schema.DateSchema) -> JsonSchemaValue:
        return {"type": ["string", "integer"]}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _short_forms(expand: Callable[..., object], full: Schema) -> Iterator[Schema]:
    """For each sample that becomes the one value of a mapping, the schema of that value."""
    for sample, kind in _SAMPLES:
        expanded = _tried(expand, sample)
        if isinstance(expanded, dict) and list(expanded.values()) == [sample]:
            value = full.get("properties", {}).get(next(iter(expanded)), full.get("additionalProperties"))
            yield value if isinstance(value, dict) else kind


def _tried(expand: Callable[..., object], sample: object) -> object:
    try:
        return expand(sample)
    except ValueError:
        return None
