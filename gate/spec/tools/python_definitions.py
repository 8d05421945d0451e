"""Writes the definition of the tool that a function, a class or a call stands for, as agent frameworks do."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gate.spec.python.names import PythonNames
from gate.spec.python.schemas import Member, Schema, Schemas
from gate.spec.python.scopes import Code, last_name, parameters
from gate.spec.python.values import Values
from gate.spec.readers.python_values import FunctionNode, Unknown
from gate.spec.tools.docstrings import divided

Options = Mapping[str, Code]

DECORATORS = {"tool", "function_tool", "tool_plain", "beta_tool", "beta_async_tool", "ai_function", "kernel_function"}
SCHEMA_OPTIONS = (
    *("args_schema", "parameters", "input_schema", "inputSchema", "inputs", "fn_schema"),
    *("params_json_schema", "parameters_json_schema", "json_schema"),
)
FUNCTION_OPTIONS = ("func", "function", "fn", "coroutine", "async_fn")
_NAME = ("name", "name_override", "name_or_callable", "tool_name")
_DESCRIPTION = ("description", "description_override", "tool_description")
_RUNS = ("_run", "_arun", "forward", "run", "execute", "__call__")
_UNSEEN = {"self", "cls", "tool_context", "run_manager"}  # Frameworks fill these by name.
# The SDKs' own classes for what could be written as a mapping.
_RECORDS = ("Param", "Schema", "FunctionDeclaration", "FunctionDefinition")


class ToolValues(Values):
    """Also knows what is written only in a tool's definition, such as `Order.model_json_schema()`."""

    def _read(self, code: Code) -> Any:
        if code.outside.split(".")[-2:-1] == ["Type"]:  # Gemini's `Type.STRING`.
            return code.outside.rpartition(".")[2]
        match code.node:
            case ast.Call(ast.Attribute(model, "model_json_schema" | "schema"), []):
                schemas = Schemas(self)
                return schemas.whole(schemas.of(code.at(model)))
            case ast.Call(function, []) if self.names.library_name(code.at(function)).endswith(_RECORDS):
                return self.keywords(code)
            case ast.Attribute(whole, "__name__" | "__doc__" as name):
                if isinstance(node := self.names.follow(code.at(whole)).node, FunctionNode | ast.ClassDef):
                    return node.name if name == "__name__" else ast.get_docstring(node)
        return super()._read(code)


class Definitions:
    """Every method raises `Unknown`."""

    def __init__(self, names: PythonNames) -> None:
        self.names, self.values = names, ToolValues(names)

    def decorator(self, function: Code) -> Code | None:
        """The one that makes it a tool."""
        decorators = map(function.at, getattr(function.node, "decorator_list", ()))
        return next((it for it in decorators if self.callee(it) in DECORATORS), None)

    def callee(self, code: Code) -> str:
        """The last part of the name that is called, whatever it was imported as."""
        node = code.node
        while isinstance(node, ast.Call | ast.Subscript):
            node = node.func if isinstance(node, ast.Call) else node.value
        if isinstance(node, ast.Name):
            for statement in code.scope.module.bindings.get(node.id, ()):
                for alias in getattr(statement, "names", ()):
                    if isinstance(alias, ast.alias) and alias.asname == node.id:
                        return alias.name
        return last_name(node) if isinstance(node, ast.expr) else ""

    def options(self, call: Code | None) -> dict[str, Code]:
        """Those of a decorator, or of a call that wraps a function."""
        if call is None or not isinstance(call.node, ast.Call):
            return {}
        if "**" in call.keywords:
            raise call.keywords["**"].unknown()
        given = list(map(call.at, call.node.args))
        options = self.options(call.at(call.node.func))
        for code in given[:2]:
            if isinstance(self.names.follow(code).node, FunctionNode | ast.ClassDef | ast.Lambda):
                options["func"] = code
                given.remove(code)
        return options | dict(zip(("name", "description", "input_schema"), given, strict=False)) | call.keywords

    def of_function(self, function: Code, node: FunctionNode, given: Options) -> dict[str, Any]:
        decorator = self.decorator(function)
        options = self.options(decorator) | dict(given)
        unseen = set(_UNSEEN)
        if decorator and self._is_from_strands(decorator):
            unseen |= {"agent", str(self.values.of(options["context"])) if "context" in options else ""}
        names = [it.arg for it in ast.walk(node.args) if isinstance(it, ast.arg)]
        description, described = divided(ast.get_docstring(node) or "", names)
        members = []
        for it, default in parameters(node):
            kind, value = (function.at(part) if part else None for part in (it.annotation, default))
            members += [] if it.arg in unseen else [Member(it.arg, kind, value, described.get(it.arg, ""))]
        return self.written(options, node.name, description, members)

    def _is_from_strands(self, decorator: Code) -> bool:
        node = decorator.node.func if isinstance(decorator.node, ast.Call) else decorator.node
        return isinstance(node, ast.Name) and self.names.follow(decorator.at(node)).outside.startswith("strands.")

    def written(self, options: Options, name: str, description: str, members: list[Member]) -> dict[str, Any]:
        """The options come before what the code itself says."""
        schemas = Schemas(self.values)
        source = self._first(options, SCHEMA_OPTIONS)
        schema = schemas.whole(self._schema(source, schemas) if source else schemas.of_members(members))
        if code := self._first(options, _NAME):
            name = self.values.text(code)
        if code := self._first(options, _DESCRIPTION):
            description = inspect.cleandoc(self.values.text(code))
        description = description or schema.pop("description", "")
        return {"name": name, **({"description": description} if description else {}), "parameters": schema}

    def _first(self, options: Options, keys: tuple[str, ...]) -> Code | None:
        given = (self.names.follow(options[key]) for key in keys if key in options)
        return next((it for it in given if not (isinstance(it.node, ast.Constant) and it.node.value is None)), None)

    def _schema(self, source: Code, schemas: Schemas) -> Schema:
        match source.node:
            case _ if source.outside or isinstance(source.node, ast.ClassDef):
                return schemas.of(source)
            case ast.Dict(keys, types) if types and all(keys) and all(self._is_type(source.at(it)) for it in types):
                names = (self.values.text(source.at(key)) for key in keys if key)
                return schemas.of_members(Member(name, source.at(it)) for name, it in zip(names, types, strict=True))
        if not isinstance(schema := self.values.of(source), dict):
            raise source.unknown(f"{source.shown} is not a JSON Schema")
        is_listing = all(isinstance(it, dict) and "type" in it for it in schema.values())
        if is_listing and not schema.keys() & {"json", "properties"}:  # smolagents lists the properties alone.
            required = [name for name, it in schema.items() if not it.get("nullable")]
            return {"type": "object", "properties": schema, "required": required}
        return dict(schema)

    def _is_type(self, code: Code) -> bool:
        code = self.names.follow(code)
        return bool(code.outside) or isinstance(code.node, ast.ClassDef | ast.Subscript)

    def of_class(self, kind: Code, given: Options) -> dict[str, Any] | None:
        """For a class with a `name`, a `description`, and a schema or a method that runs it."""
        own = self._set_when_made(kind)
        if not ("description" in own or self.names.member(kind, "description")):
            return None
        found = {key: it for key in ("name", "description", *SCHEMA_OPTIONS) if (it := self._attribute(kind, key))}
        options = found | own | dict(given)
        if "name" not in options or getattr(options["name"].node, "value", ...) in ("", None):
            return None  # A base class, which leaves its name to others.
        runs = (self.names.member(kind, name) for name in _RUNS)
        if run := next((it for it in runs if it and isinstance(it.node, FunctionNode)), None):
            return self.of_function(run, run.node, options) if isinstance(run.node, FunctionNode) else None
        return self.written(options, "", "", []) if options.keys() & set(SCHEMA_OPTIONS) else None

    def _set_when_made(self, kind: Code) -> dict[str, Code]:
        """What `__init__` sets on itself or passes to its base, if it spells out the name."""
        made = self.names.member(kind, "__init__")
        if made is None or not isinstance(made.node, ast.FunctionDef):
            return {}
        scope, found = made.scope.inner(made.node), {}
        for statement in scope.statements:
            match statement:
                case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                    found[name] = Code(value, scope)
                case ast.Expr(ast.Call(ast.Attribute(attr="__init__")) as call):
                    found |= Code(call, scope).keywords
        return found if "name" in found and isinstance(found["name"].node, ast.Constant) else {}

    def _attribute(self, kind: Code, name: str) -> Code | None:
        found = self.names.member(kind, name)
        if found and isinstance(found.node, FunctionNode):
            is_abstract = not any(isinstance(it, ast.Return) for it in ast.walk(found.node))
            return None if is_abstract else self.names.result(found) or found
        if found and isinstance(found.node, ast.Call) and last_name(found.node) in ("Field", "field"):
            return found.keywords.get("default") or next(map(found.at, found.node.args), None)
        return found

    def of_model(self, model: Code, node: ast.ClassDef, given: Options) -> dict[str, Any]:
        return self.written({"args_schema": model, **given}, node.name, "", [])

    def returned(self, kind: Code) -> Iterator[Code]:
        """What each of a class's methods returns, where it takes no arguments."""
        for each in self.names.lineage(kind):
            for node in getattr(each.node, "body", ()):
                if isinstance(node, ast.FunctionDef) and all(it.arg in _UNSEEN or at for it, at in parameters(node)):
                    with suppress(Unknown):
                        method = self.names.member(kind, node.name)
                        if method and (result := self.names.result(replace(method, receiver=kind))):
                            yield self.names.follow(result)
