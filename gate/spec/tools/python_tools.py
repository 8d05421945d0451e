"""Finds the tools in Python files, and gives each as the mapping that a JSON file would hold."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from gate.core.errors import Mistake, quoted, suggest
from gate.spec.python.names import PythonNames
from gate.spec.python.schemas import Member, Schemas
from gate.spec.python.scopes import Code, definitions
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import FunctionNode, Unknown
from gate.spec.tools.python_definitions import DECORATORS, FUNCTION_OPTIONS, SCHEMA_OPTIONS, Definitions, Options

_WRAPPERS = {*DECORATORS, "add_tool", "add_function", "from_function", "from_defaults", "pydantic_function_tool"}
_CLASSES = ("FunctionTool", "FunctionDeclaration", "StructuredTool")
_LISTS = ("tools", "function_declarations", "functionDeclarations")
_REMEDY = "Spell it out in the code, or define this tool in a JSON or YAML file and name the others as `FILE#NAME`."


class PythonTools:
    """What cannot be read is reported. `read` has every file that was needed."""

    def __init__(self, files: Files, at: Node) -> None:
        self._names = PythonNames(files, at)
        self._definitions = Definitions(self._names)
        self._values = self._definitions.values
        self._files, self._at = files, at
        self._found: list[Node] = []
        self._seen: set[ast.AST] = set()
        self.read = self._names.read
        self.is_complete = True

    def named(self, paths: Sequence[str], key: str) -> list[Node]:
        for module in self._modules(paths):
            self._try(module, partial(self._add_named, module, key))
        return self._found

    def defined(self, paths: Sequence[str]) -> list[Node]:
        """All that is marked or listed as a tool. Where nothing is, the public functions."""
        modules = self._modules(paths)
        everything = [code for module in modules for code in definitions(module.scope)]
        # A call may give a function another name, so calls come first.
        for step in (self._add_wrapped, self._add_marked, partial(self._add_listed, paths)):
            for code in everything:
                self._try(code, partial(step, code))
        if not self._found and self.is_complete:
            for code in (module.at(node) for module in modules for node in module.scope.statements):
                if isinstance(code.node, FunctionNode) and code.node.name[0] != "_" and code.node.name != "main":
                    self._try(code, partial(self._add, code))
        return self._found

    def _modules(self, paths: Sequence[str]) -> list[Code]:
        modules = list(filter(None, map(self._names.module, paths)))
        self.is_complete &= len(modules) == len(paths)
        return modules

    def _try(self, code: Code, step: Callable[[], object]) -> None:
        try:
            step()
            return
        except Unknown as error:
            unknown = error
        except RecursionError:
            unknown = code.unknown("the code is too deeply nested, or refers to itself")
        self.is_complete = False
        message = f"a tool cannot be read without running the code: {unknown.reason}"
        mistake = Mistake(unknown.path or code.scope.path, unknown.line, message, _REMEDY)
        if mistake not in self._files.mistakes:
            self._files.mistakes.append(mistake)

    def _add_named(self, module: Code, key: str) -> None:
        if found := self._names.named(module, key):
            self._add(found)
        else:
            remedy = suggest(key, module.scope.bindings, "Name a function, a class or a list at the top of the file.")
            self._at.report(f"{quoted(module.scope.path)} has no {quoted(key)}", remedy)

    def _add_listed(self, paths: Sequence[str], code: Code) -> None:
        """The files' own functions, in a list with a name such as `TOOLS`, or in `tools=[...]`."""
        match code.node:
            case ast.keyword(str(name), value) | ast.Assign([ast.Name(name)], value):
                listed = code.at(value)
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                listed = code.at(value)
            case _:
                return
        if not name.lower().endswith("tools"):
            return
        found = []
        for node in ast.walk(listed.node):
            for item in node.elts if isinstance(node, ast.List | ast.Tuple) else ():
                with suppress(Unknown):
                    found.append(self._names.follow(listed.at(item)))
        for each in found:
            if isinstance(each.node, FunctionNode) and each.scope.path in paths:
                self._try(each, partial(self._add, each))

    def _add_wrapped(self, code: Code) -> None:
        if not isinstance(code.node, ast.Call) or code.node in self._seen:
            return
        callee = self._definitions.callee(code)
        is_decorator = code.node in getattr(code.scope.block, "decorator_list", ())
        if not is_decorator and (callee in (*_WRAPPERS, "Tool") or callee.endswith(_CLASSES)):
            with suppress(Unknown):
                if not self._definitions.options(code).keys() & {*FUNCTION_OPTIONS, *SCHEMA_OPTIONS}:
                    return
            if code.scope.parent is None or self._is_spelled_out(code):
                self._add(code)

    def _add_marked(self, code: Code) -> None:
        if code.node in self._seen:
            return
        if isinstance(code.node, FunctionNode) and self._definitions.decorator(code):
            self._add(code)
        elif isinstance(code.node, ast.ClassDef):
            self._add_class(code, {})
        elif self._is_definition(code) and (code.scope.parent is None or self._is_spelled_out(code)):
            self._add(code)

    def _is_definition(self, code: Code) -> bool:
        parts = _parts(code)
        if inner := parts.get("function") or parts.get("toolSpec"):
            with suppress(Unknown):
                return self._is_definition(self._names.follow(inner))
        has_schema = any(key in SCHEMA_OPTIONS or key.lower().endswith("schema") for key in parts)
        is_bare = "description" in parts and parts.keys() <= {"name", "description", "type", "strict"}
        return "name" in parts and (has_schema or (is_bare and code.node in self._wrapped(code)))

    def _wrapped(self, code: Code) -> set[ast.AST]:
        """A name and a description alone make a tool only under `function`, or in a list of tools."""
        found: set[ast.AST] = set()
        for node in ast.walk(code.scope.module.block):
            parts = _parts(code.at(node))
            found.update(parts[key].node for key in ("function", "toolSpec") if key in parts)
            match node:
                case ast.keyword(str(name), ast.List(items)) | ast.Assign([ast.Name(name)], ast.List(items)):
                    found.update(items if name.lower().endswith("tools") else ())
        return found

    def _is_spelled_out(self, code: Code) -> bool:
        """False for code in a function that converts whichever tool it is given."""
        parts = _parts(code)
        try:
            if inner := parts.get("function") or parts.get("toolSpec"):
                return self._is_spelled_out(self._names.follow(inner))
            return bool(self._values.text(parts["name"]) if "name" in parts else self._definitions.options(code))
        except Unknown:
            return False

    def _add(self, code: Code) -> None:
        code = self._names.follow(code)
        if code.outside:
            raise code.unknown(f"{code.shown} is not defined in the repository")
        if (items := self._values.items(code)) is not None:
            for item in items:
                self._try(item, partial(self._add, item))
            return
        match node := code.node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() if spec := self._spec_of(code, node.name):
                self._add(spec)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._keep(code, self._definitions.of_function(code, node, {}))
            case ast.ClassDef():
                if not self._add_class(code, {}):
                    self._keep(code, self._definitions.of_model(code, node, {}))
            case ast.Module():  # Strands takes a module for the tool that it holds.
                spec = self._names.member(code, "TOOL_SPEC")
                marked = [it for it in map(code.at, node.body) if self._definitions.decorator(it)]
                if not (spec or marked):
                    raise self._not_a_tool(code)
                for each in [spec] if spec else marked:
                    self._add(each)
            case ast.Call():
                self._add_call(code, node)
            case _:
                self._add_value(code)

    def _spec_of(self, function: Code, name: str) -> Code | None:
        """Strands defines a function that is not decorated by the `TOOL_SPEC` of that name beside it."""
        module = self._names.module(function.scope.path)
        spec = module and self._names.member(module, "TOOL_SPEC")
        is_own = spec and (own := _parts(spec).get("name")) and self._values.text(own) == name
        return spec if is_own and not self._definitions.decorator(function) else None

    def _add_value(self, code: Code) -> None:
        parts = _parts(code)
        if listed := next((parts[key] for key in _LISTS if key in parts), None):
            return self._add(listed)
        if parts and all(self._is_callable(it) for it in parts.values()):  # Functions by their names.
            for each in parts.values():
                self._add(each)
            return None
        if not isinstance(value := self._values.of(code), dict | list):
            raise self._not_a_tool(code)
        self._seen.update(ast.walk(code.node))
        self._seen.update(self._names.follow(parts[key]).node for key in ("function", "toolSpec") if key in parts)
        for written in value if isinstance(value, list) else [value]:
            self._keep(code, written)
        return None

    def _is_callable(self, code: Code) -> bool:
        return isinstance(self._names.follow(code).node, FunctionNode | ast.ClassDef)

    def _add_class(self, kind: Code, given: Options) -> bool:
        returned = next(filter(self._is_definition, self._definitions.returned(kind)), None)
        if returned and self._is_spelled_out(returned):
            self._add_value(returned)
            return True
        if written := self._definitions.of_class(kind, given):
            self._keep(kind, written)
        return written is not None

    def _add_call(self, code: Code, call: ast.Call) -> None:
        callee = self._definitions.callee(code)
        if callee == "as_tool":
            text = Member("input", Code(call, code.scope, "str"))
            return self._keep(code, self._definitions.written(self._definitions.options(code), "", "", [text]))
        if callee == "AgentTool" and (agent := code.keywords.get("agent") or next(map(code.at, call.args), None)):
            own = {key: it for key, it in self._names.follow(agent).keywords.items() if key != "inputs"}
            text = Member("request", Code(call, code.scope, "str"))
            return self._keep(code, self._definitions.written(own, "", "", [text]))
        kind = self._names.follow(code.at(call.func))
        if isinstance(kind.node, ast.ClassDef) and self._add_class(kind, code.keywords):
            return None
        if self._add_held(code):
            return None
        if callee in ("dict", "load", "loads") or callee.endswith("Param"):
            return self._add_value(code)
        options = self._definitions.options(code)
        wrapped = next((self._names.follow(options[key]) for key in FUNCTION_OPTIONS if key in options), None)
        self._seen.add(call)
        if wrapped and isinstance(wrapped.node, FunctionNode):
            self._keep(wrapped, self._definitions.of_function(wrapped, wrapped.node, options))
        elif wrapped and isinstance(wrapped.node, ast.ClassDef) and Schemas(self._values).is_model(wrapped):
            self._keep(wrapped, self._definitions.of_model(wrapped, wrapped.node, options))
        elif options.keys() & set(SCHEMA_OPTIONS) or callee == "FunctionDeclaration":
            self._keep(code, self._definitions.written(options, "", "", []))
        else:
            raise wrapped.unknown() if wrapped else code.unknown(f"{code.shown} makes its tools when it runs")
        return None

    def _add_held(self, holder: Code) -> bool:
        """The tools of an agent or a server: those that it is given, and those that its decorators add."""
        held = [holder.keywords[key] for key in (*_LISTS, "toolsets") if key in holder.keywords]
        for path in self._importers(holder):
            module = self._names.module(path)
            for code in definitions(module.scope) if module else ():
                is_call = (
                    isinstance(code.node, ast.Expr) and self._definitions.callee(code.at(code.node.value)) in _WRAPPERS
                )
                added = code.at(code.node.value) if isinstance(code.node, ast.Expr) and is_call else None
                if (marker := added or self._definitions.decorator(code)) and self._owner(marker) is holder.node:
                    held.append(added or code)
        for each in held:
            self._try(each, partial(self._add, each))
        return bool(held)

    def _importers(self, holder: Code) -> list[str]:
        """The files that could add tools to it with a decorator."""
        if self._definitions.callee(holder) in _WRAPPERS or not isinstance(holder.node, ast.Call):
            return []
        statements = holder.scope.statements
        targets = (it.targets[0] for it in statements if isinstance(it, ast.Assign) and it.value is holder.node)
        marks = [f"@{it.id}.tool".encode() for it in targets if isinstance(it, ast.Name)]
        others = sorted(path for path in self._files.paths if marks and path.endswith(".py"))
        return list(dict.fromkeys([holder.scope.path, *(path for path in others if self._holds(path, marks[0]))]))

    def _holds(self, path: str, text: bytes) -> bool:
        with suppress(OSError):
            return text in self._files.snapshot.read(path)
        return False

    def _owner(self, marker: Code) -> ast.AST | None:
        node = marker.node
        while isinstance(node, ast.Call):
            node = node.func
        with suppress(Unknown):
            return self._names.follow(marker.at(node.value)).node if isinstance(node, ast.Attribute) else None
        return None

    def _not_a_tool(self, code: Code) -> Unknown:
        shown = quoted(code.scope.path) if isinstance(code.node, ast.Module) else code.shown
        return code.unknown(f"{shown} is not a function, a tool's class or a tool's definition")

    def _keep(self, code: Code, value: Any) -> None:
        self._seen.add(code.node)
        if all(value != other.value for other in self._found):
            root, lines = [value], self._values.documents[code.scope.path].lines
            lines[id(root)] = (root, {0: code.line})
            self._found.append(Node(code.scope.path, Document(root, lines), self._files.mistakes, root)[0])


def _parts(code: Code) -> dict[str, Code]:
    """A mapping's values or a call's arguments, by name."""
    if not isinstance(code.node, ast.Dict):
        return code.keywords if isinstance(code.node, ast.Call) and getattr(code.node.func, "id", "") == "dict" else {}
    pairs = zip(code.node.keys, code.node.values, strict=True)
    return {str(key.value): code.at(value) for key, value in pairs if isinstance(key, ast.Constant)}
