"""Parses a script, and answers what its tree alone shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Language, Node, Parser
from tree_sitter_typescript import language_tsx, language_typescript

from gate.core.encoding import decode
from gate.core.errors import Problem
from gate.core.patterns import lazy_re
from gate.spec import bounds

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
MUTATORS = ("push", "unshift", "splice", "pop", "shift", "sort", "reverse", "fill", "set", "add", "delete")
WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "await_expression",
)
_ESCAPE = lazy_re(r"\\(?:u\{([0-9a-fA-F]{1,5}|10[0-9a-fA-F]{4})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


@dataclass(frozen=True)
class NameChange:
    name: str
    node: Node
    is_inside: bool  # True when what the name holds is changed, and the name itself is not assigned.
    is_later: bool  # True in a function that may be called at any time.


def parse(path: str, data: bytes) -> Node:
    if len(data) > bounds.PYTHON_BYTES:
        raise Problem(f"this script is larger than {bounds.PYTHON_BYTES // 2**20} MiB", "Split it.")
    grammar = language_typescript() if path.lower().endswith("ts") else language_tsx()
    return Parser(Language(grammar)).parse(decode(data).encode()).root_node


def source(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def part(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def callee(call: Node) -> str:
    """What a call or a `new` names, with no white space. Empty for any other node."""
    is_call = call.type in ("call_expression", "new_expression")
    return "".join(source(part(call, "function") or part(call, "constructor")).split()) if is_call else ""


def calls_by_name(tree: Node) -> dict[str, Node]:
    """Those with arguments, by the last word of what they call. Several of one name are `NAME-1`, `NAME-2`..."""
    found: dict[str, list[Node]] = {}
    for node in walk(tree):
        if parts(part(node, "arguments")):
            found.setdefault(callee(node).rpartition(".")[2], []).append(node)
    return {
        f"{name}-{number}" if len(calls) > 1 else name: call
        for name, calls in found.items()
        for number, call in enumerate(calls, 1)
    }


def field_of(declaration: Node, name: str) -> Node | None:
    """What a class gives to `this.name`, if it does that once and never changes it."""
    nodes, own = list(walk(declaration)), f"this.{name}"
    fields = (it for it in nodes if it.type == "public_field_definition" and source(part(it, "name")) == name)
    given = [value for it in fields if (value := part(it, "value"))]
    for node in nodes:
        if re.match(rf"{re.escape(own)}(?![\w$])", target := source(_changed(node)[0])):
            if target != own or node.type != "assignment_expression":
                return None
            given += parts(node)[-1:]
    return given[0] if len(given) == 1 else None


def is_broken(node: Node) -> bool:
    """True for a fault in the node's own syntax. One deep in a part of it may never matter."""
    return node.has_error and (node.is_error or any(it.is_error or it.is_missing for it in node.children))


def unescaped(raw: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1] or match[2] or match[3]
        return chr(int(code, 16)) if code else _LETTERS.get(match[4], match[4])

    return _ESCAPE.sub(character, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def template_parts(node: Node) -> tuple[list[str], list[Node]]:
    """A template literal's texts as they are written, and the expressions between them."""
    data, start = node.text or b"", 1
    texts, holes = [], [child for child in node.named_children if child.type == "template_substitution"]
    for hole in holes:
        texts.append(data[start : hole.start_byte - node.start_byte].decode())
        start = hole.end_byte - node.start_byte
    return [*texts, data[start:-1].decode()], [hole if is_broken(hole) else parts(hole)[0] for hole in holes]


def bound_names(pattern: Node | None) -> Iterator[str]:
    if pattern and pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield source(pattern)
    elif pattern and pattern.type.endswith(("pattern", "parameter", "parameters")):
        inner = part(pattern, "pattern") or part(pattern, "left") or part(pattern, "value")
        for each in [inner] if inner else parts(pattern):
            yield from bound_names(each)


def declared_names(statement: Node) -> Iterator[str]:
    statement = part(statement, "declaration") or statement
    if statement.type in ("lexical_declaration", "variable_declaration"):
        for declarator in parts(statement):
            yield from bound_names(part(declarator, "name"))
    elif statement.type in ("function_declaration", "class_declaration", "enum_declaration"):
        yield source(part(statement, "name"))


def changes(top: Node) -> Iterator[NameChange]:
    """Each change that the code under the node may make to a name that is not declared further in."""
    waiting: list[tuple[Node, frozenset[str], bool]] = [(top, frozenset(), False)]
    while waiting:
        node, own, is_later = waiting.pop()
        if node.type in FUNCTIONS:
            own = own.union(bound_names(part(node, "parameters") or part(node, "parameter")))
            call = node.parent and node.parent.parent
            is_later |= not (call and source(part(call, "function")).endswith((".forEach", ".map")))
        elif node.type in BLOCKS and node != top:
            own = own.union(*(declared_names(each) for each in node.named_children if not _is_hoisted(each)))
        elif _is_hoisted(node):
            yield from (NameChange(name, node, False, True) for name in declared_names(node) if name not in own)
        target, is_inside = _changed(node)
        while target and target.type in ("member_expression", "subscript_expression", *WRAPPERS):
            target, is_inside = parts(target)[0], is_inside or target.type not in WRAPPERS
        yield from (NameChange(name, node, is_inside, is_later) for name in bound_names(target) if name not in own)
        waiting += [(child, own, is_later) for child in node.named_children]


def _is_hoisted(node: Node) -> bool:
    """A `var` in an inner block belongs to the whole function."""
    outer = node.parent.parent if node.type == "variable_declaration" and node.parent else None
    return outer is not None and outer.type not in (*FUNCTIONS, "program")


def _changed(node: Node) -> tuple[Node | None, bool]:
    if node.type in ("assignment_expression", "augmented_assignment_expression"):
        return part(node, "left"), False
    if node.type == "update_expression" or (node.type == "unary_expression" and node.children[0].type == "delete"):
        return part(node, "argument"), False
    if node.type == "call_expression" and (callee := part(node, "function")) and callee.type == "member_expression":
        if source(part(callee, "property")) in MUTATORS:
            return part(callee, "object"), True
        if source(part(callee, "property")) == "assign":
            return next(iter(parts(part(node, "arguments"))), None), True
    return None, False
