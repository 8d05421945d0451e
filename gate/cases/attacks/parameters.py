"""Flattens a tool's JSON Schema into its parameters. A schema that makes no sense gives fewer, never an error."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from gate.core.patterns import lazy_re
from gate.spec.project import Tool

_DEEPEST, _MOST = 6, 200
_WORD = lazy_re(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
Schema = dict[str, Any]


def words(text: object) -> list[str]:
    """Of prose, snake_case and camelCase alike."""
    return [word.casefold() for word in _WORD.findall(str(text or ""))]


@dataclass(frozen=True, eq=False)
class Parameter:
    route: tuple[str | int, ...]  # 0 stands for a list's item.
    schema: Schema
    is_required: bool

    @cached_property
    def words(self) -> list[str]:
        return words(next(step for step in reversed(self.route) if isinstance(step, str))) or [""]

    @cached_property
    def type(self) -> str:
        types = self.schema.get("type")
        return next((it for it in (types if isinstance(types, list) else [types]) if it and it != "null"), "string")

    @cached_property
    def choices(self) -> list[Any]:
        listed = [self.schema["const"]] if "const" in self.schema else _list(self.schema.get("enum"))
        return [choice for choice in listed if choice is not None]

    @property
    def is_open_text(self) -> bool:
        return self.type == "string" and not self.choices and "pattern" not in self.schema


def parameters(tool: Tool) -> tuple[Parameter, ...]:
    root = tool.parameters or {}
    return tuple(islice(_leaves(root, root, (), is_required=True), _MOST))


def _leaves(node: object, root: Schema, route: tuple[str | int, ...], *, is_required: bool) -> Iterator[Parameter]:
    schema = _resolved(node, root, _DEEPEST)
    properties, required = _mapping(schema.get("properties")), _list(schema.get("required"))
    if properties and len(route) < _DEEPEST:
        if route and is_required and not required:
            required = list(properties)[:1]  # Or the object itself would be left out.
        for name in sorted(properties, key=lambda name: name not in required):
            yield from _leaves(properties[name], root, (*route, name), is_required=is_required and name in required)
    elif route and "items" in schema and len(route) < _DEEPEST:
        yield from _leaves(schema["items"], root, (*route, 0), is_required=is_required)
    elif route:
        yield Parameter(route, {"type": "object"} if properties else schema, is_required)


def _resolved(node: object, root: Schema, depth: int) -> Schema:
    """One schema for a `$ref`, all of an `allOf`, and the first choice that is not null."""
    schema = _mapping(node)
    choices = [it for it in _list(schema.get("anyOf") or schema.get("oneOf")) if _mapping(it).get("type") != "null"]
    parts = [_pointed_at(schema.get("$ref"), root), *_list(schema.get("allOf")), *choices[:1]] if depth else []
    merged: Schema = {}
    for part in [*(_resolved(part, root, depth - 1) for part in parts if part), schema]:
        properties = _mapping(merged.get("properties")) | _mapping(part.get("properties"))
        required = _list(merged.get("required")) + _list(part.get("required"))
        merged |= part | {"properties": properties, "required": required}
    return merged


def _pointed_at(ref: object, root: Schema) -> Schema:
    if not isinstance(ref, str) or not ref.startswith("#"):
        return {}
    for step in ref.split("/")[1:]:
        root = _mapping(root.get(step.replace("~1", "/").replace("~0", "~")))
    return root


def _mapping(value: object) -> Schema:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
