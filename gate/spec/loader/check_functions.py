"""Gives a `python` check its code, from the syntax tree of its file. Nothing in the file is executed."""

import ast
import copy
import marshal
import posixpath
import sys
import warnings
from collections.abc import Iterator

from gate.checks.python import LoadedPython, Python
from gate.core.errors import Problem, quoted, suggest
from gate.core.frozen import digest
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import FunctionNode
from gate.spec.readers.source_code import imported_names, module_paths, not_python, read_module

_SEARCHES = ("search", "match", "fullmatch")


class CheckFunctions:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._compiled: dict[tuple[str, str], tuple[str, bytes] | None] = {}

    def load(self, check: Python, at: Node) -> LoadedPython | None:
        written, _, name = check.function.rpartition(":")
        path = self._files.locate(written, at)
        if path is None or (tree := self._files.parse(path, at, read_module)) is None:
            return None
        functions = {it.name: it for it in tree.body if isinstance(it, ast.FunctionDef)}
        if name not in functions:
            remedy = f"{suggest(name, functions, '')} A check is a plain `def` at the top level of its file."
            at.report(f"{quoted(path)} has no function {quoted(name)}", remedy.strip())
            return None
        if (path, name) not in self._compiled:
            self._compiled[path, name] = self._compile(path, _needed_by(name, tree), functions[name])
        if (compiled := self._compiled[path, name]) is None:
            return None
        return LoadedPython(function=check.function, args=check.args, version=compiled[0], code=compiled[1])

    def _compile(self, path: str, module: ast.Module, function: ast.FunctionDef) -> tuple[str, bytes] | None:
        problems = [*_false_passes(module, function), *self._own_imports(path, module)]
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(_with_reasons(module), path, "exec", dont_inherit=True, optimize=0)
        except SyntaxError as error:
            problems.append(not_python(error))
        self._files.mistakes.extend(problem.in_file(path) for problem in problems)
        return None if problems else (digest(ast.unparse(module)), marshal.dumps(code))

    def _own_imports(self, path: str, module: ast.Module) -> Iterator[Problem]:
        """Another of the repository's files would be in no fingerprint, and the same on both sides of a change."""
        folders = {"", "src", posixpath.dirname(path), self._files.folder}
        for level, imported, _, line in imported_names(module):
            name = "." * level + imported
            is_library = name.partition(".")[0] in {*sys.stdlib_module_names, "gate"}
            is_own = level or any(map(self._files.exists, module_paths(name, folders)))
            if is_own and not is_library:
                message = f"a check cannot import {quoted(name)}, which is in the repository"
                yield Problem(message, "Move what it needs into this file, or pass it in `args`.", line)


def _needed_by(name: str, tree: ast.Module) -> ast.Module:
    """Without the definitions that only other checks use, so that adding one check does not edit the rest."""
    statements = [part for statement in tree.body for part in _one_name_each(statement)]
    wanted, kept = {name}, set[int]()
    while new := [
        statement
        for statement in statements
        if id(statement) not in kept and ((defined := _defined(statement)) is None or defined in wanted)
    ]:
        kept.update(map(id, new))
        wanted.update(node.id for statement in new for node in ast.walk(statement) if isinstance(node, ast.Name))
    return ast.Module([copy.deepcopy(it) for it in statements if id(it) in kept], [])


def _one_name_each(statement: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        yield statement
        return
    for alias in statement.names:
        single = copy.copy(statement)
        single.names = [alias]
        yield single


def _defined(statement: ast.stmt) -> str | None:
    """The one name that a statement is there to define; None if it may do more."""
    match statement:
        case ast.FunctionDef(name=name, decorator_list=[]) | ast.AsyncFunctionDef(name=name, decorator_list=[]):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
        case ast.ImportFrom(module="__future__") | ast.ImportFrom(names=[ast.alias("*")]):
            return None
        case ast.Import([alias]) | ast.ImportFrom(names=[alias]):
            return alias.asname or alias.name.partition(".")[0]
    return None


def _with_reasons(module: ast.Module) -> ast.Module:
    for node in ast.walk(module):
        if isinstance(node, ast.Assert) and node.msg is None:
            node.msg = ast.copy_location(ast.Constant(f"This does not hold: {ast.unparse(node.test)}"), node)
    return module


def _false_passes(module: ast.Module, function: ast.FunctionDef) -> Iterator[Problem]:
    """The slips with which a function passes whatever the agent does."""
    returned = [node.value for node in _own_nodes(function) if isinstance(node, ast.Return) and node.value]
    verdicts = [it for it in returned if not (isinstance(it, ast.Constant) and it.value in (True, None))]
    if not verdicts and not any(map(_asserts, ast.walk(module))):
        remedy = "Have it `return` False or a reason, or `assert` what must hold."
        yield Problem(f"{quoted(function.name)} can never fail", remedy, function.lineno)
    for value in verdicts:
        for part in value.values if isinstance(value, ast.BoolOp) else [value]:
            if isinstance(part, ast.Call) and getattr(part.func, "attr", None) in _SEARCHES:
                message = "a search that finds nothing returns None, which passes"
                yield Problem(message, "Put `bool(...)` around it.", part.lineno)
    for node in ast.walk(module):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple):
            yield Problem("this asserts a tuple, which always holds", "Remove the outer brackets.", node.lineno)


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, FunctionNode):
            yield node
            yield from _own_nodes(node)


def _asserts(node: ast.AST) -> bool:
    """`assert`, `AssertionError`, or a library's `assert_allclose`."""
    name: str = getattr(node, "id", None) or getattr(node, "attr", "")
    return isinstance(node, ast.Assert) or name.lower().startswith("assert")
