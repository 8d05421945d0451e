"""Loads the repository's files as a script imports or reads them."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from tree_sitter import Node

from gate.core.encoding import decode
from gate.core.errors import quoted
from gate.spec.javascript import library, syntax
from gate.spec.javascript.expressions import place
from gate.spec.javascript.imports import SCRIPT_SUFFIXES, Imports
from gate.spec.javascript.statements import Statements
from gate.spec.javascript.syntax import part, parts, source
from gate.spec.javascript.values import Bindings, Imported, Members, NotKnown, Outside, as_text, from_data
from gate.spec.readers.files import Files


class Modules(Statements):
    """Paths that a script sees start with `/`, which is the repository's root."""

    def __init__(self, files: Files, variables: Mapping[str, Any]) -> None:
        super().__init__(variables)
        # A fault in a file matters only if a value is needed from it, and is then that value's reason.
        self._files = Files(files.snapshot, files.config_path)
        self._imports = Imports(files.snapshot, files.paths)
        self._paths = files.paths
        self._scopes: dict[str, Bindings] = {}
        self._exports: dict[str, Members] = {}
        self.read: dict[str, None] = {}

    def tree(self, path: str) -> Node:
        return self._parsed(path, self._files.parse(path, None, syntax.parse))  # type: ignore[no-any-return]

    def scope(self, path: str) -> Bindings:
        """The file's top level, as it stands once it has been imported."""
        if path not in self._scopes:
            tree, folder = self.tree(path), posixpath.dirname(f"/{path}")
            exports = Members()
            given = {"__dirname": folder, "__filename": f"/{path}", "exports": exports}
            given |= {"module": Members({"exports": exports}), "import.meta": _meta(path, folder)}
            scope = self._scopes[path] = Bindings(path, Bindings(path, None, given))
            for statement in parts(tree):
                if statement.type == "import_statement":
                    scope.names.update(imported_by(statement, path))
            self.follow(parts(tree), self.opened(tree, scope))
            for broken in [tree] if tree.is_error else (it for it in parts(tree) if it.is_error):
                why = NotKnown("its syntax cannot be read", place(broken, scope))
                named = {source(it) for it in syntax.walk(broken) if it.type == "identifier"}
                scope.names.update(dict.fromkeys(named, why))
        return self._scopes[path]

    def exports(self, path: str) -> Members:
        if path in self._exports:
            return self._exports[path]
        scope, found = self.scope(path), Members()
        common = self.member(self.name("module", scope.outer or scope), "exports")
        if isinstance(common, Members):
            found.update(common)
        self._exports[path] = found
        for statement in (it for it in parts(self.tree(path)) if it.type == "export_statement"):
            target = source(part(statement, "source"))[1:-1]
            names = {name: name for name in syntax.declared_names(statement)}
            if any(child.type == "default" for child in statement.children):
                names = {"default": next(iter(names), "default")}
            for each in syntax.walk(statement) if not names else ():
                if each.type == "export_specifier":
                    names[source(part(each, "alias") or part(each, "name"))] = source(part(each, "name"))
                elif each.type == "namespace_export":
                    names[source(parts(each)[0])] = "*"
            if target and not names:
                more = self.imported(Imported(path, target, "*"))
                found.update(
                    {key: it for key, it in more.items() if key not in found} if isinstance(more, Members) else {}
                )
            for name, own in names.items():
                found[name] = Imported(path, target, own)
        return found

    def imported(self, name: Imported) -> Any:
        self.spend()
        try:
            return self._imported(name) if name.target else self.name(name.name, self.scope(name.path))
        except NotKnown as why:
            return why

    def outside(self, function: Outside, arguments: Sequence[Any], scope: Bindings) -> Any:
        package = function.package.removeprefix("node:")
        match package, function.dotted, arguments:
            case "", "require" | "import", [str() as target]:
                return self.imported(Imported(scope.path, target, "default" if target.endswith(".json") else "*"))
            case ("", "process.cwd", []) | ("process", "cwd", []):
                return posixpath.normpath(f"/{self._imports.package_folder(scope.path)}")
            case "fs" | "fs/promises", "readFileSync" | "readFile" | "promises.readFile", [written, *_]:
                path = posixpath.join("/", self._imports.package_folder(scope.path), as_text(written))
                if (path := posixpath.normpath(path).lstrip("/")) not in self._paths:
                    raise NotKnown(f"it reads {quoted(path)}, which is not in the repository")
                return self._text(path)
        return library.outside_call(self, function, arguments)

    def _imported(self, name: Imported) -> Any:
        path = self._imports.find(name.path, name.target)
        if path is None and name.target.startswith((".", "@/", "~/", "#")):
            raise NotKnown(f"the import {quoted(name.target)} is not in the repository")
        if path is None:
            return Outside("" if name.name in ("*", "default") else name.name, name.target)
        module: Any
        if path.endswith(SCRIPT_SUFFIXES) and not name.target.endswith("?raw"):
            module = self.exports(path)
        elif path.endswith(".json"):
            module = from_data(self._parsed(path, self._files.document(path, ours=False)).value)
        else:
            module = self._text(path)
        if name.name == "*" or (
            name.name == "default" and not (path.endswith(SCRIPT_SUFFIXES) and "default" in module)
        ):
            return module
        if not isinstance(module, Members) or name.name not in module:
            raise NotKnown(f"{quoted(path)} does not export {quoted(name.name)}")
        return self.member(module, name.name)

    def _text(self, path: str) -> str:
        return self._parsed(path, self._files.parse(path, None, _decoded))  # type: ignore[no-any-return]

    def _parsed(self, path: str, parsed: Any) -> Any:
        if parsed is None:
            why = next((it.message for it in reversed(self._files.mistakes) if it.path == path), "it is not there")
            raise NotKnown(f"{quoted(path)} cannot be read: {why}")
        self.read[path] = None
        return parsed


def _decoded(_path: str, data: bytes) -> str:
    return decode(data)


def _meta(path: str, folder: str) -> Members:
    meta = Members({"url": f"/{path}", "filename": f"/{path}", "dirname": folder})
    meta.rest = NotKnown("`import.meta` is set as it runs")
    return meta


def imported_by(statement: Node, path: str) -> dict[str, Imported]:
    target, names = source(part(statement, "source"))[1:-1], {}
    for node in syntax.walk(statement):
        if node.type == "import_specifier":
            names[source(part(node, "alias") or part(node, "name"))] = source(part(node, "name"))
        elif node.type in ("import_clause", "namespace_import") and (first := parts(node)[0]).type == "identifier":
            names[source(first)] = "default" if node.type == "import_clause" else "*"
    return {own: Imported(path, target, name) for own, name in names.items() if target}
