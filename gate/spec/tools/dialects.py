"""Rewrites the schemas of Gemini and OpenAPI as JSON Schema."""

from collections.abc import Callable
from typing import Any

from pydantic.alias_generators import to_camel

_ONE = ("items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames", "prefixItems")
_SEVERAL = ("anyOf", "oneOf", "allOf")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
_NOT_FOR_MODELS = ("nullable", "propertyOrdering", "xml", "externalDocs", "discriminator")


def with_parts(schema: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """With each schema that it holds changed. An `enum` or a `default` is data, and stays."""
    changed = dict(schema)
    for key, value in schema.items():
        if key in _BY_NAME and isinstance(value, dict):
            changed[key] = {name: change(part) for name, part in value.items()}
        elif key in (*_ONE, *_SEVERAL):
            changed[key] = list(map(change, value)) if isinstance(value, list) else change(value)
    return changed


def as_json_schema(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    given = {to_camel(key) if "_" in key else key: it for key, it in schema.items() if not key.startswith("x-")}
    plain = with_parts({key: it for key, it in given.items() if key not in _NOT_FOR_MODELS}, as_json_schema)
    if isinstance(kind := plain.get("type"), str):
        plain["type"] = "string" if kind == "file" else kind.lower()
        if given.get("nullable") is True:
            plain["type"] = [plain["type"], "null"]
        if kind == "TYPE_UNSPECIFIED":
            del plain["type"]
    for key in _COUNTS:  # Google writes 64-bit numbers as text.
        if isinstance(count := plain.get(key), str) and count.isdecimal() and len(count) < 20:
            plain[key] = int(count)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(plain.get(flag), bool) and plain.pop(flag) and bound in plain:
            plain[flag] = plain.pop(bound)
    return plain
