"""The user's Python as `gate init` reads it: its best guess at what a name stands for, and at what leads to what.

Paths here are from the repository's root.
"""

import ast
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from gate.authoring.init.search import AgentFiles
from gate.spec.python.names import PythonNames
from gate.spec.python.scopes import Code, Namespace, definitions
from gate.spec.readers.python_values import FunctionNode, Unknown, dotted
from gate.spec.readers.source_code import imported_names, module_paths

# A file of the user's may have such a name, and still import the library.
_LIBRARIES = {"agents", "openai", "anthropic", "google", "mcp", "strands", "crewai", "langchain", "langgraph"}


def own_nodes(block: ast.AST) -> Iterator[ast.AST]:
    """What runs when the block does, in order: not its functions' bodies, nor what is only for `__main__`."""
    pending = list(reversed(getattr(block, "body", ())))
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.If) and ("__name__" in (test := ast.unparse(node.test)) or "TYPE_CHECKING" in test):
            pending += reversed(node.orelse)
        elif not isinstance(node, FunctionNode | ast.Lambda):
            pending += reversed(list(ast.iter_child_nodes(node)))


def assignment(node: ast.AST | None) -> tuple[str, ast.expr] | None:
    match node:
        case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
            return dotted(target), value
    return None


class PythonCode(PythonNames):
    def __init__(self, found: AgentFiles) -> None:
        super().__init__(found.files, found.top)
        self.found = found
        self.parents: dict[ast.AST, ast.AST] = {}
        self.everything = cache(self._everything)
        self.imports = cache(self._imports)
        self._additions = cache(self._additions_in)
        self._attributes = cache(self._attributes_in)
        self._likely: dict[tuple[ast.AST, object], Code] = {}

    def _everything(self, path: str) -> list[Code]:
        nodes = list(definitions(module.scope)) if (module := self.module(path)) else []
        self.parents.update((child, it.node) for it in nodes for child in ast.iter_child_nodes(it.node))
        return nodes

    def around(self, code: Code) -> list[ast.AST]:
        """The nodes that hold it, the nearest first."""
        self.everything(code.scope.path)
        found = [code.node]
        while parent := self.parents.get(found[-1]):
            found.append(parent)
        return found[1:]

    def likely(self, code: Code) -> Code:
        """As `follow`, but the code itself where that cannot tell."""
        # Only the arguments of a call make the same node mean something else.
        key = code.node, code.scope if code.scope.given else None
        if not code.outside and key not in self._likely:
            self._likely[key], self._steps = code, 0
            with suppress(Unknown, RecursionError):
                self._likely[key] = self.follow(code)
        return code if code.outside else self._likely[key]

    def follow(self, code: Code) -> Code:
        match code.node:
            case ast.Attribute(ast.Name("self"), name) if not code.outside:
                return self._of_self(code, name)
            case ast.Await(inner) | ast.Call(ast.Attribute(inner, "with_config")):
                return self.follow(code.at(inner))
        return super().follow(code)

    def _of_self(self, code: Code, name: str) -> Code:
        holder = next((it for it in self.around(code) if isinstance(it, ast.ClassDef)), None)
        known = self._attributes(code.scope.path)
        if (kind := known.get((holder, ""))) is None:
            return code
        if value := known.get((holder, f"self.{name}")):
            return self.follow(value)
        # CrewAI gathers these two from the class's methods.
        return self.member(kind, name) or (kind if name in ("agents", "tasks") else code)

    def _attributes_in(self, path: str) -> dict[tuple[ast.AST | None, str], Code]:
        """The first value of each `self.NAME` in each class. The class itself is under the empty name."""
        found: dict[tuple[ast.AST | None, str], Code] = {}
        for each in self.everything(path):
            if isinstance(each.node, ast.ClassDef):
                found[each.node, ""] = each
            elif (given := assignment(each.node)) and given[0].startswith("self.") and not _is_none(given[1]):
                holder = next((it for it in self.around(each) if isinstance(it, ast.ClassDef)), None)
                found.setdefault((holder, given[0]), each.at(given[1]))
        return found

    def _bound(self, scope: Namespace, name: str, before: ast.AST | None = None) -> Code | None:
        try:
            return super()._bound(scope, name, before)
        except Unknown:
            for node in (node for statement in scope.bindings.get(name, ()) for node in ast.walk(statement)):
                if (given := assignment(node)) and given[0] == name and not _is_none(given[1]):
                    return Code(given[1], scope)
                if isinstance(node, ast.Import | ast.ImportFrom) and (found := self._imported(Code(node, scope), name)):
                    return found
            raise

    def _import(self, code: Code, module: str, level: int) -> Code:
        """A script also imports from its own folder, even where that is a package."""
        found = super()._import(code, module, level)
        if found.outside and (place := self._place(code.scope.path, module)):
            return self.module(place[0]) or found
        return found

    def callee(self, call: Code) -> str:
        """The full name of the library's function or class that is called, also through a class of the user's."""
        function = getattr(call.node, "func", None)
        if not isinstance(call.node, ast.Call) or function is None:
            return ""
        target = self.likely(call.at(function.value if isinstance(function, ast.Subscript) else function))
        with suppress(Unknown, RecursionError):
            return next((it.outside for it in self.lineage(target) if it.outside), "")
        return ""

    def uses(self, code: Code) -> Iterator[Code]:
        """What adds to a value after it is made, such as `graph.add_node(...)` or a function under `@agent.tool`."""
        if given := assignment(next(iter(self.around(code)), None)):
            for each in self._additions(code.scope.path).get(given[0], ()):
                if each.scope.block is code.scope.block:
                    yield code.at(each.node)
                elif given[0].startswith("self."):
                    yield each

    def _additions_in(self, path: str) -> dict[str, list[Code]]:
        """By the name that each adds to."""
        found = defaultdict(list)
        for each in self.everything(path):
            node = each.node
            heads = [node.value] if isinstance(node, ast.Expr) else getattr(node, "decorator_list", [])
            heads = [node.target] if isinstance(node, ast.AugAssign) else getattr(node, "targets", heads)
            for name in {it[1] for head in heads if (it := re.match(r"((?:self\.)?\w+)\.", ast.unparse(head)))}:
                found[name].append(each)
        return found

    def reach(self, start: Code, ends: Collection[ast.AST] = ()) -> list[Code]:
        """Every node that it leads to, through names and calls. Those in `ends` are included, but not entered."""
        found: dict[ast.AST, Code] = {}
        pending = [start]
        while pending:
            code = pending.pop()
            if code.outside or code.node in found or isinstance(code.node, ast.Module):
                continue
            found[node := code.node] = code
            if node in ends and node is not start.node:
                continue
            if isinstance(node, ast.Call):
                pending += reversed(list(self.uses(code)))
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                pending.append(self.likely(code))
            inner = code.scope.inner(node) if isinstance(node, FunctionNode | ast.ClassDef) else code.scope
            pending += reversed([Code(child, inner) for child in ast.iter_child_nodes(node)])
        return list(found.values())

    def imported_by(self, paths: Iterable[str]) -> list[str]:
        """Those files, and all of the repository's that importing them would run."""
        found = list(dict.fromkeys(paths))
        for path in found:
            packages = (f"{folder}/__init__.py" for folder in _above(path))
            more = [*(it for it, _ in self.imports(path)), *(it for it in packages if it in self.files.paths)]
            found += [it for it in dict.fromkeys(more) if it not in found]
        return found

    def _imports(self, path: str) -> list[tuple[str, str | None]]:
        """Each file, with the folder that must be on Python's path for it. None for a relative import."""
        found: list[tuple[str, str | None]] = []
        module = self.module(path)
        for level, name, member, _ in (
            imported_names(module.node) if module and isinstance(module.node, ast.Module) else ()
        ):
            for full in filter(None, (name, f"{name}.{member}".strip("."))):
                if level:
                    paths = map(posixpath.normpath, module_paths(full, [posixpath.join(path, *[".."] * level)]))
                    found += [(it, None) for it in paths if it in self.files.paths]
                elif place := self._place(path, full):
                    found.append(place)
        return found

    def _place(self, importer: str, module: str) -> tuple[str, str] | None:
        if (top := module.partition(".")[0]) in sys.stdlib_module_names:
            return None
        folders = sorted(_above(importer), key=self.is_package)
        for folder in (it for it in folders if not (self.is_package(it) and top in _LIBRARIES)):
            for root in (folder, posixpath.join(folder, "src")):
                for path in module_paths(module, [root]):
                    if path in self.files.paths and path != importer:
                        return path, root
        return None

    def is_package(self, folder: str) -> bool:
        return posixpath.basename(folder).isidentifier() and f"{folder}/__init__.py" in self.files.paths

    def root_of(self, path: str) -> str:
        """The folder that the file is imported from."""
        roots = {root for each in self.imported_by([path]) for _, root in self.imports(each)}
        tree = module.node if (module := self.module(path)) else ast.Module([], [])
        depth = max((it.level for it in ast.walk(tree) if isinstance(it, ast.ImportFrom)), default=0)
        fitting = [it for it in _above(path)[depth:] if all(map(str.isidentifier, module_name(path, it).split(".")))]
        named = (it for it in fitting if it in roots and not self.is_package(it))
        return next(named, next((it for it in fitting if not self.is_package(it)), posixpath.dirname(path)))


def module_name(path: str, root: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{root}").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _above(path: str) -> list[str]:
    return ["/".join(it.parts) for it in PurePosixPath(path).parents]


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
