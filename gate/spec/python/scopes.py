"""Pieces of Python code, each with the scope that gives its names their meaning."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from gate.core.errors import quoted
from gate.spec.readers.python_values import FunctionNode, Unknown, bound_names, dotted

Block = ast.Module | ast.ClassDef | FunctionNode
_changed: WeakKeyDictionary[ast.AST, dict[str, int]] = WeakKeyDictionary()
_CHANGING = {"append", "extend", "insert", "remove", "pop", "clear", "update", "setdefault", "add", "sort", "reverse"}


@dataclass(frozen=True, eq=False)
class Namespace:
    """A module, the body of a class, or one call of a function."""

    path: str
    block: Block
    parent: "Namespace | None" = None
    given: Mapping[str, "Code"] = field(default_factory=dict)  # A call's arguments.

    def inner(self, block: Block, given: Mapping[str, "Code"] | None = None) -> "Namespace":
        outer = self.parent if isinstance(self.block, ast.ClassDef) else self
        return Namespace(self.path, block, outer, given or {})

    @property
    def module(self) -> "Namespace":
        return self.parent.module if self.parent else self

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(_in_order(self.block.body))

    @cached_property
    def bindings(self) -> Mapping[str, list[ast.stmt]]:
        """The statements that may set each name, in order. `*` stands for any name."""
        found = defaultdict(list)
        for statement in self.statements:
            for name in dict.fromkeys(name for name, _ in bound_names(statement)):
                found[name].append(statement)
        return dict(found)

    def setting(self, name: str) -> list[ast.stmt]:
        return sorted((*self.bindings.get(name, ()), *self.bindings.get("*", ())), key=_end)

    def before(self, name: str, use: ast.expr) -> list[ast.stmt]:
        """The statements that may have set the name by then, in order, also in the blocks around the use."""
        at, found = (use.lineno, use.col_offset), []
        statements = self.setting(name)
        while statements:
            found += [it for it in statements if _end(it) <= at]
            around = next((it for it in statements if (it.lineno, it.col_offset) <= at < _end(it)), None)
            blocks = (it for it in _blocks(around) if (it[0].lineno, it[0].col_offset) <= at < _end(it[-1]))
            if around is None or (block := next(blocks, None)) is None:
                break
            statements = [it for it in _in_order(block) if {name, "*"} & dict(bound_names(it)).keys()]
            if not (isinstance(around, ast.If) or (isinstance(around, ast.Try) and block is around.body)):
                found.append(around)  # Another of its blocks, or an earlier turn, may have run.
        return found

    @cached_property
    def changes(self) -> Mapping[str, int]:
        """Each dotted name whose value is changed in place, or by a function, with the line."""
        if self.block not in _changed:  # A class or a function gets a new namespace each time that it is entered.
            _changed[self.block] = dict(change for statement in self.statements for change in _changes(statement))
        return _changed[self.block]


@dataclass(frozen=True)
class Code:
    node: ast.AST
    scope: Namespace
    outside: str = ""  # The full name of a builtin, or of something that a library defines.
    receiver: "Code | None" = None  # For a method: the class that it was looked up on.

    def at(self, node: ast.AST) -> "Code":
        return Code(node, self.scope)

    @property
    def line(self) -> int:
        return getattr(self.node, "lineno", 1)

    @property
    def shown(self) -> str:
        return quoted(self.outside or getattr(self.node, "name", None) or ast.unparse(self.node))

    @property
    def keywords(self) -> dict[str, "Code"]:
        """A call's named arguments. `**more` is under `**`."""
        return {each.arg or "**": self.at(each.value) for each in getattr(self.node, "keywords", ())}

    def unknown(self, reason: str = "") -> Unknown:
        return Unknown(reason or f"{self.shown} is worked out at run time", self.line, self.scope.path)


def definitions(scope: Namespace) -> Iterator[Code]:
    """Every node in the scope and in those within it, in the order of the file."""
    pending = [Code(node, scope) for node in reversed(scope.block.body)]
    while pending:
        yield (code := pending.pop())
        inner = code.scope.inner(code.node) if isinstance(code.node, Block) else code.scope
        pending += reversed([Code(child, inner) for child in ast.iter_child_nodes(code.node)])


def parameters(function: FunctionNode) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each with its default, and without `*args` and `**kwargs`."""
    takes = function.args
    positional = [*takes.posonlyargs, *takes.args]
    defaults = [*[None] * (len(positional) - len(takes.defaults)), *takes.defaults, *takes.kw_defaults]
    return list(zip([*positional, *takes.kwonlyargs], defaults, strict=True))


def last_name(node: ast.expr) -> str:
    """`tool` for `@mcp.tool()`, and `Generic` for `typing.Generic[T]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return dotted(node).rpartition(".")[2]


def _end(statement: ast.stmt) -> tuple[int, int]:
    return statement.end_lineno or 0, statement.end_col_offset or 0


def _blocks(statement: ast.stmt | None) -> list[list[ast.stmt]]:
    if isinstance(statement, Block):
        return []
    inner = (it.body for it in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())))
    return list(filter(None, [*(getattr(statement, key, []) for key in ("body", "orelse", "finalbody")), *inner]))


def _in_order(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, with `with`, `append` and `+=` written as the assignments that they amount to."""
    for statement in body:
        match statement:
            case ast.With(items, inner) | ast.AsyncWith(items, inner):
                yield from (_assign(it.optional_vars, it.context_expr) for it in items if it.optional_vars)
                yield from _in_order(inner)
            case ast.AugAssign(ast.Name() as name, operator, value):
                yield _assign(name, ast.copy_location(ast.BinOp(name, operator, value), statement))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append" | "extend" as how), [item])):
                added = item if how == "extend" else ast.copy_location(ast.List([item], ast.Load()), item)
                target = ast.copy_location(ast.Name(name.id, ast.Store()), name)
                yield _assign(target, ast.copy_location(ast.BinOp(name, ast.Add(), added), statement))
            case _:
                yield statement


def _assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Assign([target], value), value)


def _changes(root: ast.AST) -> Iterator[tuple[str, int]]:
    pending = [root]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                shared = {
                    name for it in ast.walk(node) if isinstance(it, ast.Global | ast.Nonlocal) for name in it.names
                }
                bound = dict(pair for statement in node.body for pair in bound_names(statement))
                own = {*bound, *(it.arg for it, _ in parameters(node))} - shared - {"self", "cls"}
                yield from ((name, line) for name, line in bound.items() if name in shared)
                inner = (change for statement in node.body for change in _changes(statement))
                yield from (change for change in inner if change[0].partition(".")[0] not in own)
                continue
            case ast.Call(ast.Attribute(whole, method)) if method in _CHANGING:
                yield _holder(whole), node.lineno
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                yield _holder(node), node.lineno
        pending += ast.iter_child_nodes(node)


def _holder(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return dotted(node)
