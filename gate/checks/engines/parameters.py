"""Whether any call that a tool's schema allows could match a set of `args`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, product
from typing import Any

from gate.core.arguments import matches
from gate.core.errors import quoted, suggest
from gate.core.json_values import Json, Route, as_list, as_object, pointed_at
from gate.text.display import as_json

# Schemas that all apply at once. A schema with `anyOf` has several such shapes, of which one is enough.
_Shape = tuple[Json, ...]

_ANYTHING: Json = {"additionalProperties": True}
_MOST_SHAPES = 64
_MOST_REFERENCES = 8
_TYPES = ("object", "array", "null", "boolean", "integer", "number", "string")
_ADMIT_NAMES = ("patternProperties", "propertyNames", "if", "dependentSchemas", "dependencies", "$dynamicRef")


@dataclass(frozen=True)
class Misfit:
    """Exactly one of `names`, `types` and `values` says what the schema wants at the route."""

    route: Route
    value: object
    names: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    values: tuple[object, ...] = ()


def explained(tool: str, misfit: Misfit, args: Mapping[str, object]) -> tuple[str, str]:
    """What is wrong, and what to do."""
    name = quoted(".".join(map(str, misfit.route)))
    if misfit.names:
        unused = [known for known in misfit.names if len(misfit.route) > 1 or known not in args]
        remedy = f"Did you mean {quoted(unused[0])}?" if len(unused) == 1 else suggest(str(misfit.route[-1]), unused)
        return f"{quoted(tool)} has no argument {name}", remedy
    value = misfit.value if isinstance(misfit.value, str) else as_json(misfit.value)
    if misfit.types:
        remedy = f"Give it a value of type {' or '.join(misfit.types)}."
    else:
        remedy = suggest(value, [each if isinstance(each, str) else as_json(each) for each in misfit.values])
    return f"{quoted(tool)} does not take {quoted(value)} for {name}", remedy


def allows_other_names(schema: Json) -> bool:
    """Only when it says so. Few tools bother with `additionalProperties: false`, and no model invents a name."""
    explicit = (schema.get(key, False) is not False for key in ("additionalProperties", "unevaluatedProperties"))
    return any(explicit) or any(key in schema for key in _ADMIT_NAMES)


class ParameterSchema:
    """What is not understood is taken to fit."""

    def __init__(self, root: Json, looks_in_lists: bool = False) -> None:
        """With `looks_in_lists`, a value also matches a list that has it."""
        self._looks_in_lists = looks_in_lists
        self._root = root
        self._shapes_by_id: dict[int, list[_Shape]] = {}
        self._seen: dict[tuple[Route, tuple[int, ...]], list[Misfit]] = {}

    def misfits(self, args: Mapping[str, object]) -> list[Misfit]:
        self._seen = {}
        return [misfit for misfit in self._against(args, [self._root], ()) if misfit.route]

    def _against(self, value: object, schemas: list[Any], route: Route) -> list[Misfit]:
        key = route, tuple(map(id, schemas))
        if key not in self._seen:
            self._seen[key] = []  # A list's items may refer back to the list.
            options = [list(self._in_shape(value, shape, route)) for shape in _joined(map(self.alternatives, schemas))]
            self._seen[key] = min(options, key=lambda found: (_is_wrong_type(found, route), len(found)))
        return self._seen[key]

    def _in_shape(self, value: object, shape: _Shape, route: Route) -> Iterator[Misfit]:
        is_list = any("array" in (as_list(part.get("type")) or [part.get("type")]) for part in shape)
        misfit = next(filter(None, (_of_value(value, part, route) for part in shape)), None)
        if misfit and self._looks_in_lists and is_list and not isinstance(value, list):
            yield from self._against(value, [part.get("items") for part in shape], route)
        elif misfit:
            yield misfit
        elif isinstance(value, Mapping):
            yield from self._in_object(value, shape, route)
        elif isinstance(value, list):
            schemas = [part.get("items") for part in shape if "prefixItems" not in part]
            for index, item in enumerate(value):
                yield from self._against(item, schemas, (*route, index))

    def _in_object(self, value: Mapping[str, object], shape: _Shape, route: Route) -> Iterator[Misfit]:
        declared = [pair for part in shape for pair in properties_of(part).items()]
        for key, item in value.items():
            schemas = [schema for name, schema in declared if name == key]
            if schemas := schemas or [schema for name, schema in declared if matches({key: None}, {name: None})]:
                yield from self._against(item, schemas, (*route, key))
            elif declared and not any(map(allows_other_names, shape)):
                yield Misfit((*route, key), item, names=tuple(dict(declared)))

    def alternatives(self, schema: object, references: int = 0) -> list[_Shape]:
        if not isinstance(schema, dict) or references > _MOST_REFERENCES:
            return [(_ANYTHING,)]
        if id(schema) not in self._shapes_by_id:
            factors: list[list[_Shape]] = [[(schema,)]]
            if "$ref" in schema:
                factors.append(self.alternatives(pointed_at(schema["$ref"], self._root), references + 1))
            factors += [self.alternatives(part, references) for part in as_list(schema.get("allOf"))]
            for parts in filter(None, (as_list(schema.get("anyOf")), as_list(schema.get("oneOf")))):
                factors.append([shape for part in parts for shape in self.alternatives(part, references)])
            self._shapes_by_id[id(schema)] = _joined(factors)
        return self._shapes_by_id[id(schema)]


def _joined(factors: Iterable[list[_Shape]]) -> list[_Shape]:
    choices = list(islice(product(*factors), _MOST_SHAPES + 1))
    shapes = [tuple({id(part): part for shape in choice for part in shape}.values()) for choice in choices]
    return shapes if len(shapes) <= _MOST_SHAPES else [(_ANYTHING,)]


def _is_wrong_type(found: list[Misfit], route: Route) -> bool:
    """Such an alternative, as the `null` of an optional value, is the least likely to be the one that was meant."""
    return any(misfit.types and misfit.route == route for misfit in found)


def _of_value(value: object, schema: Json, route: Route) -> Misfit | None:
    if value is None and schema.get("nullable"):
        return None
    values = [schema["const"]] if "const" in schema else as_list(schema.get("enum"))
    if values and not any(_same(value, allowed) for allowed in values):
        return Misfit(route, value, values=tuple(values))
    types = tuple(str(name).lower() for name in as_list(schema.get("type")) or [schema.get("type")])
    if not values and all(name in _TYPES and not _could_be(value, name) for name in types):
        return Misfit(route, value, types=types)
    return None


def _could_be(value: object, type: str) -> bool:
    if value is None or isinstance(value, Mapping | list):
        return type == ("null" if value is None else "array" if isinstance(value, list) else "object")
    candidates: dict[str, list[object]] = {"string": [value], "boolean": [True, False]}
    with suppress(ArithmeticError, ValueError):
        if (number := Decimal(str(value))).is_finite() and number.adjusted() < 400:
            candidates |= {"integer": [int(number)], "number": [int(number), float(number), value]}
    return any(_same(value, candidate) for candidate in candidates.get(type, ()))


def _same(expected: object, actual: object) -> bool:
    return matches({"": expected}, {"": actual})


def properties_of(schema: Json) -> dict[str, object]:
    """A name that is only `required` is declared too."""
    described = as_object(schema.get("properties"))
    return {**dict.fromkeys(map(str, as_list(schema.get("required")))), **described} if described else {}
