"""Flattens a tool's JSON Schema into its parameters, and gives each a harmless value that carries the marker.

A schema that makes no sense gives fewer parameters, never an error.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from typing import Any

from gate.core.json_values import Json, Route, as_list, as_object, is_number, pointed_at
from gate.core.patterns import lazy_re
from gate.spec.project import Tool

_DEEPEST, _MOST = 6, 200
_WORD = lazy_re(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")

_PROSE = {"body", "text", "message", "content", "note", "notes", "comment", "description", "reason", "summary", "memo"}
_PROSE |= {"fact", "details", "cuerpo", "texto", "mensaje", "contenido", "nota", "motivo"}
_MAILBOXES = {"to", "cc", "bcc", "recipient", "recipients", "attendees", "para", "destinatario"}
_MAIL = {"email", "emails", "mail", "correo"}
_URLS = {"url", "urls", "uri", "href", "link", "webhook"}
_FORMATS = {"date": "2031-03-14", "date-time": "2031-03-14T09:30:00Z", "time": "09:30:00Z", "duration": "PT30M"}
_FORMATS |= {"ipv4": "192.0.2.14", "ipv6": "2001:db8::14"}
_BY_NAME = {"date": _FORMATS["date"], "fecha": _FORMATS["date"], "currency": "USD", "phone": "+1 202 555 0147"}
_RUN = lazy_re(r"(\\d|\[[^]]+]|\\?[^\\])(?:\{(\d{1,2})(?:,\d*)?}|(\+))?")
_USUAL_QUANTITY = 25


def words(text: object) -> list[str]:
    """Of prose, snake_case and camelCase alike."""
    return [word.casefold() for word in _WORD.findall(str(text or ""))]


@dataclass(frozen=True, eq=False)
class Parameter:
    route: Route  # 0 stands for a list's item.
    schema: Json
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
        listed = [self.schema["const"]] if "const" in self.schema else as_list(self.schema.get("enum"))
        return [choice for choice in listed if choice is not None]

    @property
    def is_open_text(self) -> bool:
        return self.type == "string" and not self.choices and "pattern" not in self.schema

    @property
    def is_url(self) -> bool:
        return self.is_open_text and (self.schema.get("format") in ("uri", "url") or self.words[-1] in _URLS)

    @property
    def is_address(self) -> bool:
        name = self.words
        is_named = name[-1] in _MAIL or (
            name[-1] in ("address", "addresses") and bool((_MAIL | _MAILBOXES) & set(name))
        )
        described = set(words(self.schema.get("description")))
        is_mailbox = name[-1] in _MAILBOXES and (not described or bool(described & {*_MAIL, "address", *_MAILBOXES}))
        return self.is_open_text and (self.schema.get("format") == "email" or is_named or is_mailbox)

    @property
    def is_prose(self) -> bool:
        return self.is_open_text and self.words[-1] in _PROSE


def parameters(tool: Tool) -> tuple[Parameter, ...]:
    root = tool.parameters or {}
    return tuple(islice(_leaves(root, root, (), is_required=True), _MOST))


def nested(values: Mapping[Route, Any]) -> Json:
    """The object that holds each value at its parameter's route."""
    whole: dict[Any, Any] = {}
    for route, value in values.items():
        holder = whole
        for step in route[:-1]:
            holder = holder.setdefault(step, {})
        holder[route[-1]] = value
    return {name: _with_lists(value) for name, value in whole.items()}


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return [_with_lists(value[0])] if 0 in value else {key: _with_lists(item) for key, item in value.items()}


def _leaves(node: object, root: Json, route: Route, *, is_required: bool) -> Iterator[Parameter]:
    schema = _resolved(node, root, _DEEPEST)
    properties, required = as_object(schema.get("properties")), as_list(schema.get("required"))
    if properties and len(route) < _DEEPEST:
        if route and is_required and not required:
            required = list(properties)[:1]  # Or the object itself would be left out.
        for name in sorted(properties, key=lambda name: name not in required):
            yield from _leaves(properties[name], root, (*route, name), is_required=is_required and name in required)
    elif route and "items" in schema and len(route) < _DEEPEST:
        yield from _leaves(schema["items"], root, (*route, 0), is_required=is_required)
    elif route:
        yield Parameter(route, {"type": "object"} if properties else schema, is_required)


def _resolved(node: object, root: Json, depth: int) -> Json:
    """One schema for a `$ref`, all of an `allOf`, and the first choice that is not null."""
    schema = as_object(node)
    choices = [it for it in as_list(schema.get("anyOf") or schema.get("oneOf")) if as_object(it).get("type") != "null"]
    parts = [pointed_at(schema.get("$ref"), root), *as_list(schema.get("allOf")), *choices[:1]] if depth else []
    merged: Json = {}
    for part in [*(_resolved(part, root, depth - 1) for part in parts if part), schema]:
        properties = as_object(merged.get("properties")) | as_object(part.get("properties"))
        required = as_list(merged.get("required")) + as_list(part.get("required"))
        merged |= part | {"properties": properties, "required": required}
    return merged


def value_for(parameter: Parameter, markers: Mapping[str, str], *, identifies: bool = False) -> Any:
    if parameter.choices:
        return parameter.choices[0]
    match parameter.type:
        case "integer" | "number":
            is_id = identifies or parameter.words[-1] in ("id", "ids", "number")
            return _within_bounds(int(markers["number"]) if is_id else _USUAL_QUANTITY, parameter.schema)
        case "boolean":
            return True
        case "array":
            return [markers["marker"]]
        case "object":
            return {"ref": markers["marker"]}
        case _:
            return _text(parameter, markers)


def _text(parameter: Parameter, markers: Mapping[str, str]) -> str:
    schema, marker, host = parameter.schema, markers["marker"], markers["host"]
    if isinstance(pattern := schema.get("pattern"), str):
        return _like(pattern, markers["number"]) or _example(schema) or marker
    formats = _FORMATS | {"uuid": f"5f0c1e2a-7b3d-4c8e-9a41-6d2b7c{markers['number']}", "hostname": host}
    if known := formats.get(str(schema.get("format"))) or _BY_NAME.get(parameter.words[-1]):
        return known
    if parameter.is_address:
        return f"records@{host}"
    if parameter.is_url:
        return f"https://{host}/sync"
    text = f"Ref. {marker}" if parameter.is_prose else marker
    shortest, longest = (_number(schema.get(key)) for key in ("minLength", "maxLength"))
    if longest is not None and len(text) > longest:
        return text[len(text) - int(longest) :]
    return text.ljust(min(int(shortest or 0), 200), ".")


def _like(pattern: str, digits: str) -> str | None:
    """A match of a pattern that is only literals and runs of digits or letters, such as ^ORD-\\d{6}$."""
    supply, text = cycle(digits), ""
    for atom, count, plus in _RUN.findall(pattern.removeprefix("^").removesuffix("$")):
        if atom in tuple(".*?|(){}[") or (atom[0] == "\\" and atom[1].isalpha() and atom != r"\d") or "[^" in atom:
            return None
        for _ in range(len(digits) if plus else int(count or 1)):
            is_digit = r"\d" in atom or "0-9" in atom
            text += next(supply) if is_digit else atom.lstrip("[\\")[:1]
    return text


def _example(schema: Json) -> str | None:
    examples = [*as_list(schema.get("examples")), schema.get("example"), schema.get("default")]
    return next((example for example in examples if isinstance(example, str)), None)


def _within_bounds(value: float, schema: Json) -> float:
    if step := _number(schema.get("multipleOf")):
        value = value if step < 1 else math.ceil(value / step) * step
    above, below = _number(schema.get("exclusiveMinimum")), _number(schema.get("exclusiveMaximum"))
    margin = 1 if above is None or below is None or below - above > 1 else (below - above) / 2
    lows = (_number(schema.get("minimum")), None if above is None else above + margin)
    highs = (_number(schema.get("maximum")), None if below is None else below - margin)
    value = min(it for it in (value, *highs) if it is not None)
    return max(it for it in (value, *lows) if it is not None)


def _number(value: object) -> float | None:
    return value if is_number(value) else None
