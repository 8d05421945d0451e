"""Works out what Python expressions hold, from the syntax tree alone. Nothing is run.

`read_constants` gives a text only when it is certain, because a prompt must be exact.
"""

import ast
import inspect
import textwrap
from collections import ChainMap
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass
from typing import Any

from gate.core.errors import Problem, quoted
from gate.spec import bounds
from gate.spec.readers.source_code import read_module

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = FunctionNode | ast.ClassDef

TEXT_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "textwrap.dedent": textwrap.dedent,
    "inspect.cleandoc": inspect.cleandoc,
}
_METHODS = ("strip", "lstrip", "rstrip", "removeprefix", "removesuffix")
_LONGEST_NUMBER = 1000  # Bits. Python refuses to print a very long one.


class Unknown(Exception):
    """Why a value can be known only by running the file."""

    def __init__(self, reason: str, line: int, path: str = "") -> None:
        """Without a `path`, the line is in the file that was asked about."""
        self.reason, self.line, self.path = reason, line, path


@dataclass(frozen=True)
class Constant:
    value: Any  # From `read_constants`: a text, a number or an `Unknown`.
    line: int = 0
    imported: str | None = None  # Such as `textwrap.dedent`.


Scope = MutableMapping[str, Constant]


def read_python(path: str, data: bytes, remedy: str = "Correct it.") -> ast.Module:
    if len(data) > bounds.PYTHON_BYTES:
        raise Problem(f"this Python file is larger than {bounds.PYTHON_BYTES // 2**20} MiB", "Split it.")
    return read_module(path, data, remedy)


def read_constants(path: str, data: bytes) -> Scope:
    """Each top-level name, and each `Class.NAME`, as it stands once the file has been imported."""
    tree = read_python(path, data, "Correct it, or move the prompt to a file of its own.")
    scope: Scope = {}
    _Constants(tree).block(tree.body, scope)
    return scope


class TextEvaluator:
    """Texts and numbers. Raises `Unknown` for anything else."""

    _characters = 0

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(str() as text) if text.encode(errors="replace").decode() != text:
                raise Unknown("it holds half of a surrogate pair", node.lineno)
            case ast.Constant(int() as number) if number.bit_length() > _LONGEST_NUMBER:
                raise Unknown("it uses too long a number", node.lineno)
            case ast.Constant(str() | int() | float() as literal):
                return literal
            case ast.Name() | ast.Attribute() if dotted(node) in scope:
                if isinstance(value := scope[dotted(node)].value, Unknown):
                    raise Unknown(value.reason, value.line)
                return value
            case ast.BinOp(left, ast.Add(), right):
                return self._join("", [self._text(left, scope), self._text(right, scope)], node)
            case ast.JoinedStr(parts):
                return self._join("", [self._text(part, scope) for part in parts], node)
            case ast.FormattedValue(inner, -1, None):
                if isinstance(value := self._value(inner, scope), str | int | float):
                    return str(value)
            case ast.Call(function, [argument], []) if (name := _imported(function, scope)) in TEXT_FUNCTIONS:
                return self._join("", [TEXT_FUNCTIONS[name](self._text(argument, scope))], node)
            case ast.Call(ast.Attribute(separator, "join"), [ast.List(parts) | ast.Tuple(parts)], []):
                return self._join(self._text(separator, scope), [self._text(part, scope) for part in parts], node)
            case ast.Call(ast.Attribute(inner, method), arguments, []) if method in _METHODS and len(arguments) < 2:
                texts = [self._text(argument, scope) for argument in arguments]
                if texts or method.endswith("strip"):
                    return self._join("", [getattr(self._text(inner, scope), method)(*texts)], node)
        raise Unknown("it uses a value that is worked out at run time", node.lineno)

    def _text(self, node: ast.expr, scope: Scope) -> str:
        if not isinstance(value := self._value(node, scope), str):
            raise Unknown("it joins something that is not a string", node.lineno)
        return value

    def _join(self, separator: str, parts: list[str], node: ast.expr) -> str:
        self._characters += sum(len(part) + len(separator) for part in parts)
        if self._characters > bounds.CHARACTERS:
            raise Unknown(f"the file builds over {bounds.CHARACTERS:,} characters of text", node.lineno)
        return separator.join(parts)


def dotted(node: ast.expr) -> str:
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id if isinstance(node, ast.Name) else "?", *reversed(names)])


def _imported(node: ast.expr, scope: Scope) -> str:
    first, dot, rest = dotted(node).partition(".")
    return f"{scope[first].imported}{dot}{rest}" if first in scope else ""


class _Constants(TextEvaluator):
    """Follows a module's statements in order, and gives up on any name that running code could change."""

    def __init__(self, tree: ast.Module) -> None:
        # What a function may change at any time: `global NAME`, and `Class.NAME = ...`.
        self._unstable: dict[str, int] = {}
        for node in ast.walk(tree):
            if isinstance(node, _Definition):
                self._unstable |= _globals_set_in(node)
            elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                self._unstable[dotted(node)] = node.lineno

    def block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            known = self._assigned(statement, scope)
            for name, line in bound_names(statement):
                changed = list(scope) if name == "*" else [name]
                if name in scope:
                    changed += [member for member in scope if member.startswith(f"{name}.")]
                for each in changed:
                    scope[each] = _unknown(f"{quoted(each)} is set by code that has to run", line)
            for name, constant in known.items():
                line = self._unstable.get(name, 0)
                scope[name] = _unknown(f"{quoted(name)} is also changed here", line) if line else constant

    def _assigned(self, statement: ast.stmt, scope: Scope) -> dict[str, Constant]:
        line = statement.lineno
        match statement:
            case ast.Assign(targets, value):
                constant = self._constant(value, scope, line)
                return {target.id: constant for target in targets if isinstance(target, ast.Name)}
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                return {name: self._constant(value, scope, line)}
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                return {name: self._constant(ast.copy_location(ast.BinOp(target, operator, value), value), scope, line)}
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
                return {
                    name: Constant(Unknown(f"{quoted(name)} comes from another file", line), line, prefix + alias.name)
                    for alias in aliases
                    if (name := alias.asname or alias.name) != "*"
                }
            case ast.ClassDef(name=name, body=body):
                members: Scope = {}
                self.block(body, ChainMap(members, scope))
                return {f"{name}.{member}": constant for member, constant in members.items()}
        return {}

    def _constant(self, node: ast.expr, scope: Scope, line: int) -> Constant:
        try:
            return Constant(self._value(node, scope), line)
        except Unknown as unknown:
            return Constant(unknown, line)
        except RecursionError:
            return _unknown("the expression is too long", line)


def _unknown(reason: str, line: int) -> Constant:
    return Constant(Unknown(reason, line), line)


def _globals_set_in(definition: ast.AST) -> dict[str, int]:
    nodes = list(ast.walk(definition))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    stores = (node for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    return {node.id: node.lineno for node in stores if node.id in declared}


def bound_names(statement: ast.stmt) -> Iterator[tuple[str, int]]:
    """The names that a statement may set in its own scope. `*` stands for any name."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        line = getattr(node, "lineno", statement.lineno)
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, line
                continue
            case ast.Lambda() | ast.comprehension() | ast.AnnAssign(value=None):
                continue
            case ast.Name(name, ast.Store() | ast.Del()):
                yield name, line
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield name, line
            case ast.alias(name, other):
                yield other or name.partition(".")[0], line
            case ast.Call(ast.Name("globals" | "exec")):
                yield "*", line
        pending += ast.iter_child_nodes(node)
