"""Renders one Jinja template, as a process of its own. It imports nothing of the gate's, so that it starts quickly.

Jinja's sandbox keeps a template from Python's insides, but not from endless work. The limits of the process do that.
It reads a request, asks for each file that the template names, and writes the outcome: each as a line of JSON.
"""

import json
import random
import sys
import traceback
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any

from jinja2 import (
    BaseLoader,
    ChainableUndefined,
    Environment,
    StrictUndefined,
    Template,
    TemplateNotFound,
    TemplateSyntaxError,
    Undefined,
    UndefinedError,
    nodes,
)
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

_REFERENCES = (nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)


class _Required(StrictUndefined):
    """Fails when it is shown or looped over. `a.b | default(c)` and `a or b` do not."""

    __slots__ = ()
    __getattr__ = ChainableUndefined.__getattr__
    __getitem__ = ChainableUndefined.__getitem__  # type: ignore[assignment]
    __bool__ = Undefined.__bool__  # type: ignore[assignment]
    __repr__ = StrictUndefined.__str__


class _NoValue(ChainableUndefined):
    """What a variable with no value is in a condition."""

    __slots__ = ()

    def _no(self, *_: object) -> bool:
        return False

    __lt__ = __le__ = __gt__ = __ge__ = __call__ = _no  # type: ignore[assignment]


class _Optional(NodeTransformer):
    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = self.generic_visit(node)
        if isinstance(node, nodes.Name | nodes.Getattr | nodes.Getitem):
            return nodes.Filter(node, "_optional", [], [], None, None, lineno=node.lineno)
        return node


class _Number(float):
    """Keeps the digits of 92.50."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __str__(self) -> str:
        return self._spelling


class _Loader(BaseLoader):
    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.patterns: set[str] = set()

    def load(self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None) -> Template:
        if not (found := _ask({"read": name})):
            raise TemplateNotFound(name)
        return self.compiled(environment, found["text"], found["path"])

    def compiled(self, environment: Environment, text: str, path: str) -> Template:
        self.paths.add(path)
        tree = environment.parse(text, path, path)
        self.patterns.update(_references(tree))
        for node in list(tree.find_all((nodes.If, nodes.CondExpr))):
            assert isinstance(node, nodes.If | nodes.CondExpr)
            node.test = _Optional().visit(node.test)
        code = environment.compile(tree.set_environment(environment), path, path)  # type: ignore[call-overload]
        return Template.from_code(environment, code, environment.make_globals(None))

    def follow(self, environment: Environment) -> None:
        """Has the gate note each file that a template names, whether or not it was needed this time."""
        done: set[str] = set()
        while self.patterns - done:
            done.add(pattern := min(self.patterns - done))
            for text in _ask({"note": pattern}):
                with suppress(TemplateSyntaxError):
                    self.patterns.update(_references(environment.parse(text)))


def _references(tree: nodes.Template) -> Iterator[str]:
    for node in tree.find_all(_REFERENCES):
        assert isinstance(node, _REFERENCES)
        yield from _names(node.template)


def _names(node: nodes.Node | None) -> list[str]:
    """`*` stands for what is not known."""
    match node:
        case nodes.Const(value=str() as name):
            return [name]
        case nodes.List(items=parts) | nodes.Tuple(items=parts):
            return [name for part in parts for name in _names(part)]
        case nodes.CondExpr(expr1=one, expr2=other):
            return _names(one) + _names(other)
        case nodes.Add(left=left, right=right):
            return [_name(left) + _name(right)]
        case nodes.Concat(nodes=parts):
            return ["".join(map(_name, parts))]
    return ["*"]


def _name(node: nodes.Node) -> str:
    return names[0] if len(names := _names(node)) == 1 else "*"


def _ask(question: dict[str, str]) -> Any:
    print(json.dumps(question), flush=True)
    return json.loads(input())


def _render(request: dict[str, Any]) -> dict[str, Any]:
    loader = _Loader()
    extensions = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
    environment = SandboxedEnvironment(loader=loader, undefined=_Required, extensions=extensions)
    environment.filters["_optional"] = lambda value: _NoValue() if isinstance(value, Undefined) else value
    environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "default": _not_json}
    try:
        text = loader.compiled(environment, request["text"], request["path"]).render(request["variables"])
        if len(text.encode()) > request["bytes"]:
            raise MemoryError
        loader.follow(environment)
    except Exception as error:
        frames = [(it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, TemplateSyntaxError):
            frames.append((error.filename or "", error.lineno))
        path, line = next((it for it in reversed(frames) if it[0] in loader.paths), (request["path"], 1))
        kinds = (TemplateNotFound, UndefinedError, MemoryError, RecursionError)
        kind = next((each.__name__ for each in kinds if isinstance(error, each)), "")
        return {"error": kind, "why": str(getattr(error, "message", error))[:200], "path": path, "line": line}
    return {"text": text}


def _not_json(value: object) -> str:
    raise TypeError(f"{value!r} cannot be written as JSON")


def main() -> None:
    request = json.loads(input(), object_hook=lambda it: _Number(it["\0"]) if "\0" in it else it)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
        resource.setrlimit(resource.RLIMIT_CPU, (request["seconds"], request["seconds"]))
    random.seed(0)  # The `random` filter must not make each load another prompt.
    print(json.dumps(_render(request)), flush=True)


if __name__ == "__main__":
    main()
