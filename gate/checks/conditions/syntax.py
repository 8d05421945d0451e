"""Reads a condition into a tree, which the CEL library does not show. Its size and depth are bounded here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re

_LONGEST = 10_000
_DEEPEST = 40
_TOKEN = lazy_re(
    r"(?s)(?P<space>\s+|//[^\n]*)"
    r"""|(?P<text>[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"[^"\n]*")"""
    r"""|'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+")"""
    r"|(?P<number>0x[0-9a-fA-F]+[uU]?|[0-9]+[uU]|[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_][A-Za-z0-9_]*)|(?P<sign>&&|\|\||[<>=!]=|.)"
)
_ESCAPE = lazy_re(r"(?s)\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ESCAPED = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")
_BY_PRECEDENCE = (("||",), ("&&",), COMPARISONS, ("+", "-"), ("*", "/", "%"))
_NAMESPACES = ("math", "sets")
_INSTEAD = {"and": "&&", "or": "||", "=": "==", "&": "&&", "|": "||", "is": "=="}
MACROS = ("exists", "all", "exists_one", "filter", "map")


class Form(Enum):
    VALUE = auto()
    NAME = auto()
    FIELD = auto()  # `parts[0].name`
    INDEX = auto()
    CALL = auto()  # `a.f(b)` is `f(a, b)`.
    MACRO = auto()  # `parts[0].name(value, parts[1:])`
    OPERATOR = auto()  # A chain of `&&` or of `||` is one, with many parts.
    LIST = auto()
    MAP = auto()  # Keys and values in turn.


@dataclass(frozen=True)
class Term:
    form: Form
    name: str = ""
    parts: tuple["Term", ...] = ()
    value: object = None
    depth: int = 0

    def is_operator(self, *signs: str) -> bool:
        return self.form is Form.OPERATOR and self.name in signs

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()


@lru_cache(4096)
def parse(source: str) -> Term:
    """Raises `Problem`."""
    if len(source) > _LONGEST:
        raise Problem(f"the condition is over {_LONGEST:,} characters long", "Divide it among several checks.")
    return _Parser(source).whole()


def _too_deep() -> Problem:
    return Problem(f"the condition nests more than {_DEEPEST} deep", "Divide it among several checks.")


def _term(form: Form, name: str, *parts: Term, value: object = None) -> Term:
    if (depth := 1 + max((part.depth for part in parts), default=0)) > _DEEPEST:
        raise _too_deep()
    return Term(form, name, parts, value, depth)


class _Parser:
    def __init__(self, source: str) -> None:
        self._tokens = [token for token in _TOKEN.finditer(source) if token.lastgroup != "space"]
        self._at = self._open = 0

    def whole(self) -> Term:
        term = self._expression()
        if self._next:
            raise self._unexpected()
        return term

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _take(self, *signs: str) -> str:
        if (sign := self._next) not in signs:
            return ""
        self._at += 1
        return sign

    def _need(self, sign: str) -> None:
        if not self._take(sign):
            raise self._unexpected()

    def _of_kind(self, kind: str) -> str:
        return self._take(self._next) if self._next and self._tokens[self._at].lastgroup == kind else ""

    def _unexpected(self) -> Problem:
        remedy = 'Write CEL, such as `args.amount > 100 && args.currency == "EUR"`.'
        if not self._next:
            return Problem("the condition ends too soon", remedy)
        if self._next in _INSTEAD:
            remedy = f"Write `{_INSTEAD[self._next]}`."
        column = self._tokens[self._at].start() + 1
        return Problem(f"the condition cannot have {quoted(self._next)} at character {column}", remedy)

    def _expression(self) -> Term:
        self._open += 1
        if self._open > _DEEPEST:
            raise _too_deep()
        term = self._binary(0)
        if self._take("?"):
            chosen = self._binary(0)
            self._need(":")
            term = _term(Form.OPERATOR, "?", term, chosen, self._expression())
        self._open -= 1
        return term

    def _binary(self, level: int) -> Term:
        if level == len(_BY_PRECEDENCE):
            return self._unary()
        term = self._binary(level + 1)
        while sign := self._take(*_BY_PRECEDENCE[level]):
            is_chain = sign in ("&&", "||") and term.is_operator(sign)
            term = _term(Form.OPERATOR, sign, *(term.parts if is_chain else [term]), self._binary(level + 1))
        return term

    def _unary(self) -> Term:
        signs = list(iter(lambda: self._take("!", "-"), ""))
        term = self._member()
        for sign in reversed(signs):
            term = _term(Form.OPERATOR, sign, term)
        return term

    def _member(self) -> Term:
        term = self._primary()
        while sign := self._take(".", "["):
            if sign == "[":
                term = _term(Form.INDEX, "", term, self._expression())
                self._need("]")
            elif not (name := self._of_kind("name")):
                raise self._unexpected()
            elif self._take("("):
                term = _method(term, name, self._items(")"))
            else:
                term = _term(Form.FIELD, name, term)
        return term

    def _primary(self) -> Term:
        if text := self._of_kind("text"):
            return _term(Form.VALUE, "string", value=_text(text))
        if digits := self._of_kind("number"):
            return _term(Form.VALUE, type(number := _number(digits)).__name__, value=number)
        if name := self._of_kind("name"):
            if name in _CONSTANTS:
                return _term(Form.VALUE, name, value=_CONSTANTS[name])
            return _term(Form.CALL, name, *self._items(")")) if self._take("(") else _term(Form.NAME, name)
        if self._take("["):
            return _term(Form.LIST, "", *self._items("]"))
        if self._take("{"):
            return _term(Form.MAP, "", *self._items("}"))
        self._need("(")
        term = self._expression()
        self._need(")")
        return term

    def _items(self, end: str) -> list[Term]:
        items = []
        while not self._take(end):
            items.append(self._expression())
            if end == "}":
                self._need(":")
                items.append(self._expression())
            if self._next != end:
                self._need(",")
        return items


def _method(target: Term, name: str, arguments: list[Term]) -> Term:
    name = "exists_one" if name == "existsOne" else name
    if target.form is Form.NAME and target.name in _NAMESPACES and name not in MACROS:
        return _term(Form.CALL, f"{target.name}.{name}", *arguments)
    if name not in MACROS:
        return _term(Form.CALL, name, target, *arguments)
    if len(arguments) not in ((2, 3) if name == "map" else (2,)) or arguments[0].form is not Form.NAME:
        raise Problem(f"`{name}` takes a name and an expression", f"Write it like `args.items.{name}(x, x.price > 5)`.")
    return _term(Form.MACRO, name, target, *arguments[1:], value=arguments[0].name)


def _number(digits: str) -> int | float:
    whole = digits.rstrip("uU")
    if len(digits) < 100:
        number = int(whole, 16) if "x" in whole else int(whole) if whole.isdigit() else float(whole)
        if number < (2**63 if isinstance(number, int) else float("inf")):
            return number
    raise Problem(f"the number {quoted(digits)} is too large", "Compare a long id as text, with `string(...)`.")


def _text(literal: str) -> str:
    written = literal.lstrip("rR")
    marks = 3 if written[:3] in ("'''", '"""') else 1
    inside = written[marks:-marks]
    return inside if literal[0] in "rR" else _ESCAPE.sub(_unescaped, inside)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code in _ESCAPED:
        return _ESCAPED[code]
    if len(code) > 1 and not 0xD800 <= (point := int(code, 8) if code.isdigit() else int(code[1:], 16)) <= 0xDFFF:
        return chr(point)
    remedy = r"Write a regular expression as a raw text, such as `r'\d+'`."
    raise Problem(f"a text in the condition cannot have {quoted(escape[0])}", remedy)
