"""A tool's parameters, as each server takes them."""

import re

from gate.core.json_values import Json, as_list, as_object, as_objects, as_text, dump
from gate.model.formats.reply import paragraphs

_COMBINERS = ("allOf", "anyOf", "oneOf")


def object_schema(parameters: object) -> Json:
    """Servers refuse a schema without `type` or `properties`, though the arguments are an object in any case."""
    schema = dict(as_object(parameters))
    schema.setdefault("type", "object")
    schema.setdefault("properties", {})
    return schema


def with_object_schema(tool: Json) -> Json:
    return tool | {"parameters": object_schema(tool["parameters"])} if "parameters" in tool else tool


def flat_schema(parameters: object) -> Json:
    """Claude refuses `allOf`, `anyOf` and `oneOf` at the top. Their properties move up, and the rest is told."""
    schema = object_schema(parameters)
    if not (combined := {key: schema.pop(key) for key in _COMBINERS if key in schema}):
        return schema
    found: dict[str, list[object]] = {}
    for branch in (branch for branches in combined.values() for branch in as_objects(branches)):
        for name, each in as_object(branch.get("properties")).items():
            found[name] = [*(other for other in found.get(name, ()) if other != each), each]
    moved = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in found.items()}
    told = paragraphs([as_text(schema.get("description")), f"The arguments must also fit: {dump(combined)}"])
    return schema | {"properties": moved | as_object(schema["properties"]), "description": told}


def from_gemini_schema(schema: Json) -> Json:
    """The JSON Schema for one of Gemini's own, which has its types in capitals and says `nullable`."""
    fields = camel_keys(schema)
    if kind := as_text(fields.pop("type", None)).lower().replace("type_unspecified", ""):
        fields["type"] = [kind, "null"] if fields.get("nullable") else kind
    fields.pop("nullable", None)
    for key, value in list(fields.items()):
        if key in ("items", "additionalProperties") and isinstance(value, dict):
            fields[key] = from_gemini_schema(value)
        elif key in ("properties", "defs"):
            fields[key] = {name: from_gemini_schema(as_object(each)) for name, each in as_object(value).items()}
        elif key == "anyOf":
            fields[key] = [from_gemini_schema(as_object(each)) for each in as_list(value)]
        elif key == "ref":
            fields[key] = as_text(value).replace("#/defs/", "#/$defs/")
        elif key.startswith(("min", "max")) and as_text(value).isdecimal():
            fields[key] = int(value)
    return {f"${key}" if key in ("ref", "defs") else key: value for key, value in fields.items()}


def camel_keys(fields: Json) -> Json:
    """Google's servers take `function_call` for `functionCall`, and its clients send both. Null is as if left out."""
    return {
        re.sub(r"_([a-z])", lambda found: found[1].upper(), key): value
        for key, value in fields.items()
        if value is not None
    }
