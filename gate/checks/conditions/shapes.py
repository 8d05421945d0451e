"""What is known of a value before any trial: from a JSON Schema, from examples of it, or from the condition itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gate.checks.engines.parameters import ParameterSchema, allows_other_names, properties_of
from gate.core.json_values import Json, as_list

_JSON_TYPES = ("object", "array", "string", "number", "boolean", "null")


@dataclass(frozen=True)
class Option:
    """One thing that a value may be. This one is known by its type alone, or with None not at all."""

    type: str | None = None

    def fields(self) -> Mapping[str, "Shape"] | None:
        """None when it may have any."""
        return None

    def items(self) -> "Shape":
        return UNKNOWN

    def choices(self) -> list[Any]:
        """Its only values, if it is limited to some."""
        return []


Shape = tuple[Option, ...]
UNKNOWN: Shape = (Option(),)


@dataclass(frozen=True)
class Specimen(Option):
    value: Any = None

    def fields(self) -> Mapping[str, Shape] | None:
        return {str(key): like(item) for key, item in self.value.items()} or None

    def items(self) -> Shape:
        return like(*self.value)


@dataclass(frozen=True)
class Built(Option):
    """A list of `of`, or an object with those `parts`."""

    of: Shape = UNKNOWN
    parts: Mapping[str, Shape] = field(default_factory=dict)
    tool: str | None = None  # Set on one of `calls`.

    def fields(self) -> Mapping[str, Shape] | None:
        return self.parts

    def items(self) -> Shape:
        return self.of


@dataclass(frozen=True)
class NameOfTool(Option):
    pass


@dataclass(frozen=True)
class _Described(Option):
    parts: tuple[Json, ...] = ()  # Schemas that all apply.
    root: ParameterSchema = field(default_factory=lambda: ParameterSchema({}))

    def fields(self) -> Mapping[str, Shape] | None:
        if any(map(allows_other_names, self.parts)):
            return None
        found: dict[str, Shape] = {}
        for name, schema in (pair for part in self.parts for pair in properties_of(part).items()):
            found[name] = (*found.get(name, ()), *_options(schema, self.root))
        return found or None

    def items(self) -> Shape:
        schemas = (part["items"] for part in self.parts if "items" in part and "prefixItems" not in part)
        return tuple(option for schema in schemas for option in _options(schema, self.root)) or UNKNOWN

    def choices(self) -> list[Any]:
        return next(filter(None, (as_list(part.get("enum")) for part in self.parts)), [])


def like(*examples: Any) -> Shape:
    """Null is no example: it stands in for a value of any shape."""
    return tuple(Specimen(_type_of(each), each) for each in examples if each is not None) or UNKNOWN


def _type_of(value: object) -> str:
    kinds = {"boolean": bool, "number": int | float, "array": list | tuple, "object": Mapping}
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), "string")


def described_by(schema: Json | None) -> Shape:
    return tuple(_options(schema, ParameterSchema(schema))) if schema else UNKNOWN


def _options(schema: object, root: ParameterSchema) -> Iterator[Option]:
    for parts in root.alternatives(schema):
        written = next((as_list(it["type"]) or [it["type"]] for it in parts if "type" in it), [])
        written = written or ["object" if any(map(properties_of, parts)) else "any"]
        for name in (str(each).lower().replace("integer", "number") for each in written):
            yield _Described(name, parts, root) if name in _JSON_TYPES else Option()
