"""Follows statements and calls of functions, as far as their course is certain."""

from collections.abc import Sequence
from typing import Any

from tree_sitter import Node

from gate.core.errors import quoted
from gate.spec.javascript import library, syntax
from gate.spec.javascript.expressions import Expressions, place
from gate.spec.javascript.syntax import part, parts, source
from gate.spec.javascript.values import (
    UNDEFINED,
    Bindings,
    Function,
    Members,
    NotKnown,
    Outside,
    certain,
    is_true,
    whole,
)

_DEEPEST = 20  # Calls within calls.
_JUMPS = ("return_statement", "break_statement", "continue_statement")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")


class _Jump(Exception):
    """A `return`, `break` or `continue`. One that may or may not be taken returns a `NotKnown`."""

    def __init__(self, kind: str, value: Any = UNDEFINED) -> None:
        self.kind, self.value = kind, value


class Statements(Expressions):
    _depth = 0

    def call(self, function: Any, arguments: Sequence[Any] | None, this: Any = None) -> Any:
        """With no `arguments`, each parameter is taken from `variables` by its name."""
        if (
            isinstance(function, Outside)
            and (value := library.outside_call(self, function, (arguments or ())[:1])) is not NotImplemented
        ):
            return value
        if not isinstance(certain(function), Function):
            raise NotKnown("it calls what is not a function")
        if self._depth >= _DEEPEST:
            raise NotKnown("its calls are nested too deeply")
        scope, body = self.entered(function, arguments), part(function.node, "body")
        if this is not None:
            scope.names["this"] = this
        self._depth += 1
        try:
            if body is None or body.type != "statement_block":
                return self.value(body, scope)
            self._statement(body, scope)
        except _Jump as jump:
            return certain(jump.value) if isinstance(jump.value, NotKnown) else jump.value
        finally:
            self._depth -= 1
        return UNDEFINED

    def entered(self, function: Function, arguments: Sequence[Any] | None) -> Bindings:
        scope, lone = Bindings(function.scope.path, function.scope), part(function.node, "parameter")
        for index, parameter in enumerate([lone] if lone else parts(part(function.node, "parameters"))):
            pattern, default = part(parameter, "pattern") or parameter, part(parameter, "value")
            if arguments is None:
                value = self._argument(pattern, scope, is_optional=bool(default) or "optional" in parameter.type)
            elif pattern.type == "rest_pattern":
                value = list(arguments[index:])
            else:
                value = arguments[index] if index < len(arguments) else UNDEFINED
            self._bind(pattern, self.attempt(default, scope) if value is UNDEFINED else value, scope)
        return scope

    def opened(self, block: Node, scope: Bindings) -> Bindings:
        """Gives the scope all that the block declares, before any of it is followed."""
        self.spend(block.descendant_count // 20)
        for statement in parts(block):
            for name in syntax.declared_names(statement):
                scope.names[name] = NotKnown(f"{quoted(name)} is not set yet", place(statement, scope))
            if (inner := part(statement, "declaration") or statement).type == "function_declaration":
                scope.names[source(part(inner, "name"))] = Function(inner, scope)
        for change in syntax.changes(block):
            if change.is_later and change.name in scope.names:
                why = NotKnown(f"other code changes {quoted(change.name)}", place(change.node, scope))
                scope.changing[change.name] = why
        return scope

    def follow(self, statements: Sequence[Node], scope: Bindings, *, may_end: bool = False) -> None:
        """For a value from further down, it goes on past a `return`. With `may_end`, not past one that is certain."""
        for statement in statements:
            try:
                self._statement(statement, scope)
            except _Jump as jump:
                if isinstance(jump.value, NotKnown) or jump.kind != "return_statement":
                    self.forget(statement, scope)
                elif may_end:
                    return

    def _argument(self, pattern: Node, scope: Bindings, *, is_optional: bool) -> Any:
        if pattern.type != "object_pattern":
            name = source(pattern)
            missing = NotKnown(f"{quoted(name)} is an argument", place(pattern, scope), name)
            return self.variables.get(name, UNDEFINED if is_optional else missing)
        given = Members()
        for each in parts(pattern):
            key = part(each, "key") or part(each, "left") or each
            has_default = "assignment" in (part(each, "value") or each).type
            given[source(key)] = self._argument(key, scope, is_optional=is_optional or has_default)
        return given

    def _bind(self, pattern: Node, value: Any, scope: Bindings) -> None:
        try:
            self._unpack(pattern, value, scope)
        except NotKnown as why:
            scope.names.update(dict.fromkeys(syntax.bound_names(pattern), why))

    def _unpack(self, pattern: Node, value: Any, scope: Bindings) -> None:
        if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
            scope.names[source(pattern)] = value
        elif pattern.type == "rest_pattern":
            self._bind(parts(pattern)[0], value, scope)
        elif left := part(pattern, "left"):
            self._bind(left, self.attempt(part(pattern, "right"), scope) if value is UNDEFINED else value, scope)
        elif pattern.type == "object_pattern":
            taken: list[str] = []
            for each in parts(pattern):
                taken.append(self.key(part(each, "key") or part(each, "left") or each, scope))
                try:
                    if each.type == "rest_pattern":
                        found = Members(pair for pair in whole(value).items() if pair[0] not in taken)
                    else:
                        found = self.member(value, taken[-1], place(each, scope))
                except NotKnown as why:
                    found = why  # type: ignore[assignment]
                self._bind(part(each, "value") or each, found, scope)
        elif isinstance(certain(value), list):
            for each in parts(pattern):
                index = sum(it.type == "," and it.start_byte < each.start_byte for it in pattern.children)
                self._bind(each, value[index:] if each.type == "rest_pattern" else self.member(value, index), scope)
        else:
            raise NotKnown("it unpacks what is not a list")

    def _statement(self, node: Node | None, scope: Bindings) -> None:
        if node is None:
            return
        self.spend()
        try:
            if syntax.is_broken(node):
                why = NotKnown("its syntax cannot be read", place(node, scope))
                scope.names.update(dict.fromkeys(syntax.declared_names(node), why))
                raise why
            self._run(node, scope)
        except NotKnown as why:
            why.place = why.place or place(node, scope)
            self.forget(node, scope, why)
            if _may_leave(node):
                raise _Jump("return_statement", why) from None

    def _run(self, node: Node, scope: Bindings) -> None:
        match node.type:
            case "lexical_declaration" | "variable_declaration":
                for each in parts(node):
                    self._bind(part(each, "name") or each, self._declared(each, scope), scope)
            case "export_statement":
                self._statement(part(node, "declaration"), scope)
                if value := part(node, "value"):
                    scope.names["default"] = self.attempt(value, scope)
            case "expression_statement":
                self.value(parts(node)[0], scope)
            case "statement_block" | "else_clause":
                inner = self.opened(node, Bindings(scope.path, scope))
                for each in parts(node):
                    self._statement(each, inner)
            case "if_statement":
                holds = is_true(self.known(parts(part(node, "condition"))[0], scope))
                self._statement(part(node, "consequence" if holds else "alternative"), scope)
            case "switch_statement":
                self._switch(node, scope)
            case "for_in_statement" if source(part(node, "operator")) == "of":
                self._loop(node, scope)
            case kind if kind in _JUMPS and not part(node, "label"):
                raise _Jump(kind, self.attempt(next(iter(parts(node)), None), scope))
            case "throw_statement":
                raise _Jump("return_statement", NotKnown("it throws an error", place(node, scope)))
            case "enum_declaration" | "class_declaration":
                scope.names[source(part(node, "name"))] = self._members(node, scope)
            case "function_declaration" | "import_statement" | "interface_declaration" | "type_alias_declaration":
                pass
            case kind:
                raise NotKnown(f"it depends on a {quoted(kind.partition('_')[0])} statement")

    def _declared(self, declarator: Node, scope: Bindings) -> Any:
        if syntax.is_broken(declarator):
            return NotKnown("its syntax cannot be read", place(declarator, scope))
        return self.attempt(part(declarator, "value"), scope)

    def _members(self, node: Node, scope: Bindings) -> Members:
        """Those of an enum, or a class's fields and methods."""
        made = Members(place=place(node, scope))
        made.rest = NotKnown("it is set as it runs", made.place)
        inner = Bindings(scope.path, scope, {"this": made, source(part(node, "name")): made})
        for each in parts(part(node, "body")):
            key, value = source(part(each, "name") or each).strip("\"'"), part(each, "value")
            made[key] = self.attempt(value or each, inner) if value or each.type in syntax.FUNCTIONS else made.rest
            made.places[key] = place(each, scope)
        for change in syntax.walk(node):
            if "assignment_expression" in change.type and (name := source(part(change, "left"))).startswith("this."):
                made[name.split(".")[1]] = NotKnown(f"a method changes {quoted(name)}", place(change, scope), name)
        return made

    def _switch(self, node: Node, scope: Bindings) -> None:
        value, cases = self.known(parts(part(node, "value"))[0], scope), parts(part(node, "body"))
        matches = (
            it for it in cases if part(it, "value") and library.is_same(value, self.known(part(it, "value"), scope))
        )
        first = next(matches, None) or next((it for it in cases if it.type == "switch_default"), None)
        inner = Bindings(scope.path, scope)
        try:
            for case in cases[cases.index(first) :] if first else ():
                for each in case.children_by_field_name("body"):
                    self._statement(each, inner)
        except _Jump as jump:
            if jump.kind != "break_statement":
                raise

    def _loop(self, node: Node, scope: Bindings) -> None:
        if not isinstance(items := self.known(part(node, "right"), scope), list):
            raise NotKnown("it loops over what is not a list")
        for item in items:
            inner = Bindings(scope.path, scope)
            self._bind(part(node, "left") or node, item, inner)
            try:
                self._statement(part(node, "body"), inner)
            except _Jump as jump:
                if jump.kind == "break_statement":
                    break
                if jump.kind == "return_statement":
                    raise


def _may_leave(statement: Node) -> bool:
    """True if it holds a `return`, or a `break` or `continue` for a loop around it."""
    waiting = [(statement, False)]
    while waiting:
        node, in_loop = waiting.pop()
        if node.type == "return_statement" or (node.type in _JUMPS and not in_loop) or node.is_error:
            return True
        if node.type not in syntax.FUNCTIONS:
            waiting += [(child, in_loop or node.type in _LOOPS) for child in node.named_children]
    return False
