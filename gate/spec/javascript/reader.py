"""Says what a name or an expression holds in the user's TypeScript or JavaScript. None of it is run.

    scripts = Scripts(files, variables)
    for call in scripts.calls("app/route.ts", ["streamText", "messages.create"]):
        options = scripts.arguments(call)[0]  # `Members`, with the `places` of its keys.
        prompt = scripts.text(options["system"])

Values are described in `values.py`. Each method raises `NotKnown`, with the reason, where it cannot be certain.
Import this module only when a script is to be read, since it loads the parser.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from gate.core.errors import quoted, suggest
from gate.core.run import Place
from gate.spec.javascript import library, syntax
from gate.spec.javascript.expressions import TooMuchWork
from gate.spec.javascript.modules import Modules
from gate.spec.javascript.syntax import part, parts, source
from gate.spec.javascript.values import UNDEFINED, Bindings, Function, Imported, Members, NotKnown, Outside, certain
from gate.spec.readers.files import Files


@dataclass(frozen=True)
class Expression:
    path: str
    node: Node

    @property
    def place(self) -> Place:
        return Place(path=self.path, line=syntax.line(self.node))

    @property
    def source(self) -> str:
        return source(self.node)


class NoSuchName(LookupError):
    def __init__(self, known: Collection[str], is_ambiguous: bool = False) -> None:
        self.known, self.is_ambiguous = known, is_ambiguous

    def explained(self, path: str, key: str) -> tuple[str, str]:
        """A message and its remedy."""
        remedy = suggest(key, self.known, "Give the value a name of its own.")
        return f"{quoted(path)} has {'more than one' if self.is_ambiguous else 'no'} {quoted(key)}", remedy


class Scripts:
    """`variables` stand in for the arguments of functions, and for any name whose value is not known."""

    def __init__(self, files: Files, variables: Mapping[str, Any] | None = None) -> None:
        self.files = files
        self._modules = Modules(files, variables or {})

    @property
    def read(self) -> tuple[str, ...]:
        """The files that were needed so far."""
        return tuple(self._modules.read)

    def names(self, path: str) -> dict[str, list[Expression]]:
        """Where each name is declared. One inside a function is also there as `FUNCTION.NAME`."""
        found: dict[str, list[Expression]] = {}
        tree = self._modules.tree(path)
        top = {name: it for it in parts(tree) for name in syntax.declared_names(it)}
        for block in (it for it in syntax.walk(tree) if it.type in syntax.BLOCKS and it != tree):
            outer = tree.child_with_descendant(block)
            owner = next(syntax.declared_names(outer), "default") if outer else ""
            for statement in parts(block):
                for name in syntax.declared_names(statement):
                    for key in (name, f"{owner}.{name}"):
                        found.setdefault(key, []).append(Expression(path, statement))
        return found | {name: [Expression(path, statement)] for name, statement in top.items()}

    def named(self, path: str, key: str) -> tuple[Any, Place]:
        """The value of a name, or of a dotted path that starts with one. Raises `NoSuchName`.

        A call into a package is a name too, for its first argument: `streamText.system`.
        """
        names, steps = self.names(path), key.split(".")
        size = 2 if ".".join(steps[:2]) in names else 1
        name, rest = ".".join(steps[:size]), steps[size:]
        with self._bounded():
            if len(names.get(name, ())) > 1:
                raise NoSuchName([each for each in names if each.endswith(f".{name}") and len(names[each]) == 1], True)
            if name in names and rest and (item := _written(names[name][0], steps[:size][-1], rest[0])):
                value, place, rest = self.value(item), item.place, rest[1:]
            elif name in names:
                [declared] = names[name]
                scope = self._scope(path, declared.node, to_the_end=True)
                value, place = self._modules.name(steps[:size][-1], scope), declared.place
            elif call := self._call_named(path, name):
                value, place = self.value(Expression(path, parts(part(call.node, "arguments"))[0])), call.place
            elif name in self._modules.scope(path).names:
                value, place = self._modules.name(name, self._modules.scope(path)), Place(path=path)
            elif name in (exports := self._modules.exports(path)):
                value, place = self._modules.member(exports, name), Place(path=path)
            else:
                raise NoSuchName([each for each in names if "." not in each])
            for step in rest:
                owner = _options(self.result(value) if isinstance(value, Function) else value)
                value = self._modules.member(owner, int(step) if isinstance(owner, list) and step.isdecimal() else step)
                if value is UNDEFINED:
                    raise NoSuchName(list(owner) if isinstance(owner, Members) else [])
                place = owner.places.get(step, place) if isinstance(owner, Members) else place
            return value, place

    def top_level(self, path: str) -> dict[str, tuple[Any, Place]]:
        """All that the file declares at its top or exports: each value, or the `NotKnown` that stands for it."""
        with self._bounded():
            exports, found = self._modules.exports(path), {}
            for statement in parts(self._modules.tree(path)):
                for name in syntax.declared_names(statement):
                    found[name] = self._modules.imported(Imported(path, "", name)), Expression(path, statement).place
            return found | {
                name: (self.member(exports, name), Place(path=path)) for name in exports if name not in found
            }

    def count_step(self) -> None:
        """For a caller that walks a value, whose parts may be shared many times over."""
        with self._bounded():
            self._modules.spend(10)

    def member(self, owner: Members, name: str) -> Any:
        """The value, or the `NotKnown` that stands for it."""
        try:
            with self._bounded():
                return self._modules.member(owner, name)
        except NotKnown as why:
            return why

    def calls(self, path: str, names: Collection[str]) -> list[Expression]:
        """Each call or `new` of one of those names, which may be the end of a longer one: `messages.create`."""
        endings = tuple(f".{name}" for name in names)
        return [
            Expression(path, node)
            for node in syntax.walk(self._modules.tree(path))
            if f".{syntax.callee(node)}".endswith(endings)
        ]

    def arguments(self, call: Expression) -> list[Any]:
        """Each one's value, or the `NotKnown` that stands for it."""
        with self._bounded():
            scope = self._scope(call.path, call.node)
            return [self._modules.attempt(node, scope) for node in parts(part(call.node, "arguments"))]

    def value(self, expression: Expression) -> Any:
        """Of any node, as it stands when the code gets there."""
        with self._bounded():
            return self._modules.value(expression.node, self._scope(expression.path, expression.node))

    def result(self, value: Any) -> Any:
        """What a function returns, with `variables` as its arguments. Any other value is itself."""
        with self._bounded():
            return self._modules.call(value, None) if isinstance(value, Function) else value

    def text(self, value: Any) -> str:
        if not isinstance(text := certain(self.result(value)), str):
            raise NotKnown("it is not a string")
        return text

    def data(self, value: Any) -> Any:
        """As JSON would have it."""
        with self._bounded():
            return library.as_data(self._modules, value)

    def _call_named(self, path: str, name: str) -> Expression | None:
        scope, calls = self._modules.scope(path), syntax.calls_by_name(self._modules.tree(path))
        if name in scope.names and not isinstance(self._modules.name(name, scope), Outside):
            return None
        if f"{name}-1" in calls and name not in calls:
            raise NoSuchName([each for each in calls if each.startswith(f"{name}-")], True)
        return Expression(path, calls[name]) if name in calls else None

    def _scope(self, path: str, node: Node, *, to_the_end: bool = False) -> Bindings:
        """What names hold at the node, or at the end of its block."""
        modules, scope = self._modules, self._modules.scope(path)
        outer = modules.tree(path).child_with_descendant(node)
        while outer and outer != node and (inner := outer.child_with_descendant(node)):
            if outer.type in syntax.FUNCTIONS:
                scope = modules.entered(Function(outer, scope), None)
            elif outer.type in syntax.BLOCKS:
                statements = parts(outer)
                scope = modules.opened(outer, Bindings(path, scope))
                is_whole = to_the_end and inner == node
                modules.follow(
                    statements if is_whole else statements[: statements.index(inner)], scope, may_end=is_whole
                )
            elif outer.type.startswith(("for_", "while_", "do_", "catch_")):
                modules.forget(outer, scope)
                own = syntax.bound_names(part(outer, "left") or part(outer, "parameter"))
                scope = Bindings(path, scope, dict.fromkeys(own, NotKnown("it is set in a loop")))
            outer = inner
        return scope

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        try:
            yield
        except (TooMuchWork, RecursionError):
            raise NotKnown("it takes too much work, or grows too large") from None


def _written(statement: Expression, name: str, step: str) -> Expression | None:
    """A class's field, or the first item of a list that is only added to, as a conversation is."""
    declared, block = part(statement.node, "declaration") or statement.node, statement.node.parent
    if declared.type == "class_declaration":
        field = syntax.field_of(declared, step)
        return field and Expression(statement.path, field)
    value = next((part(it, "value") for it in parts(declared) if source(part(it, "name")) == name), None)
    first = next(iter(parts(value)), None) if value and value.type == "array" and step == "0" else None
    if not (first and first.type == "object" and block):
        return None
    changes = (it.node for it in syntax.changes(block) if it.name == name)
    return Expression(statement.path, first) if all(syntax.callee(it) == f"{name}.push" for it in changes) else None


def _options(value: Any) -> Any:
    """The members of `new Agent({...})` are taken to be those that it was given."""
    if isinstance(value, Outside) and value.arguments and isinstance(value.arguments[0], Members):
        return value.arguments[0]
    return value
