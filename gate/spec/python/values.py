"""What an expression holds: text, numbers, lists and mappings, including those that it reads from a file."""

import ast
import json
import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from string import Formatter
from typing import Any

from gate.core.encoding import decode
from gate.core.errors import quoted
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.spec import bounds
from gate.spec.python.names import PythonNames
from gate.spec.python.scopes import Code, last_name, parameters
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.python_values import TEXT_FUNCTIONS, FunctionNode, Scope, TextEvaluator, Unknown

_ROOT = "/\0"  # Stands for the repository's place on disk, which only the running program knows.
_CLOCK = lazy_re(r"(str\()?[\w.]+\.(now|utcnow|today)\(.*\)")
_PATH_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pathlib.Path": PurePosixPath,
    "os.path.join": posixpath.join,
    "os.path.dirname": posixpath.dirname,
    **dict.fromkeys(("os.path.abspath", "os.path.realpath", "os.path.normpath"), posixpath.normpath),
}


@dataclass(frozen=True)
class _OpenFile:
    text: str


class Values(TextEvaluator):
    _code: Code

    def __init__(self, names: PythonNames) -> None:
        self.names = names
        self.documents: dict[str, Document] = defaultdict(Document)  # The lines of each file's mappings.
        self.text_files: list[str] = []
        self._texts: dict[Code, str] = {}

    def of(self, code: Code) -> Any:
        """Raises `Unknown`."""
        value = self._held(code)
        if isinstance(value, PurePosixPath | _OpenFile) or (isinstance(value, str) and _ROOT in value):
            raise code.unknown()
        return value

    def text(self, code: Code) -> str:
        if not isinstance(value := self.of(code), str):
            raise code.unknown(f"{code.shown} is not a string")
        return value

    def items(self, code: Code) -> list[Code] | None:
        """Those of a list, however it is put together. None for anything else."""
        match (code := self.names.follow(code)).node:
            case _ if code.outside:
                return None
            case ast.List(items) | ast.Tuple(items):
                parts = (self._all(code.at(it.value)) if isinstance(it, ast.Starred) else [code.at(it)] for it in items)
                return [item for part in parts for item in part]
            case ast.BinOp(left, ast.Add(), right) if (first := self.items(code.at(left))) is not None:
                return first + self._all(code.at(right))
            case ast.ListComp(item, [ast.comprehension(ast.Name(name), source, [])]):
                empty = ast.Module([], [])
                return [Code(item, code.scope.inner(empty, {name: it})) for it in self._all(code.at(source))]
            case ast.Call(ast.Name("list" | "tuple"), [inner]):
                return self.items(code.at(inner))
            case ast.Call(ast.Attribute(whole, "values"), []):
                if isinstance((mapping := self.names.follow(code.at(whole))).node, ast.Dict) and all(mapping.node.keys):
                    return list(map(mapping.at, mapping.node.values))
        return None

    def _all(self, code: Code) -> list[Code]:
        if (items := self.items(code)) is None:
            raise code.unknown()
        return items

    def _held(self, code: Code) -> Any:
        code = self.names.follow(code)
        if code in self._texts:
            return self._texts[code]
        with self._reading(code):
            value = self._read(code)
        if isinstance(value, str):
            self._texts[code] = value
        return value

    @contextmanager
    def _reading(self, code: Code) -> Iterator[None]:
        outer, self._code = getattr(self, "_code", code), code
        try:
            yield
        except Unknown as unknown:
            raise unknown if unknown.path else code.unknown(f"in {code.shown}, {unknown.reason}") from None
        except (TypeError, ValueError, LookupError):  # As the program itself would fail.
            raise code.unknown() from None
        finally:
            self._code = outer

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        return self._held(self._code.at(node))

    def _read(self, code: Code) -> Any:
        if code.outside == "__file__":
            return f"{_ROOT}/{code.scope.path}"
        if code.outside or not isinstance(node := code.node, ast.expr):
            raise code.unknown(f"{code.shown} is not a value that the repository's files spell out")
        if (items := self.items(code)) is not None:
            return list(map(self.of, items))
        match node:
            case ast.Constant(None):
                return None
            case ast.Constant(float() as number) if not math.isfinite(number):
                raise code.unknown("JSON has no such number")
            case ast.UnaryOp(ast.USub(), operand):
                return -self.of(code.at(operand))
            case ast.Dict(keys, values):
                return self._mapping(code, list(zip(keys, values, strict=True)))
            case ast.BinOp(left, ast.BitOr(), right):
                return self._mapping(code, [(None, left), (None, right)])
            case ast.BinOp(left, ast.Div(), right) if isinstance(path := self._held(code.at(left)), PurePosixPath):
                return path / self._held(code.at(right))
            case ast.Subscript(whole, key):
                return self._held(code.at(whole))[self.of(code.at(key))]
            case ast.Attribute(whole, "parent" | "parents" as name):
                if isinstance(path := self._held(code.at(whole)), PurePosixPath):
                    return path.parent if name == "parent" else list(path.parents)
            case ast.Attribute(ast.Attribute() as member, "value"):
                return self.of(code.at(member))
            case ast.Call() if (result := self._called(code, node)) is not None:
                return result
        return super()._value(node, {})

    def _mapping(self, code: Code, pairs: list[tuple[ast.expr | None, ast.expr]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        lines: dict[str | int, int] = {}
        for key, node in pairs:
            value = self.of(code.at(node))
            added = {self.text(code.at(key)): value} if key else {**value}
            mapping |= added
            lines |= dict.fromkeys(added, node.lineno)
        self.documents[code.scope.path].lines[id(mapping)] = (mapping, lines)
        return mapping

    def keywords(self, call: Code) -> dict[str, Any]:
        named: list[ast.keyword] = getattr(call.node, "keywords", [])
        keys = [ast.copy_location(ast.Constant(it.arg), it) if it.arg else None for it in named]
        with self._reading(call):
            return self._mapping(call, [(key, it.value) for key, it in zip(keys, named, strict=True)])

    def _called(self, code: Code, call: ast.Call) -> Any:
        function = self.names.follow(code.at(call.func))
        given = (self._held(code.at(it)) for it in call.args)
        match function.outside, function.node:
            case name, _ if name in TEXT_FUNCTIONS | _PATH_FUNCTIONS:
                return (TEXT_FUNCTIONS | _PATH_FUNCTIONS)[name](*given)
            case "dict", _:
                return {**next(given, {}), **self.keywords(code)} if call.args else self.keywords(code)
            case "sorted", _ if len(call.args) == 1 and not call.keywords:
                return sorted(self._members(code.at(call.args[0])))
            case "str", _ if isinstance(value := next(given, None), str | PurePosixPath):
                return str(value)
            case "open", _:
                return _OpenFile(self._file(code, next(given, "")))
            case "json.load" | "json.loads", _:
                return json.loads(getattr(source := next(given, ""), "text", source))
            case "", ast.Attribute(whole, method):
                return self._method(code, self._held(function.at(whole)), method, list(given))
        return None

    def _members(self, code: Code) -> Collection[Any]:
        """Of a list, a mapping or a set. Only `sorted` may use them, as a set's order changes from run to run."""
        match (code := self.names.follow(code)).node:
            case ast.Set(items):
                return {self.of(code.at(it)) for it in items}
            case ast.BinOp(left, ast.BitOr(), right):
                return {*self._members(code.at(left)), *self._members(code.at(right))}
            case ast.Call(ast.Name("set" | "frozenset"), [inner]):
                return set(self._members(code.at(inner)))
        return list(self.of(code))

    def _method(self, call: Code, whole: Any, method: str, given: list[Any]) -> Any:
        match whole, method:
            case _OpenFile(text), "read" if not given:
                return text
            case PurePosixPath(), "resolve" | "absolute":
                return PurePosixPath(posixpath.normpath(whole))
            case PurePosixPath(), "joinpath" | "with_name" | "with_suffix":
                return getattr(whole, method)(*given)
            case PurePosixPath(), "read_text":
                return self._file(call, whole)
            case PurePosixPath(), "open":
                return _OpenFile(self._file(call, whole))
            case str(), "join" if len(given) == 1:
                return self._join(whole, list(given[0]), ast.Constant("", lineno=call.line))
        return None

    def _file(self, call: Code, written: Any) -> str:
        """A relative path depends on where the program starts, so it must fit one file alone."""
        files, path = self.names.files, str(PurePosixPath(written))
        starts = [""] if path.startswith("/") else [files.folder, "", posixpath.dirname(call.scope.path)]
        path = path.removeprefix(f"{_ROOT}/")
        found = sorted(files.paths.intersection(posixpath.normpath(posixpath.join(it, path)) for it in starts))
        if len(found) > 1:
            raise call.unknown(f"{quoted(path)} could be {' or '.join(map(quoted, found))}")
        if not found or (text := files.parse(found[0], self.names.at, _text)) is None:
            raise call.unknown(f"it reads {quoted(path)}, which is not a text file of the repository")
        self.names.read[found[0]] = None
        self.text_files.append(found[0])
        self._characters += len(text)
        if self._characters > bounds.CHARACTERS:
            raise call.unknown(f"it reads over {bounds.CHARACTERS:,} characters of text")
        return text


def _text(_path: str, data: bytes) -> str:
    return decode(data)


class Unfilled(Unknown):
    """A gap in a prompt, which a variable could fill."""

    def __init__(self, why: Unknown, variable: str) -> None:
        super().__init__(why.reason, why.line, why.path)
        self.variable = variable


class _PromptValues(Values):
    """Variables stand in for the gaps of f-strings and of `format` that only running would fill, and for the time."""

    def __init__(self, names: PythonNames, variables: Mapping[str, Any]) -> None:
        super().__init__(names)
        self._variables, self.has_gaps = variables, False

    def _read(self, code: Code) -> Any:
        match code.node:
            case _ if code.outside:
                pass
            case ast.FormattedValue(inner):
                return self._gap(code, _variable_for(inner))
            case ast.BinOp(left, ast.Add(), right) as node if _CLOCK.fullmatch(ast.unparse(right)):
                return self._join("", [self.text(code.at(left)), self._gap(code.at(right), _variable_for(right))], node)
            case ast.Call(ast.Attribute(whole, "format"), []) as call:
                parts = []
                for text, name, spec, conversion in Formatter().parse(self.text(code.at(whole))):
                    given = code.keywords.get(name or "") or code.keywords.get("**")
                    if name is not None and (given is None or spec or conversion):
                        raise code.unknown()
                    parts += [text, self._gap(given, name) if given and name else ""]
                return self._join("", parts, call)
        return super()._read(code)

    def _gap(self, code: Code, name: str) -> str:
        try:
            value = super()._read(code) if isinstance(code.node, ast.FormattedValue) else self.of(code)
            if not isinstance(value, str | int | float):
                raise code.unknown()
        except Unfilled:
            raise
        except Unknown as why:
            if name not in self._variables:
                raise Unfilled(why if why.path else code.unknown(why.reason), name) from None
            value, self.has_gaps = self._variables[name], True
        return str(getattr(value, "spelling", value))


def _variable_for(node: ast.expr) -> str:
    words = re.findall(r"[^\W\d]\w*", ast.unparse(node).removeprefix("self."))
    return "_".join(words[:3]).lstrip("_") or "value"


@dataclass(frozen=True)
class PythonText:
    text: str
    place: Place  # Where the text is written.
    files: tuple[str, ...]  # All that it was read from.
    has_gaps: bool = False  # A variable stands in for some of its code.


def python_text(
    files: Files, path: str, key: str, at: Node, variables: Mapping[str, Any] | None = None
) -> PythonText | None:
    """The string that a name holds or returns. None if there is no such name or file. Raises `Unknown`."""
    values = _PromptValues(names := PythonNames(files, at), variables or {})
    try:
        if (found := (module := names.module(path)) and names.named(module, key)) is None:
            return None
        found = names.follow(found)
        if isinstance(found.node, ast.FunctionDef) and (result := names.result(found)):
            found = names.follow(result)
        text = values.text(found)
    except RecursionError:
        raise Unknown("the expression is too long, or refers to itself", 1, path) from None
    whole = (it for it in values.text_files if (files.parse(it, at, _text) or "").strip() == text.strip())
    place = next((Place(path=it) for it in whole), Place(path=found.scope.path, line=found.line))
    return PythonText(text, place, tuple(dict.fromkeys([place.path, *names.read])), values.has_gaps)


class _SettingValues(Values):
    """What the environment or a caller could override is taken at its default."""

    def _read(self, code: Code) -> Any:
        match code.node:
            case ast.Call(function, given) as call if not code.outside:
                name = self.names.follow(code.at(function)).outside
                if name in ("os.getenv", "os.environ.get") or last_name(call) in ("Field", "field"):
                    placed = given[1:] if name.startswith("os.") else given
                    if default := code.keywords.get("default") or next(map(code.at, placed), None):
                        return self.of(default)
                elif name in ("float", "int") and len(given) == 1:
                    return (float if name == "float" else int)(self.of(code.at(given[0])))
        return super()._read(code)


def python_setting(files: Files, path: str, key: str, at: Node) -> tuple[Any, list[str]]:
    """What a name holds, or None if there is none, with the files that it was read from. Raises `Unknown`."""
    names = PythonNames(files, at)
    owner, _, last = key.rpartition(".")
    try:
        found = (module := names.module(path)) and names.named(module, key)
        function = names.named(module, owner) if module and owner and not found else None
        if function and isinstance(function.node, FunctionNode):
            found = next((function.at(it) for arg, it in parameters(function.node) if it and arg.arg == last), None)
        return (_SettingValues(names).of(found) if found else None), list(names.read)
    except RecursionError:
        raise Unknown("the expression is too long, or refers to itself", 1, path) from None
