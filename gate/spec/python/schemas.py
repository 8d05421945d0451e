"""The JSON Schema of a Python type, as Pydantic would write it, but with no titles and with classes in place."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gate.spec.python.scopes import Code, last_name
from gate.spec.python.values import Values
from gate.spec.readers.python_values import Unknown

Schema = dict[str, Any]

_KINDS = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_LISTS = ("list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "deque", "conlist")
_SETS = ("set", "Set", "frozenset", "FrozenSet", "AbstractSet")
_TUPLES = ("tuple", "Tuple")
_MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "defaultdict", "DefaultDict")
_FORMATS = {
    **{"date": "date", "time": "time", "timedelta": "duration", "bytes": "binary", "Path": "path", "EmailStr": "email"},
    **dict.fromkeys(("datetime", "AwareDatetime", "NaiveDatetime"), "date-time"),
    **dict.fromkeys(("UUID", "UUID4"), "uuid"),
    **dict.fromkeys(("AnyUrl", "HttpUrl", "AnyHttpUrl"), "uri"),
}
_SIGNS = {
    "Positive": "exclusiveMinimum",
    "Negative": "exclusiveMaximum",
    "NonNegative": "minimum",
    "NonPositive": "maximum",
}
_PLAIN: dict[str, Schema] = {
    **{name: {} for name in ("Any", "object", "JsonValue")},
    **{name: {"type": "string"} for name in ("str", "StrictStr", "LiteralString", "SecretStr", "constr")},
    **{name: {"type": "integer"} for name in ("int", "StrictInt", "conint")},
    **{name: {"type": "number"} for name in ("float", "StrictFloat", "Decimal", "confloat", "condecimal")},
    **{name: {"type": "boolean"} for name in ("bool", "StrictBool")},
    **{name: {"type": "array", "items": {}} for name in (*_LISTS, *_SETS, *_TUPLES)},
    **{name: {"type": "object", "additionalProperties": True} for name in _MAPPINGS},
    **{name: {"type": "string", "format": form} for name, form in _FORMATS.items()},
    **{f"{sign}Int": {"type": "integer", key: 0} for sign, key in _SIGNS.items()},
    **{f"{sign}Float": {"type": "number", key: 0} for sign, key in _SIGNS.items()},
}
_OPTIONS = {
    **{key: key for key in ("description", "pattern", "examples", "title")},
    **{"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum", "regex": "pattern"},
    **{"multiple_of": "multipleOf", "min_items": "minItems", "max_items": "maxItems", "enum": "enum"},
    **{"min_length": "minLength", "max_length": "maxLength"},
}
_BOUNDS = {"Ge": "ge", "Le": "le", "Gt": "gt", "Lt": "lt", "MinLen": "min_length", "MaxLen": "max_length"}
_MODELS = {"BaseModel", "TypedDict", "NamedTuple", "SQLModel"}
_ENUMS = {"Enum", "StrEnum", "IntEnum"}
# What a framework passes to a tool by itself. The model never sees it.
_INJECTED = {
    *("RunContextWrapper", "RunContext", "ToolContext", "Context", "RunnableConfig", "ToolRuntime", "Callbacks"),
    *("InjectedState", "InjectedStore", "InjectedToolArg", "InjectedToolCallId", "Depends", "CurrentContext"),
    *("CallbackManagerForToolRun", "AsyncCallbackManagerForToolRun", "ClassVar", "PrivateAttr", "KW_ONLY"),
}


@dataclass
class Member:
    """A function's parameter, or a class's field."""

    name: str
    annotation: Code | None
    default: Code | None = None
    description: str = ""
    is_required: bool = True
    options: dict[str, Code] = field(default_factory=dict)  # Those of its `Field(...)`.


class Schemas:
    """For one tool. Every method raises `Unknown`."""

    def __init__(self, values: Values) -> None:
        self._values, self._names = values, values.names
        self._open: list[ast.AST] = []
        self._recursive: dict[str, Schema] = {}

    def whole(self, schema: Schema) -> Schema:
        """With the classes that contain themselves, which cannot be written in place."""
        if "$ref" in schema:
            schema = self._recursive[schema["$ref"].rpartition("/")[2]]
        return {**schema, "$defs": self._recursive} if self._recursive else schema

    def of_members(self, members: Iterable[Member]) -> Schema:
        properties, required = {}, []
        for member in members:
            if self._is_injected(member.annotation) or self._is_injected(member.default):
                continue
            schema = self._member(member)
            alias = member.options.get("validation_alias") or member.options.get("alias")
            properties[name := self._values.text(alias) if alias else member.name] = schema
            required += [name] * member.is_required
        return {"type": "object", "properties": properties, **({"required": required} if required else {})}

    def of(self, annotation: Code, member: Member | None = None) -> Schema:
        code = self._resolved(annotation)
        match code.node:
            case _ if code.outside:
                if (name := code.outside.rpartition(".")[2]) in _PLAIN:
                    return dict(_PLAIN[name])
            case ast.Constant(None):
                return {"type": "null"}
            case ast.BinOp(left, ast.BitOr(), right):
                return _any_of([self.of(code.at(left)), self.of(code.at(right))])
            case ast.Subscript(generic, inner):
                given = list(map(code.at, inner.elts if isinstance(inner, ast.Tuple) else [inner]))
                if given and (schema := self._generic(code.at(generic), given, member)) is not None:
                    return schema
            case ast.Call(function, arguments):
                name = self._names.library_name(code.at(function))
                if name == "NewType" and arguments:
                    return self.of(code.at(arguments[-1]))
                if name in _PLAIN:
                    items = {"items": self.of(code.at(arguments[0]))} if name == "conlist" and arguments else {}
                    return self._constrained(_PLAIN[name] | items, code.keywords)
            case ast.ClassDef():
                return self._class(code, code.node)
        raise annotation.unknown(f"the type {annotation.shown} has no JSON Schema that the gate can work out")

    def is_model(self, kind: Code) -> bool:
        lineage = list(self._names.lineage(kind))
        decorators = {last_name(it) for each in lineage for it in getattr(each.node, "decorator_list", ())}
        return "dataclass" in decorators or any(it.outside.rpartition(".")[2] in _MODELS for it in lineage)

    def _resolved(self, code: Code) -> Code:
        code = self._names.follow(code)
        if isinstance(code.node, ast.Constant) and isinstance(code.node.value, str):
            with suppress(SyntaxError, ValueError):
                written = ast.parse(code.node.value.strip(), mode="eval").body
                return self._resolved(code.at(ast.increment_lineno(written, code.line - 1)))
        return code

    def _is_injected(self, code: Code | None) -> bool:
        with suppress(Unknown):  # If it matters, reading the type will say so.
            match code and (code := self._resolved(code)).node:
                case _ if code is None or code.outside:
                    return code is not None and code.outside.rpartition(".")[2] in _INJECTED
                case ast.Call(head):
                    return self._is_injected(code.at(head))
                case ast.BinOp(left, ast.BitOr(), right):
                    return self._is_injected(code.at(left)) or self._is_injected(code.at(right))
                case ast.Subscript(head, inner):
                    is_wrapper = self._names.library_name(code.at(head)) in ("Annotated", "Optional", "Union")
                    parts = (inner.elts if isinstance(inner, ast.Tuple) else [inner]) if is_wrapper else [head]
                    return any(self._is_injected(code.at(it)) for it in parts if not isinstance(it, ast.Constant))
        return False

    def _member(self, member: Member) -> Schema:
        schema = self.of(member.annotation, member) if member.annotation else {}
        if member.default:
            options = {"default": member.default}
            with suppress(Unknown):
                options = self._field(member.default) or options
            if not options.keys().isdisjoint(["**", *_OPTIONS, "json_schema_extra"]):
                schema = self._constrained(schema, options)
            member.options |= options
        default = member.options.get("default")
        if default and not (isinstance(default.node, ast.Constant) and default.node.value is ...):
            member.is_required = False
            with suppress(Unknown):  # Such as today's date. The argument is optional all the same.
                schema = {**schema, "default": self._values.of(default)}
        member.is_required &= "default_factory" not in member.options
        texts = dict.fromkeys(filter(None, [schema.get("description"), member.description]))
        return {**schema, "description": "\n".join(texts)} if texts else schema

    def _field(self, code: Code) -> dict[str, Code] | None:
        """The options of `Field(...)` and its like."""
        code = self._names.follow(code)
        if not isinstance(code.node, ast.Call):
            return None
        name, given = self._names.library_name(code.at(code.node.func)), map(code.at, code.node.args)
        if name in _BOUNDS:
            return dict(zip([_BOUNDS[name]], given, strict=False)) | code.keywords
        if name in ("Field", "field", "StringConstraints", "Interval"):
            return {"default": next(given, code.at(ast.Constant(...)))} | code.keywords
        return None

    def _constrained(self, schema: Schema, options: dict[str, Code]) -> Schema:
        if "**" in options:
            raise options["**"].unknown()
        found = {_OPTIONS[key]: self._values.of(code) for key, code in options.items() if key in _OPTIONS}
        found = {key: value for key, value in found.items() if value is not None}
        if any(it.get("type") == "array" for it in schema.get("anyOf", [schema])):
            found = {key.replace("Length", "Items"): value for key, value in found.items()}
        if not isinstance(found.get("description", ""), str):
            raise options["description"].unknown("a description must be a string")
        extra = self._values.of(options["json_schema_extra"]) if "json_schema_extra" in options else {}
        return schema | found | (extra if isinstance(extra, dict) else {})

    def _generic(self, generic: Code, given: list[Code], member: Member | None) -> Schema | None:
        match name := self._names.library_name(generic):
            case "Annotated":
                return self._annotated(self.of(given[0], member), given[1:], member)
            case "Required" | "NotRequired" | "ReadOnly" | "Final" | "SkipValidation":
                if member and name.endswith("Required"):
                    member.is_required = name == "Required"
                return self.of(given[0], member)
            case "Optional":
                return _any_of([self.of(given[0]), {"type": "null"}])
            case "Union":
                return _any_of(list(map(self.of, given)))
            case "Literal":
                return _one_of([value for it in given for value in self._literals(it)])
            case _ if name in _MAPPINGS:
                return {"type": "object", "additionalProperties": self.of(given[-1]) or True}
            case _ if name in _TUPLES and getattr(given[-1].node, "value", None) is not ...:
                size = {"minItems": len(given), "maxItems": len(given)}
                return {"type": "array", "items": _any_of(list(map(self.of, given))), **size}
            case _ if name in (*_LISTS, *_SETS, *_TUPLES):
                return {"type": "array", "items": self.of(given[0]), **({"uniqueItems": True} if name in _SETS else {})}
        return None

    def _literals(self, code: Code) -> list[Any]:
        if isinstance(code.node, ast.Starred):
            code = code.at(code.node.value)
        if isinstance(self._names.follow(code).node, ast.Subscript):
            with suppress(Unknown):
                return list(self.of(code).get("enum", ()))
        return value if isinstance(value := self._values.of(code), list) else [value]

    def _annotated(self, schema: Schema, notes: list[Code], member: Member | None) -> Schema:
        for note in map(self._names.follow, notes):
            if (options := self._field(note)) is not None:
                schema = self._constrained(schema, options)
                if member:
                    member.options |= options
            elif isinstance(note.node, ast.Call) and last_name(note.node) in ("Doc", "doc") and note.node.args:
                schema = {**schema, "description": self._values.text(note.at(note.node.args[0]))}
            elif isinstance(note.node, ast.Constant | ast.JoinedStr | ast.BinOp):
                text = self._values.of(note)
                schema = {**schema, "description": text} if isinstance(text, str) else schema
        return schema

    def _class(self, kind: Code, node: ast.ClassDef) -> Schema:
        reference = {"$ref": f"#/$defs/{node.name}"}
        if node in self._open:
            self._recursive[node.name] = {}
            return reference
        lineage = list(self._names.lineage(kind))
        bases = {it.outside.rpartition(".")[2]: it for it in lineage if it.outside}
        self._open.append(node)
        try:
            if bases.keys() & _ENUMS:
                schema = _one_of(list(self._choices(kind, node, is_text="StrEnum" in bases)))
            elif self.is_model(kind) and bases.keys() <= {*_MODELS, "Generic", "ABC", "object"}:
                fields = {it.name: it for each in reversed(lineage) for it in self._fields(each)}
                schema = self.of_members(fields.values())
            else:
                raise kind.unknown(f"the type {kind.shown} is not a Pydantic model, dataclass, TypedDict or Enum")
        finally:
            self._open.pop()
        schema |= {"description": text} if (text := ast.get_docstring(node)) else {}
        if node.name not in self._recursive:
            return schema
        self._recursive[node.name] = schema
        return reference

    def _choices(self, kind: Code, node: ast.ClassDef, *, is_text: bool) -> Iterator[Any]:
        scope, last = kind.scope.inner(node), 0
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) if not name.startswith("_"):
                    if isinstance(value, ast.Call) and last_name(value) == "auto":
                        choice: Any = name.lower() if is_text else last + 1
                    else:
                        choice = self._values.of(Code(value, scope))
                    last = choice if isinstance(choice, int) else last
                    yield choice

    def _fields(self, kind: Code) -> Iterator[Member]:
        if not isinstance(node := kind.node, ast.ClassDef):
            return
        scope = kind.scope.inner(node)
        is_total = "total" not in kind.keywords or bool(self._values.of(kind.keywords["total"]))
        for statement, after in zip(node.body, [*node.body[1:], None], strict=True):
            match statement:
                case ast.AnnAssign(ast.Name(name), annotation, value) if not name.startswith("_"):
                    text = getattr(after.value, "value", "") if isinstance(after, ast.Expr) else ""
                    described = inspect.cleandoc(text) if isinstance(text, str) else ""
                    default = Code(value, scope) if value else None
                    if name != "model_config":
                        yield Member(name, Code(annotation, scope), default, described, is_total)


def _any_of(schemas: list[Schema]) -> Schema:
    flat = [it for schema in schemas for it in (schema["anyOf"] if list(schema) == ["anyOf"] else [schema])]
    distinct = [it for index, it in enumerate(flat) if it not in flat[:index]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _one_of(values: list[Any]) -> Schema:
    kinds = {_KINDS.get(type(value)) for value in values}
    return {"type": kinds.pop(), "enum": values} if len(kinds) == 1 and None not in kinds else {"enum": values}
