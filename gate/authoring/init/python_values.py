"""Works out what a Python expression holds from the syntax tree alone, as far as that can be told."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Block = Function | ast.ClassDef
_MOST_STEPS = 50_000  # Names that refer to each other can double the work at each turn.


@dataclass(frozen=True)
class _Bound:
    """A name that a call or a comprehension sets."""

    value: Any


_Scope = Mapping[str, ast.AST | _Bound]


class Values:
    """A function stands for itself, and None for what is unknown. A mapping leaves out its unknown parts."""

    def __init__(self, modules: Sequence[ast.Module]) -> None:
        """Names are not told apart by module or class. The top level wins, and then the first module."""
        blocks = (it for module in reversed(modules) for it in ast.walk(module) if isinstance(it, _Block))
        inner = _named(node for block in blocks for node in block.body)
        self.top = _named(node for module in reversed(modules) for node in module.body)
        self._named = {name: it for name, it in inner.items() if not isinstance(it, Function)} | self.top
        self._steps = 0

    def of(self, node: ast.AST) -> Any:
        try:
            return self._value(node, {})
        except RecursionError:
            return None

    def _value(self, node: ast.AST | _Bound | None, scope: _Scope) -> Any:
        value = self._evaluated(node, scope) if self._steps < _MOST_STEPS else None
        self._steps += len(value) // 50 + 1 if isinstance(value, str | list) else 1
        return value

    def _evaluated(self, node: ast.AST | _Bound | None, scope: _Scope) -> Any:
        match node:
            case _Bound(value) | ast.Constant(str() | int() | float() as value):
                return value
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return node
            case ast.Attribute(member, "value") | ast.FormattedValue(member):
                return self._value(member, scope)
            case ast.Attribute(function, "__name__"):
                return getattr(self._value(function, scope), "name", None)
            case ast.Name(name) | ast.Attribute(attr=name):  # Within its own definition, a name is unknown.
                return self._value(scope.get(name, self._named.get(name)), {**scope, name: _Bound(None)})
            case ast.List(items) | ast.Tuple(items):
                return [item for each in items for item in self._items(each, scope)]
            case ast.Dict(keys, values):
                return self._mapping(list(zip(keys, values, strict=True)), scope)
            case ast.JoinedStr(parts):
                texts = [self._value(part, scope) for part in parts]
                return "".join(map(str, texts)) if all(isinstance(text, str | int) for text in texts) else None
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _joined(self._value(left, scope), self._value(right, scope))
            case ast.Subscript(whole, part):
                mapping, key = self._value(whole, scope), self._value(part, scope)
                return mapping.get(key) if isinstance(mapping, dict) and isinstance(key, str) else None
            case ast.ListComp(item, [ast.comprehension(ast.Name(name), source, [])]):
                sources = _listed(self._value(source, scope))
                return [self._value(item, {**scope, name: _Bound(each)}) for each in sources]
            case ast.Call():
                return self._called(node, scope)
        return None

    def _items(self, node: ast.expr, scope: _Scope) -> list[Any]:
        return _listed(self._value(node.value, scope)) if isinstance(node, ast.Starred) else [self._value(node, scope)]

    def _mapping(self, pairs: Sequence[tuple[ast.expr | None, ast.expr]], scope: _Scope) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, node in pairs:
            name, value = self._value(key, scope), self._value(node, scope)
            if key is None and isinstance(value, dict):
                mapping |= value
            elif isinstance(name, str) and value is not None:
                mapping[name] = value
        return mapping

    def _called(self, call: ast.Call, scope: _Scope) -> Any:
        keywords = self._mapping([(ast.Constant(it.arg) if it.arg else None, it.value) for it in call.keywords], scope)
        given = [self._value(each, scope) for each in call.args]
        match call.func:
            case ast.Name("dict"):
                return _joined(given[0] if given else {}, keywords)
            case ast.Name("list" | "tuple") if given:
                return _listed(given[0])
            case ast.Attribute(whole, "values") if isinstance(mapping := self._value(whole, scope), dict):
                return list(mapping.values())
        function = self._value(call.func, scope)
        if not isinstance(function, Function) or not isinstance(last := function.body[-1], ast.Return):
            return None
        arguments = {function.name: None, **_arguments(function.args, given, keywords)}
        own = _named(function.body)
        return self._value(last.value, {**own, **{name: _Bound(value) for name, value in arguments.items()}})


def _arguments(takes: ast.arguments, given: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    positional = [each.arg for each in (*takes.posonlyargs, *takes.args)]
    unknown = dict.fromkeys([*positional, *(each.arg for each in takes.kwonlyargs)])
    rest = {takes.kwarg.arg: {key: it for key, it in keywords.items() if key not in unknown}} if takes.kwarg else {}
    return unknown | dict(zip(positional, given, strict=False)) | keywords | rest


def _named(statements: Iterable[ast.AST]) -> dict[str, ast.AST]:
    named: dict[str, Any] = {}
    for node in statements:
        match node:
            case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], value):
                named[name] = value
            case ast.AnnAssign(ast.Name(name) | ast.Attribute(attr=name), _, ast.expr() as value):
                named[name] = value
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                named[name] = node
            case ast.AugAssign(ast.Name(name), ast.Add(), value) if name in named:
                named[name] = ast.BinOp(named[name], ast.Add(), value)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" as how), [it])) if name in named:
                named[name] = ast.BinOp(named[name], ast.Add(), it if how == "extend" else ast.List([it], ast.Load()))
    return named


def _joined(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return left + right
    if isinstance(left, dict) or isinstance(right, dict):
        return {key: it for side in (left, right) if isinstance(side, dict) for key, it in side.items()}
    return _listed(left) + _listed(right) if isinstance(left, list) or isinstance(right, list) else None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | dict) else [None]
