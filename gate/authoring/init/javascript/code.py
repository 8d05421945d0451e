"""Follows names through the user's scripts to where they are declared. Paths are from the repository's root."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from tree_sitter import Node

from gate.authoring.init.search import AgentFiles
from gate.core.patterns import lazy_re
from gate.spec.javascript import syntax
from gate.spec.javascript.imports import SCRIPT_SUFFIXES, Imports
from gate.spec.javascript.modules import imported_by
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee, part, parts, source
from gate.spec.javascript.values import Imported

NAMES = ("identifier", "shorthand_property_identifier")
_DECLARED = (*NAMES, "type_identifier", "shorthand_property_identifier_pattern")
_TOOL_BODIES = ("execute", "func", "generate", "run")
_RUN_LATER = ("class_body", "generator_function_declaration")
_IS_MAIN = lazy_re(r"\bmain\b|import\.meta\.url|argv\[1\]")
_REPLAYS = lazy_re(r"if \(process\.env\.GATE_REPLAY_URL\)\s*\{?\s*return ")
_CALLS = r"(?:tool_?[cC]alls|function_?[cC]alls?|toolUses?(?:Blocks?)?)"
# A loop over the model's calls, or a test that it made one.
_ON_A_CALL = lazy_re(
    rf"""\(?(?:[\w$.?\[\]]+ ===? ["'](?:tool_use|{_CALLS})["']|[\w$.?\[\]]*{_CALLS}(?:\??\.length(?: > 0)?)?)"""
    r"(?: && [^|]*| (?:\?\?|\|\|) \[\])?\)?"
)


class ScriptCode:
    def __init__(self, files: AgentFiles) -> None:
        self.found, self.imports = files, Imports(files.files.snapshot, files.files.paths)
        self._declared, self._imported, self.targets = cache(_declared), cache(self._names_in), cache(self._targets)
        self._uses, self.loaded_by = cache(self._used_by), cache(self._loaded_by)

    def top(self, path: str) -> list[Expression]:
        tree = self.found.files.parse(path, None, syntax.parse) if path.endswith(SCRIPT_SUFFIXES) else None
        return [Expression(path, it) for it in parts(tree)]

    def everything(self, path: str) -> Iterator[Expression]:
        return (Expression(path, node) for it in self.top(path) for node in syntax.walk(it.node))

    def _loaded_by(self, path: str) -> list[str]:
        """The file, and all that importing it loads."""
        found = [path]
        for each in found:
            more = (self.imports.find(each, target) for target in self.targets(each))
            found += [it for it in dict.fromkeys(more) if it and it not in found]
        return found

    def packages(self, paths: Iterable[str]) -> dict[str, str]:
        """Each that those files import, with a file that does."""
        return {it: path for path in paths for it in self.targets(path) if not self.imports.find(path, it)}

    def place(self, code: Expression) -> str:
        """As the user is told."""
        return f"{self.found.near(code.path)}:{code.place.line}"

    def folder(self, path: str) -> str:
        """That of its package.json, or of gate.yml if that is further in."""
        folder = self.imports.package_folder(path)
        return self.found.whole(".") if self.found.near(folder).startswith("..") else folder

    def on_import(self, path: str) -> Iterator[Expression]:
        """The calls that are made as the file is imported. To make a client does nothing yet."""
        waiting, seen = self.top(path), set()
        while waiting:
            code = waiting.pop()
            node = code.node
            is_guarded = node.type == "if_statement" and _IS_MAIN.search(source(part(node, "condition")))
            if code in seen or is_guarded or node.type in (*syntax.FUNCTIONS, *_RUN_LATER):
                continue
            seen.add(code)
            waiting += [Expression(code.path, it) for it in node.named_children]
            if node.type == "call_expression" and (function := part(node, "function")):
                yield code
                called = [function, *(parts(part(node, "arguments")) if callee(node).endswith(".then") else ())]
                for each in (self.held(Expression(code.path, it)) for it in called):
                    if each.node.type in syntax.FUNCTIONS and (body := part(each.node, "body")):
                        waiting.append(Expression(each.path, body))

    def origin(self, use: Expression) -> Imported | None:
        """The import that a call or a name starts with, if that is from a package."""
        first = re.split(r"[^\w$]", callee(use.node) or use.source)[0]
        found = self._imported(use.path).get(first)
        return found if found and not self.imports.find(use.path, found.target) else None

    def exports(self, path: str) -> dict[str, Expression]:
        """By the name that others import, each declaration that is in the file itself."""
        names = {"default", *re.findall(r"[\w$]+", " ".join(it.source for it in self.top(path) if _exports(it.node)))}
        found = ((name, self._exported(path, name, frozenset())) for name in sorted(names))
        return {name: it[0] for name, it in found if it and it[0].path == path}

    def definition(self, use: Expression) -> list[Expression]:
        """A name's declaration, and then the statements beside it that add to it, such as `graph.addNode(...)`."""
        name, outer = use.source, use.node.parent
        while outer:
            given = part(outer, "parameters") or part(outer, "parameter")
            if outer.type in syntax.FUNCTIONS and name in syntax.bound_names(given):
                return []
            if outer.type in syntax.BLOCKS and (found := self._declared(outer).get(name)):
                return [Expression(use.path, it) for it in found]
            outer = outer.parent
        return self._follow(self._imported(use.path).get(name), frozenset())

    def held(self, value: Expression) -> Expression:
        """What a name or a declaration was given, through any other names."""
        for _ in range(10):
            node = value.node
            if node.type in NAMES and (found := self.definition(value)):
                value = found[0]
            elif node.type in syntax.WRAPPERS:
                value = Expression(value.path, parts(node)[0])
            elif node.type == "variable_declarator" and (given := part(node, "value")):
                value = Expression(value.path, given)
        return value

    def reach(self, start: Expression, skips: Callable[[Expression], bool] | None = None) -> list[Expression]:
        """Each node in it and in all that it names, the nearest first. What `skips` takes is listed but not entered."""
        waiting = [start]
        found: dict[Expression, None] = {}
        for piece in waiting:
            inside = [piece]
            while inside:
                if (each := inside.pop()) in found:
                    continue
                found[each] = None
                if each == start or not (skips and skips(each)):
                    inside += [Expression(each.path, it) for it in reversed(each.node.named_children)]
                    waiting += self._uses(each) if each.node.type in (*NAMES, "this", "string") else ()
        return list(found)

    def callers(self, code: Expression) -> list[Expression]:
        """The calls of the functions and classes that it is in."""
        around, outer = set(), code.node.parent
        while outer:
            if outer.type in ("variable_declarator", "function_declaration", "class_declaration", "method_definition"):
                around.add(source(part(outer, "name")))
            outer = outer.parent
        texts = self.found.texts(*SCRIPT_SUFFIXES)
        paths = (self.found.whole(path) for path, text in texts if any(f"{name}(" in text for name in around))
        calls = (it for path in paths if code.path in self.loaded_by(path) for it in self.everything(path))
        return [it for it in calls if callee(it.node).rpartition(".")[2] in around]

    def _used_by(self, use: Expression) -> list[Expression]:
        outer = use.node.parent
        if use.node.type == "this":
            while outer and outer.type != "class_body":
                outer = outer.parent
            return [Expression(use.path, outer)] if outer else []
        if use.node.type == "string":
            is_loaded = outer and outer.parent and callee(outer.parent) in ("require", "import")
            return self._follow(Imported(use.path, use.source[1:-1], "*"), frozenset()) if is_loaded else []
        return self.definition(use)

    def _follow(self, name: Imported | None, seen: frozenset[Imported]) -> list[Expression]:
        if name is None or name in seen or not (path := self.imports.find(name.path, name.target)):
            return []
        return self.top(path) if name.name == "*" else self._exported(path, name.name, seen | {name})

    def _exported(self, path: str, name: str, seen: frozenset[Imported]) -> list[Expression]:
        for statement in (it.node for it in self.top(path) if _exports(it.node)):
            target, own = source(part(statement, "source"))[1:-1], _listed(statement).get(name)
            if target and (own or not _listed(statement)):
                if found := self._follow(Imported(path, target, source(own) or name), seen):
                    return found
            elif own and own.type in _DECLARED:
                return self.definition(Expression(path, own))
            elif own:
                return [Expression(path, own)]
        return []

    def _names_in(self, path: str) -> dict[str, Imported]:
        found: dict[str, Imported] = {}
        for statement in (it.node for it in self.top(path)):
            found |= imported_by(statement, path) if statement.type == "import_statement" else {}
            for each in parts(statement) if statement.type.endswith("_declaration") else ():
                if required := re.match(r"""require\(["']([^"']+)""", source(part(each, "value"))):
                    found |= {it: Imported(path, required[1], it) for it in syntax.bound_names(part(each, "name"))}
        return found

    def _targets(self, path: str) -> list[str]:
        """An import that only types use is dropped as TypeScript is compiled."""
        code = [it for it in self.top(path) if it.node.type != "import_statement"]
        nodes = [node for it in code for node in syntax.walk(it.node)]
        used = {source(it) for it in nodes if it.type in NAMES}
        found = [source(parts(part(it, "arguments"))[0])[1:-1] for it in nodes if _loads(it)]
        for each in self.top(path):
            if (target := part(each.node, "source")) and not re.match(r"\w+ type\b", each.source):
                names = imported_by(each.node, path)
                found += [source(target)[1:-1]] * (
                    not names or not path.endswith(("ts", "tsx")) or bool(used & {*names})
                )
        return found


def is_tool_body(code: Expression) -> bool:
    """The gate replays tools, and functions that ask it to, so this does not run."""
    node, outer = code.node, code.node.parent
    if node.type in ("pair", "method_definition", "shorthand_property_identifier"):
        is_described = member(outer, "description", "inputSchema", "parameters", "schema") is not None
        return is_described and key_of(node) in _TOOL_BODIES
    if node.type == "statement_block" and outer and outer.type in syntax.FUNCTIONS:
        return bool(_REPLAYS.match(source(next(iter(parts(node)), None))))
    if outer and outer.type in ("if_statement", "while_statement", "for_in_statement"):
        test = source(part(outer, "condition") or part(outer, "right"))
        return node == (part(outer, "consequence") or part(outer, "body")) and bool(_ON_A_CALL.fullmatch(test))
    is_first = outer and outer.type == "arguments" and node.type != "object" and parts(outer)[:1] == [node]
    return bool(is_first and outer and outer.parent and callee(outer.parent) == "tool")


def member(node: Node | None, *keys: str) -> Node | None:
    """What an object literal has under the first of those keys."""
    own = {key_of(it): part(it, "value") or it for it in parts(node)} if node and node.type == "object" else {}
    return next((own[key] for key in keys if key in own), None)


def key_of(node: Node) -> str:
    is_member = node.type in ("pair", "shorthand_property_identifier", "method_definition")
    return source(part(node, "key") or part(node, "name") or node).strip("\"'") if is_member else ""


def first_argument(call: Node) -> Node | None:
    return next(iter(parts(part(call, "arguments"))), None)


def _loads(node: Node) -> bool:
    given = first_argument(node) if node.type == "call_expression" else None
    return bool(given and given.type == "string" and callee(node) in ("require", "import"))


def _exports(statement: Node) -> bool:
    return statement.type == "export_statement" or source(statement).startswith(("module.exports", "exports."))


def _listed(statement: Node) -> dict[str, Node]:
    """What it exports: for each name, the local name or the value."""
    if statement.type != "export_statement":
        left, right = part(parts(statement)[0], "left"), part(parts(statement)[0], "right")
        if right and right.type == "object":
            return {key_of(it): part(it, "value") or it for it in parts(right)}
        return {source(left).partition("exports")[2].lstrip(".") or "default": right} if right else {}
    inner = part(statement, "declaration") or part(statement, "value")
    if inner and any(it.type == "default" for it in statement.children):
        return {"default": inner}
    if inner:
        names = (node for it in (inner, *parts(inner)) if (name := part(it, "name")) for node in syntax.walk(name))
        return {source(it): it for it in names if it.type in _DECLARED}
    listed = (it for it in syntax.walk(statement) if it.type == "export_specifier")
    return {source(part(it, "alias") or name): name for it in listed if (name := part(it, "name"))}


def _declared(block: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for statement in parts(block):
        inner = part(statement, "declaration") or statement
        if inner.type in ("lexical_declaration", "variable_declaration"):
            found |= {name: [it] for it in parts(inner) for name in syntax.bound_names(part(it, "name"))}
        elif inner.type.endswith(("function_declaration", "class_declaration", "enum_declaration")):
            found[source(part(inner, "name"))] = [inner]
        elif adds := re.match(r"([\w$]+)\s*(\+?=[^=]|\.(add|set|push|unshift|handoffs|tools))", source(inner)[:200]):
            found.get(adds[1], []).append(inner)
    return found
