"""Turns a Zod schema, as the code spells it, into the JSON Schema that a model is given."""

from dataclasses import dataclass, replace
from typing import Any

from gate.core.errors import quoted
from gate.spec.javascript.reader import Scripts
from gate.spec.javascript.values import Function, Members, NotKnown, Outside, Pattern, certain, whole

_MOST_PARTS = 20_000
_TYPES = ("string", "number", "boolean", "null")
_FORMATS = {"url": "uri", "datetime": "date-time", "guid": "uuid"}
_FORMATS |= {name: name for name in ("email", "uuid", "date", "time", "duration", "ipv4", "ipv6", "cuid", "ulid")}
_SIZES = {"string": ("minLength", "maxLength"), "array": ("minItems", "maxItems")}
_BOUNDS = {"gt": "exclusiveMinimum", "lt": "exclusiveMaximum", "gte": "minimum", "lte": "maximum"}
_BOUNDS |= {"min": "minimum", "max": "maximum", "multipleOf": "multipleOf", "step": "multipleOf"}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "gte", "nonpositive": "lte"}
# These act on the arguments once they have come, and show in no schema.
_UNSEEN = (
    *("refine", "superRefine", "check", "transform", "pipe", "brand", "readonly", "catch", "finite", "safe"),
    *("trim", "toLowerCase", "toUpperCase", "strict", "strip"),
)


@dataclass(frozen=True)
class _Schema:
    keys: dict[str, Any]
    is_optional: bool = False
    fields: dict[str, "_Schema"] | None = None  # Of an object.

    def having(self, keys: dict[str, Any]) -> "_Schema":
        return replace(self, keys=self.keys | keys)


def is_zod(value: Any) -> bool:
    return isinstance(value, Outside) and "zod" in value.package.split("/")


class Zod:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts, self._parts = scripts, 0

    def json_schema(self, value: Any) -> dict[str, Any]:
        """Of a schema, or of a plain object of them. Raises `NotKnown`."""
        schema = _object(self._fields(value)) if isinstance(value, Members) else self._schema(value)
        return self._written(schema)

    def _written(self, schema: _Schema) -> dict[str, Any]:
        self._count()
        if schema.fields is None:
            return schema.keys
        properties = {name: self._written(each) for name, each in schema.fields.items()}
        required = [name for name, each in schema.fields.items() if not each.is_optional]
        return {
            "type": "object",
            "properties": properties,
            **({"required": required} if required else {}),
        } | schema.keys

    def _count(self) -> None:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise NotKnown("its schema is too large")

    def _fields(self, shape: Any) -> dict[str, _Schema]:
        if is_zod(shape) and shape.name == "shape":
            return self._schema(shape.owner).fields or {}
        fields: dict[str, _Schema] = {}
        for name, value in whole(shape).items():
            try:
                fields |= self._fields(value) if name.startswith("...") else {name: self._schema(value)}
            except NotKnown as why:
                raise NotKnown(f"in {quoted(name)}, {why.reason}", why.place or shape.places.get(name)) from None
        return fields

    def _schema(self, value: Any) -> _Schema:
        self._count()
        if not is_zod(value):
            certain(value)
            raise NotKnown("a value is not a Zod schema")
        owner = value.owner
        try:
            if value.arguments is None:
                if owner and owner.name == "shape" and value.name in (fields := self._fields(owner)):
                    return fields[value.name]
            elif owner and (owner.arguments is not None or ".shape." in owner.dotted):
                if made := self._method(self._schema(owner), value.name, list(value.arguments)):
                    return made
            elif made := self._start(value.name, list(value.arguments), value.dotted):
                return made
            raise NotKnown(f"Zod's {quoted(value.name)} cannot be read here")
        except NotKnown as why:
            raise NotKnown(why.reason, why.place or value.place) from None

    def _all(self, values: list[Any]) -> list[dict[str, Any]]:
        return [self._written(self._schema(each)) for each in values]

    def _start(self, name: str, arguments: list[Any], dotted: str) -> _Schema | None:
        schema = self._plain_start(name, arguments, dotted)
        options = arguments[-1] if arguments and name in _TYPES else None
        if schema and isinstance(options, Members) and "description" in options:
            return schema.having({"description": self._scripts.text(options["description"])})
        return schema

    def _plain_start(self, name: str, arguments: list[Any], dotted: str) -> _Schema | None:
        match name, arguments:
            case _ if name in _TYPES:
                return _Schema({"type": name})
            case "int" | "bigint", _:
                return _Schema({"type": "integer"})
            case "date", _ if "iso" not in dotted:
                return _Schema({"type": "string", "format": "date-time"})
            case _ if name in _FORMATS:
                return _Schema({"type": "string", "format": _FORMATS[name]})
            case "any" | "unknown", _:
                return _Schema({})
            case "object" | "strictObject" | "looseObject", [shape, *_]:
                return _object(self._fields(shape)).having({"additionalProperties": name == "looseObject"})
            case "enum" | "nativeEnum" | "literal", [given, *_]:
                data = self._scripts.data(given)
                values = list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else [data]
                kinds = {{str: "string", bool: "boolean", type(None): "null"}.get(type(it), "number") for it in values}
                keys = {"const": data} if values == [data] else {"enum": values}
                return _Schema({"type": kinds.pop(), **keys} if len(kinds) == 1 else keys)
            case "array" | "optional" | "nullable" | "nullish", [inner, *_]:
                return self._method(self._schema(inner), name, [])
            case ("union", [options, *_]) | ("discriminatedUnion", [_, options, *_]) if isinstance(
                certain(options), list
            ):
                return _Schema({"anyOf": self._all(options)})
            case "intersection", [_, _]:
                return _Schema({"allOf": self._all(arguments)})
            case "tuple", [list() as items]:
                return _Schema(
                    {"type": "array", "items": self._all(items), "minItems": len(items), "maxItems": len(items)}
                )
            case "record", [_, *_]:
                *keys_schema, values_schema = self._all(
                    [each for each in arguments[:2] if not isinstance(each, Members)]
                )
                names = {"propertyNames": keys_schema[0]} if keys_schema else {}
                return _Schema({"type": "object", **names, "additionalProperties": values_schema})
            case "preprocess", [_, inner]:
                return self._schema(inner)
        return None

    def _method(self, schema: _Schema, name: str, arguments: list[Any]) -> _Schema | None:
        data, sizes = self._scripts.data, _SIZES.get(schema.keys.get("type", ""))
        match name, arguments:
            case _ if name in _UNSEEN:
                return schema
            case "describe", [text]:
                return schema.having({"description": self._scripts.text(text)})
            case "meta" | "openapi", [given]:
                return schema.having(data(whole(given)))
            case "optional", _:
                return replace(schema, is_optional=True)
            case "nullable" | "nullish", _:
                return _Schema(
                    {"anyOf": [self._written(schema), {"type": "null"}]}, schema.is_optional or name == "nullish"
                )
            case "default" | "prefault", [given]:
                keys = {} if isinstance(given, Function) else {"default": data(given)}
                return replace(schema.having(keys), is_optional=True)
            case "array", []:
                return _Schema({"type": "array", "items": self._written(schema)})
            case "or" | "and", [_]:
                return _Schema({"anyOf" if name == "or" else "allOf": [self._written(schema), *self._all(arguments)]})
            case "int", _:
                return schema.having({"type": "integer"})
            case "regex", [Pattern(text), *_]:
                return schema.having({"pattern": text})
            case "startsWith" | "endsWith" | "includes", [str() as text, *_]:
                plain = "".join(f"\\{each}" if each in ".*+?^${}()|[]\\" else each for each in text)
                return schema.having(
                    {"pattern": {"startsWith": f"^{plain}.*", "endsWith": f".*{plain}$"}.get(name, plain)}
                )
            case _ if name in _FORMATS:
                return schema.having({"format": _FORMATS[name]})
            case "nonempty", _ if sizes:
                return schema.having({sizes[0]: 1})
            case "min" | "max" | "length", [size, *_] if sizes:
                return schema.having(dict.fromkeys({"min": sizes[:1], "max": sizes[1:]}.get(name, sizes), data(size)))
            case _, [bound, *_] if name in _BOUNDS:
                return schema.having({_BOUNDS[name]: data(bound)})
            case _ if name in _SIGNS:
                return schema.having({_BOUNDS[_SIGNS[name]]: 0})
        return None if schema.fields is None else self._object_method(schema, schema.fields, name, arguments)

    def _object_method(
        self, schema: _Schema, fields: dict[str, _Schema], name: str, arguments: list[Any]
    ) -> _Schema | None:
        match name, arguments:
            case "extend" | "safeExtend", [shape]:
                return replace(schema, fields=fields | self._fields(shape))
            case "merge", [other]:
                return replace(schema, fields=fields | (self._schema(other).fields or {}))
            case "pick" | "omit", [mask]:
                return replace(
                    schema, fields={key: it for key, it in fields.items() if (key in whole(mask)) == (name == "pick")}
                )
            case "partial" | "required", _:
                chosen = whole(arguments[0]) if arguments else fields
                changed = {key: replace(fields[key], is_optional=name == "partial") for key in fields if key in chosen}
                return replace(schema, fields=fields | changed)
            case "passthrough" | "loose", _:
                return schema.having({"additionalProperties": True})
            case "catchall", [_]:
                return schema.having({"additionalProperties": self._all(arguments)[0]})
        return None


def _object(fields: dict[str, _Schema]) -> _Schema:
    return _Schema({"additionalProperties": False}, fields=fields)
