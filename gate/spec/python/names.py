"""Follows a name to what defines it, through assignments, imports, classes and simple calls.

It raises `Unknown` wherever running the code could give another answer.
"""

import ast
import posixpath
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from gate.core.errors import quoted
from gate.spec.python.messages import system_text
from gate.spec.python.scopes import Code, Namespace, definitions, last_name, parameters
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import FunctionNode, Unknown, bound_names, dotted, read_python
from gate.spec.readers.source_code import module_paths

_MOST_STEPS = 200_000  # Names that refer to each other can double the work at each turn.
_KEEP_THE_RESULT = {"staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache", "override"}
# Setting one of these changes a tool, or an agent's tools.
_PARTS = ("", ".tools", ".name", ".description", ".args_schema", ".__doc__", ".__name__")


class PythonNames:
    def __init__(self, files: Files, at: Node) -> None:
        self.files, self.at = files, at
        self.read: dict[str, None] = {}  # The files, in the order that they were needed.
        self._modules: dict[str, Code] = {}
        self._steps = 0

    def module(self, path: str) -> Code | None:
        """None once it is reported that the file cannot be read."""
        self.read[path] = None
        if path not in self._modules and (tree := self.files.parse(path, self.at, read_python)):
            self._modules[path] = Code(tree, Namespace(path, tree))
        return self._modules.get(path)

    def named(self, module: Code, key: str) -> Code | None:
        """What a dotted name stands for once the module has been imported."""
        found: Code | None = module
        for name in key.split("."):
            _check_unchanged(module.scope, key)
            found = found and self._part(self.follow(found), name)
        return found

    def _part(self, whole: Code, name: str) -> Code | None:
        """A member, a function's own variable, or else the one argument, attribute or message of that name in it."""
        if whole.outside or not isinstance(node := whole.node, ast.Module | ast.Call | FunctionNode):
            return self.member(whole, name)
        if isinstance(node, ast.Call):
            return self.member(whole, name) or whole.keywords.get(name)
        scope = whole.scope.inner(node) if isinstance(node, FunctionNode) else whole.scope
        if found := self._bound(scope, name) or self.member(whole, name):
            return found
        given = [value for it in definitions(scope) if (value := _given(it, name))]
        return given[0] if len(given) == 1 else None

    def follow(self, code: Code) -> Code:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise code.unknown("its names refer to each other too often")
        match code.node:
            case _ if code.outside:
                return code
            case ast.Name(name):
                return self.follow(self._lookup(name, code))
            case ast.Attribute(whole, name) as node:
                if member := self.member(self.follow(code.at(whole)), name):
                    if not member.outside:
                        _check_unchanged(code.scope, dotted(node))
                    return self.follow(replace(member, node=node, scope=code.scope) if member.outside else member)
            case ast.Call(function, given):
                callee = self.follow(code.at(function))
                if callee.outside == "typing.cast" and given:
                    return self.follow(code.at(given[-1]))
                if result := self.result(callee, code):
                    return self.follow(result)
        return code

    def library_name(self, code: Code) -> str:
        """The last part of the name of what a library defines, whatever it was imported as. Otherwise empty."""
        return self.follow(code).outside.rpartition(".")[2]

    def member(self, whole: Code, name: str) -> Code | None:
        match whole.node:
            case _ if whole.outside:
                return replace(whole, outside=f"{whole.outside}.{name}")
            case ast.Module():
                return self._bound(whole.scope, name) or self._submodule(whole, name)
            case ast.ClassDef():
                scopes = (it.scope.inner(it.node) for it in self.lineage(whole) if isinstance(it.node, ast.ClassDef))
                found = next(filter(None, (self._bound(scope, name) for scope in scopes)), None)
                return found and replace(found, receiver=whole)
            case ast.Call(function) if isinstance((kind := self.follow(whole.at(function))).node, ast.ClassDef):
                # An instance's other attributes may be set when it is made.
                method = self.member(kind, name)
                return method if method and isinstance(method.node, FunctionNode) else None
        return None

    def lineage(self, kind: Code) -> Iterator[Code]:
        """A class, and then its bases."""
        yield kind
        for base in getattr(kind.node, "bases", ()):
            yield from self.lineage(self.follow(kind.at(base.value if isinstance(base, ast.Subscript) else base)))

    def result(self, function: Code, call: Code | None = None) -> Code | None:
        """What a function returns, if that is one expression at its end."""
        node = function.node
        if not isinstance(node, ast.FunctionDef) or not set(map(last_name, node.decorator_list)) <= _KEEP_THE_RESULT:
            return None
        values = [call.at(it) for it in getattr(call.node, "args", ())] if call else []
        keywords = call.keywords if call else {}
        if "**" in keywords or any(isinstance(it.node, ast.Starred) for it in values):
            return None
        if function.receiver and "staticmethod" not in map(last_name, node.decorator_list):
            values.insert(0, function.receiver)
        given = {it.arg: function.at(default) for it, default in parameters(node) if default}
        given |= dict(zip((it.arg for it in (*node.args.posonlyargs, *node.args.args)), values, strict=False))
        scope = function.scope.inner(node, given | keywords)
        last = scope.statements[-1]
        if not isinstance(last, ast.Return) or last.value is None or any(map(_returns, scope.statements[:-1])):
            return None
        return Code(last.value, scope)

    def _lookup(self, name: str, use: Code) -> Code:
        scope: Namespace | None = use.scope
        while scope:
            if found := self._bound(scope, name, use.node if scope is use.scope else None):
                return replace(use, outside=found.outside) if found.outside else found
            if name in scope.given:
                _check_unchanged(scope, name)
                return scope.given[name]
            if isinstance(scope.block, FunctionNode) and _takes(scope.block, name):
                raise use.unknown(f"{quoted(name)} is an argument, which is given at run time")
            if scope.parent is None and (found := self._bound(scope, name)):  # An annotation may look ahead.
                return found
            scope = scope.parent
        return replace(use, outside=name)

    def _bound(self, scope: Namespace, name: str, before: ast.AST | None = None) -> Code | None:
        statements = scope.before(name, before) if isinstance(before, ast.expr) else scope.setting(name)
        while statements:
            statement = statements.pop()
            if found := self._set_by(Code(statement, scope), name, is_first=not statements):
                if not found.outside:
                    _check_unchanged(scope, name)
                return found
        return None

    def _set_by(self, code: Code, name: str, *, is_first: bool) -> Code | None:
        match code.node:
            case ast.Assign(targets, value) if any(isinstance(it, ast.Name) and it.id == name for it in targets):
                return code.at(value)
            case ast.AnnAssign(ast.Name(own), _, ast.expr() as value) if own == name:
                return code.at(value)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return code
            case ast.ImportFrom(names=[ast.alias("*")]) as node:
                source = self._import(code, node.module or "", node.level)
                if not source.outside:
                    return self._bound(source.scope, name)
            case ast.Import() | ast.ImportFrom():
                return self._imported(code, name)
            case ast.Try() | ast.If():
                # A fallback for an older library, or an import for the type checker alone.
                inner = (code.at(node) for node in ast.walk(code.node))
                found = next(filter(None, (self._imported(it, name) for it in inner)), None)
                is_sure = isinstance(code.node, ast.Try) or last_name(code.node.test) == "TYPE_CHECKING"
                if found and is_first and (is_sure or found.outside):
                    return found
        if name not in code.scope.bindings:
            return None
        lines = dict(bound_names(code.node)) if isinstance(code.node, ast.stmt) else {}
        raise Unknown(f"{quoted(name)} is set by code that has to run", lines.get(name, code.line), code.scope.path)

    def _imported(self, code: Code, name: str) -> Code | None:
        match code.node:
            case ast.Import(aliases):
                for alias in aliases:
                    if (alias.asname or alias.name.partition(".")[0]) == name:
                        return self._import(code, alias.name if alias.asname else name, 0)
            case ast.ImportFrom(module, aliases, level):
                for alias in (it for it in aliases if (it.asname or it.name) == name):
                    source = self._import(code, module or "", level)
                    is_own = source.scope.path == code.scope.path and not source.outside
                    if found := (self._submodule if is_own else self.member)(source, alias.name):
                        return found
                    if not level:  # A folder that only shares a library's name.
                        return replace(code, outside=f"{module}.{alias.name}")
                    raise code.unknown(f"{quoted(source.scope.path)} has no {quoted(alias.name)}")
        return None

    def _import(self, code: Code, module: str, level: int) -> Code:
        path = code.scope.path
        if level:
            if found := self._find(code, module, [posixpath.join(path, *[".."] * level)]):
                return found
            raise code.unknown(f"there is no module {quoted('.' * level + module)}")
        above = ("/".join(it.parts) for it in PurePosixPath(path).parents)
        tops = [it for it in above if posixpath.join(it, "__init__.py") not in self.files.paths]
        roots = [posixpath.join(top, sub) for top in (*tops, self.files.folder, "") for sub in ("", "src")]
        is_standard = module.partition(".")[0] in sys.stdlib_module_names
        return (None if is_standard else self._find(code, module, roots)) or replace(code, outside=module)

    def _submodule(self, package: Code, name: str) -> Code | None:
        folder, file = posixpath.split(package.scope.path)
        return self._find(package, name, [folder]) if file == "__init__.py" else None

    def _find(self, code: Code, module: str, roots: list[str]) -> Code | None:
        paths = list(map(posixpath.normpath, module_paths(module or "__init__", roots)))
        for path in paths:
            if path in self.files.paths:
                if found := self.module(path):
                    return found
                raise code.unknown(f"{quoted(path)} cannot be read")
        for path in paths:
            if path.endswith("__init__.py") and posixpath.dirname(path) in self._folders:
                empty = ast.Module([], [])
                return Code(empty, Namespace(path, empty))
        return None

    @cached_property
    def _folders(self) -> set[str]:
        """Those that hold Python. Each is a package, even with no `__init__.py`."""
        own = {posixpath.dirname(path) for path in self.files.paths if path.endswith(".py")}
        return own | {"/".join(above.parts) for folder in own for above in PurePosixPath(folder).parents}


def _given(code: Code, name: str) -> Code | None:
    if name == "system" and (text := system_text(code.node)):
        return code.at(text)
    match code.node:
        case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
            return code.at(value) if dotted(target) == f"self.{name}" else None
    return code.keywords.get(name) if isinstance(code.node, ast.Call) else None


def _check_unchanged(start: Namespace, name: str) -> None:
    scope: Namespace | None = start
    while scope:
        if line := next(filter(None, (scope.changes.get(name + part) for part in _PARTS)), None):
            raise Unknown(f"{quoted(name)} is also changed here", line, scope.path)
        scope = None if name in scope.bindings or name in scope.given else scope.parent


def _takes(function: FunctionNode, name: str) -> bool:
    return any(isinstance(node, ast.arg) and node.arg == name for node in ast.iter_child_nodes(function.args))


def _returns(node: ast.AST) -> bool:
    if isinstance(node, FunctionNode):
        return False
    return isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) or any(map(_returns, ast.iter_child_nodes(node)))
