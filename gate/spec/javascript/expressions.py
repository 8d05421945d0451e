"""Evaluates expressions. Whatever it does not understand is `NotKnown`, and never a guess."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tree_sitter import Node

from gate.core.errors import quoted
from gate.core.run import Place
from gate.spec import bounds
from gate.spec.javascript import library, syntax
from gate.spec.javascript.syntax import part, parts, source
from gate.spec.javascript.values import (
    UNDEFINED,
    Bindings,
    Function,
    Imported,
    Members,
    NotKnown,
    Outside,
    Pattern,
    as_text,
    certain,
    from_data,
    is_true,
    whole,
)

_MOST_STEPS = 500_000
_LITERALS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_NAMES = ("identifier", "shorthand_property_identifier", "this")
_LONGEST_NAME = 80  # Of an expression that `variables` can stand in for.


class TooMuchWork(Exception):
    pass


class Expressions(ABC):
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = {name: from_data(value, name) for name, value in variables.items()}
        self._steps = self._characters = 0
        self._spoilt: dict[int, tuple[object, NotKnown]] = {}  # Lists and objects that unknown code has changed.

    @abstractmethod
    def call(self, function: Any, arguments: Sequence[Any], this: Any = None) -> Any: ...

    @abstractmethod
    def imported(self, name: Imported) -> Any: ...

    @abstractmethod
    def outside(self, function: Outside, arguments: Sequence[Any], scope: Bindings) -> Any: ...

    def spend(self, steps: int = 1, characters: int = 0) -> None:
        self._steps, self._characters = self._steps + steps, self._characters + characters
        if self._steps > _MOST_STEPS or self._characters > bounds.CHARACTERS:
            raise TooMuchWork

    def attempt(self, node: Node | None, scope: Bindings) -> Any:
        """The value, or the `NotKnown` that stands for it."""
        try:
            return self.value(node, scope)
        except NotKnown as why:
            self.forget(node, scope, why)
            return why

    def forget(self, node: Node | None, scope: Bindings, why: NotKnown | None = None) -> None:
        """For code that is not followed: whatever it may change is no longer known."""
        self.spend(node.descendant_count // 20 if node else 0)
        for change in (*syntax.changes(node), *self._handed_over(node, scope)) if node else ():
            if holder := scope.holding(change.name):
                reason = NotKnown(f"{quoted(change.name)} is changed as it runs", place(change.node, scope))
                reason = why if why and why.variable else reason
                if change.is_inside and isinstance(held := holder.names[change.name], list | Members):
                    self._spoilt[id(held)] = held, reason
                elif not (change.is_inside and isinstance(holder.names[change.name], Imported | Outside)):
                    holder.names[change.name] = reason

    def known(self, node: Node | None, scope: Bindings) -> Any:
        """A value that is about to be used, and so must be certain. `variables` may hold it by its source."""
        try:
            return certain(self.value(node, scope))
        except NotKnown as why:
            return self._supplied(node, scope, why)

    def value(self, node: Node | None, scope: Bindings) -> Any:
        if node is None:
            return UNDEFINED
        self.spend()
        try:
            if syntax.is_broken(node):
                raise NotKnown("its syntax cannot be read")
            return self._value(node, scope)
        except NotKnown as why:
            why.place = why.place or place(node, scope)
            raise

    def name(self, name: str, scope: Bindings) -> Any:
        if (holder := scope.holding(name)) is None:
            return Outside(name)
        value = holder.changing.get(name, holder.names[name])
        value = self._unspoilt(self.imported(value) if isinstance(value, Imported) else value)
        is_open = isinstance(value, NotKnown) or (isinstance(value, Outside) and value.place is not None)
        if is_open and name in self.variables:
            return self.variables[name]
        if isinstance(value, NotKnown):
            raise NotKnown(value.reason, value.place, value.variable or name)
        return value

    def member(self, owner: Any, key: Any, where: Place | None = None) -> Any:
        if isinstance(owner, Outside):
            return Outside(as_text(key), owner.package, owner, None, where)
        if isinstance(certain(owner), Members):
            if (key := as_text(key)) not in owner and owner.variable:
                raise NotKnown(f"{quoted(f'{owner.variable}.{key}')} has no value", None, f"{owner.variable}.{key}")
            value = owner.get(key, owner.rest or UNDEFINED)
            value = self._unspoilt(self.imported(value) if isinstance(value, Imported) else value)
            return certain(value) if isinstance(value, NotKnown) else value
        if isinstance(owner, list | str) and key == "length":
            return len(owner)
        if isinstance(owner, list | str) and isinstance(key, int):
            return self._unspoilt(owner[key]) if 0 <= key < len(owner) else UNDEFINED
        raise NotKnown(f"it uses the member {quoted(key)} of a value that has none")

    def key(self, node: Node | None, scope: Bindings) -> str:
        if node and node.type in ("computed_property_name", "string"):
            return as_text(self.known(node if node.type == "string" else parts(node)[0], scope))
        return source(node)

    def _handed_over(self, node: Node, scope: Bindings) -> Iterator[syntax.NameChange]:
        """The names that are given to a function which changes a list or an object."""
        for call in (it for it in syntax.walk(node) if it.type == "call_expression"):
            names = [source(it) for it in parts(part(call, "arguments")) if it.type == "identifier"]
            held = [it for it in names if isinstance(scope.get(it), list | Members)]
            function = scope.get(source(part(call, "function"))) if held else None
            function = self.imported(function) if isinstance(function, Imported) else function
            if isinstance(function, Function) and (body := part(function.node, "body")):
                self.spend(body.descendant_count // 20)
                own = set(syntax.bound_names(part(function.node, "parameters") or part(function.node, "parameter")))
                if any(it.is_inside and it.name in own for it in syntax.changes(body)):
                    yield from (syntax.NameChange(name, call, True, False) for name in held)

    def _unspoilt(self, value: Any) -> Any:
        return self._spoilt[id(value)][1] if id(value) in self._spoilt else value

    def _supplied(self, node: Node | None, scope: Bindings, why: NotKnown) -> Any:
        name = source(node) if node and node.end_byte - node.start_byte <= _LONGEST_NAME else ""
        name = name.removeprefix("process.env.")
        if name in self.variables:
            self.forget(node, scope, why)
            return self.variables[name]
        where = why.place or (node and place(node, scope))
        raise NotKnown(why.reason, where, why.variable or (name if name.isprintable() else "") or None)

    def _value(self, node: Node, scope: Bindings) -> Any:
        match node.type:
            case kind if kind in _LITERALS:
                return _LITERALS[kind]
            case kind if kind in _NAMES:
                return self.name(source(node), scope)
            case kind if kind in syntax.WRAPPERS:
                return self.value(parts(node)[0], scope)
            case kind if kind in syntax.FUNCTIONS:
                return Function(node, scope)
            case "type_assertion":
                return self.value(parts(node)[-1], scope)
            case "string":
                return syntax.unescaped(source(node)[1:-1])
            case "number":
                return library.number(source(node))
            case "regex":
                return Pattern(source(part(node, "pattern")), source(part(node, "flags")))
            case "template_string":
                raw, holes = syntax.template_parts(node)
                pairs = zip(map(syntax.unescaped, raw), [*self._texts(holes, scope), ""], strict=True)
                return library.joined(self, [piece for pair in pairs for piece in pair])
            case "array":
                return self._items(node, scope)
            case "object":
                return self._object(node, scope)
            case "meta_property":
                return self.name("import.meta", scope)
            case "member_expression" | "subscript_expression":
                owner = self.value(part(node, "object"), scope)
                if _stops(node, owner):
                    return UNDEFINED
                index = part(node, "index")
                key = self.known(index, scope) if index else source(part(node, "property"))
                return self.member(owner, key, place(node, scope))
            case "ternary_expression":
                holds = is_true(self.known(part(node, "condition"), scope))
                return self.value(part(node, "consequence" if holds else "alternative"), scope)
            case "unary_expression":
                return library.unary(source(part(node, "operator")), self.known(part(node, "argument"), scope))
            case "binary_expression":
                return self._binary(node, scope)
            case "assignment_expression" | "augmented_assignment_expression":
                return self._assign(node, scope)
            case "call_expression" | "new_expression":
                return self._call(node, scope)
        raise NotKnown(f"it uses {quoted(source(node))}")

    def _texts(self, nodes: list[Node], scope: Bindings) -> list[str]:
        texts = []
        for node in nodes:
            value = self.known(node, scope)
            if isinstance(value, list):
                value = library.method(self, value, "join", [])
            elif value is UNDEFINED:
                value = self._supplied(node, scope, NotKnown(f"{quoted(source(node))} is undefined"))
            texts.append(as_text(value))
        return texts

    def _items(self, node: Node | None, scope: Bindings) -> list[Any]:
        items: list[Any] = []
        for each in parts(node):
            if each.type != "spread_element":
                items.append(self.attempt(each, scope))
            elif isinstance(more := self.known(parts(each)[0], scope), list):
                self.spend(len(more))
                items += more
            else:
                raise NotKnown("it spreads what is not a list")
        return items

    def _object(self, node: Node, scope: Bindings) -> Members:
        made = Members(place=place(node, scope))
        for each in parts(node):
            try:
                if each.type == "spread_element" and source(each).endswith(".shape"):  # Left for `zod.py`.
                    made[source(each)] = self.value(parts(each)[0], scope)
                elif each.type == "spread_element":
                    if is_true(more := self.known(parts(each)[0], scope)):
                        self.spend(len(whole(more)))
                        made.update(more)
                        made.places.update(more.places)
                else:
                    key = self.key(part(each, "key") or part(each, "name") or each, scope)
                    made[key] = self.attempt(part(each, "value") or each, scope)
                    made.places[key] = place(each, scope)
            except NotKnown as why:  # It may replace any member that came before it.
                made.update(dict.fromkeys(made, why))
                made.rest = why
        return made

    def _binary(self, node: Node, scope: Bindings) -> Any:
        chain = [node]  # Hundreds of joined lines are nested as deep.
        while (left := part(chain[-1], "left")) and left.type == "binary_expression" and not syntax.is_broken(left):
            chain.append(left)
        value = self.known(left, scope)
        for link in reversed(chain):
            value = self._operate(source(part(link, "operator")), value, part(link, "right"), scope)
        return value

    def _operate(self, sign: str, left: Any, right: Node | None, scope: Bindings) -> Any:
        if sign == "??":
            return self.value(right, scope) if left is None or left is UNDEFINED else left
        if sign in ("&&", "||"):
            return self.value(right, scope) if is_true(left) == (sign == "&&") else left
        return library.operate(self, sign, left, self.known(right, scope))

    def _assign(self, node: Node, scope: Bindings) -> Any:
        target, right = part(node, "left"), part(node, "right")
        if sign := source(part(node, "operator"))[:-1]:
            value = self._operate(sign, self.known(target, scope), right, scope)
        else:
            value = self.attempt(right, scope)
        if target and (holder := scope.holding(source(target))):
            holder.names[source(target)] = value
        elif target and target.type in ("member_expression", "subscript_expression"):
            owner, index = self.value(part(target, "object"), scope), part(target, "index")
            if not isinstance(owner, Members):
                raise NotKnown(f"it assigns to {quoted(source(target))}")
            owner[as_text(self.known(index, scope)) if index else source(part(target, "property"))] = value
        else:
            raise NotKnown(f"it assigns to {quoted(source(target))}")
        return value

    def _call(self, node: Node, scope: Bindings) -> Any:
        callee, given = part(node, "function") or part(node, "constructor"), part(node, "arguments")
        while callee and callee.type in syntax.WRAPPERS:
            callee = parts(callee)[0]
        owner = None
        if callee and callee.type == "member_expression":
            name = source(part(callee, "property"))
            try:
                owner = self.value(part(callee, "object"), scope)
            except NotKnown as why:  # No variable can stand for an object that has methods of its own.
                raise NotKnown(why.reason, why.place, why.variable if name in library.METHODS else None) from None
            if isinstance(owner, Outside) and name in library.METHODS and not owner.package:
                owner = self.known(part(callee, "object"), scope)
            if _stops(callee, owner):
                return UNDEFINED
            if not isinstance(owner, Members | Outside):
                return library.method(self, certain(owner), name, self._items(given, scope))
            function = self.member(owner, name)
        else:
            function = self.value(callee, scope)
        if given and given.type == "template_string":
            raw, holes = syntax.template_parts(given)
            texts = list(map(syntax.unescaped, raw))
            if isinstance(function, Outside):
                return library.tagged(self, function, raw, texts, self._texts(holes, scope))
            return self.call(function, [texts, *(self.attempt(hole, scope) for hole in holes)])
        arguments = self._items(given, scope)
        if isinstance(function, Outside):
            return self._outside_call(function, arguments, node, scope)
        if node.type == "new_expression":
            raise NotKnown(f"it makes a new {quoted(source(callee))}")
        return self.call(function, arguments, owner)

    def _outside_call(self, function: Outside, arguments: list[Any], node: Node, scope: Bindings) -> Any:
        if (value := self.outside(function, arguments, scope)) is not NotImplemented:
            return value
        if function.name in ("assign", "forEach", "map"):
            self.forget(node, scope)
        owner = Outside("", function.package, function) if function.arguments is not None else function
        return replace(owner, arguments=tuple(arguments), place=place(node, scope))


def place(node: Node, scope: Bindings) -> Place:
    return Place(path=scope.path, line=syntax.line(node))


def _stops(node: Node, owner: Any) -> bool:
    """True where a `?.` ends the chain."""
    link: Node | None = node
    while link and (owner is None or owner is UNDEFINED):
        if part(link, "optional_chain"):
            return True
        link = part(link, "object") or part(link, "function")
    return False
