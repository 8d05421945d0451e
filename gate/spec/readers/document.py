"""Plain values with the line of each: how they are put together piece by piece, and read from JSON."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from gate.core.errors import Problem, quoted
from gate.core.json_values import Route
from gate.core.patterns import lazy_re
from gate.spec import bounds

_Container = dict[str, Any] | list[Any]

# A leading zero or plus is part of a postcode or a phone number, so 007 and +4420 stay text.
_INTEGER = lazy_re(r"-?(0|[1-9][0-9]{0,300})")
_DECIMAL = lazy_re(r"([-+]?((0|[1-9][0-9]*)\.[0-9]+|\.[0-9]+)|-?(0|[1-9][0-9]*))([eE][-+]?[0-9]{1,3})?")
_SURROGATE = lazy_re("[\ud800-\udfff]")
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Stands for YAML's merge key, which differs from the quoted text "<<". No file can spell half a surrogate pair.
MERGE = "\ud800"

_JSON_TOKEN = lazy_re(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]\n]|[^\s,:{}\[\]"]+')


class _Spelled(float):
    spelling: str


def unquoted(text: str) -> object:
    """What an unquoted scalar means. A number that Python would print otherwise keeps its `spelling`."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text) and text != "-0":
        return int(text)
    if not _DECIMAL.fullmatch(text) or not math.isfinite(number := float(text)):
        return text
    if repr(number) == text:
        return number
    spelled = _Spelled(number)
    spelled.spelling = text
    return spelled


@dataclass
class Document:
    value: Any = None
    # By each container's id: the container, held so that its id stays its own, and the line of each key or index.
    lines: dict[int, tuple[_Container, dict[str | int, int]]] = field(default_factory=dict)
    weight: int = 0  # Its values and characters, with aliases expanded.

    def line(self, route: Route) -> int:
        """The line of the value that the route leads to, or of the last one on the way that exists."""
        value, line = self.value, 1
        for step in route:
            lines = self.lines[id(value)][1] if id(value) in self.lines else {}
            if step in lines:
                value, line = value[step], lines[step]
        return line


@dataclass(slots=True)
class Piece:
    """A value and what it weighs with its aliases expanded."""

    value: Any
    line: int
    values: int = 1
    characters: int = 0
    depth: int = 0
    key: str | None = None  # In an open mapping, the key that awaits its value.


class Builder:
    """Keeps its own stack, so that no depth of nesting can overflow Python's."""

    def __init__(self) -> None:
        self.document = Document()
        self._open: list[Piece] = []

    @property
    def wants_key(self) -> bool:
        return bool(self._open) and self._open[-1].key is None and isinstance(self._open[-1].value, dict)

    def key(self, key: str, line: int) -> None:
        parent = self._open[-1]
        lines = self.document.lines[id(parent.value)][1]
        if key in lines:
            message = f"the key {quoted('<<' if key is MERGE else key)} is already on line {lines[key]}"
            raise Problem(message, "Keep one of the two. If this starts a new list item, put `- ` before it.", line)
        parent.key, lines[key] = key if key is MERGE else _whole(key, line), line
        parent.characters += len(key)

    def scalar(self, value: object, line: int) -> Piece:
        return self.add(Piece(value, line, characters=len(_whole(value, line)) if isinstance(value, str) else 0), line)

    def open(self, container: _Container, line: int) -> None:
        _check_depth(len(self._open) + 1, line)
        self.document.lines[id(container)] = (container, {})
        self._open.append(Piece(container, line, depth=1))

    def close(self) -> Piece:
        piece = self._open.pop()
        if isinstance(piece.value, dict) and MERGE in piece.value:
            self._merge(piece.value)
        return self.add(piece, piece.line)

    def add(self, piece: Piece, line: int) -> Piece:
        if not self._open:
            self.document.value, self.document.weight = piece.value, piece.values + piece.characters
            return piece
        parent = self._open[-1]
        parent.values += piece.values
        parent.characters += piece.characters
        parent.depth = max(parent.depth, piece.depth + 1)
        _check_depth(len(self._open) + piece.depth, line)
        if parent.values > bounds.VALUES or parent.characters > bounds.CHARACTERS:
            most = f"{bounds.VALUES:,} values or {bounds.CHARACTERS:,} characters"
            raise Problem(f"with its aliases expanded, the file holds over {most}", "Split the file.", line)
        if parent.key is None:
            self.document.lines[id(parent.value)][1][len(parent.value)] = line
            parent.value.append(piece.value)
        else:
            parent.value[parent.key], parent.key = piece.value, None
        return piece

    def _merge(self, mapping: dict[str, Any]) -> None:
        lines = self.document.lines[id(mapping)][1]
        merged, line = mapping.pop(MERGE), lines.pop(MERGE)
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise Problem("`<<` merges only mappings", "Give it a mapping's alias, such as `<<: *common`.", line)
            for key, value in source.items():
                mapping.setdefault(key, value)
                lines.setdefault(key, self.document.lines[id(source)][1][key])


def too_deep(line: int) -> Problem:
    return Problem(f"values are nested more than {bounds.NESTING} deep", "Flatten them.", line)


def _check_depth(depth: int, line: int) -> None:
    if depth > bounds.NESTING:
        raise too_deep(line)


def _whole(text: str, line: int) -> str:
    if not text.isascii() and _SURROGATE.search(text):
        raise Problem("the text holds half of a surrogate pair", "Write the character itself, unescaped.", line)
    return text


def read_json(text: str) -> Document:
    """YAML's parser will not do: it refuses tabs and escaped emoji."""
    if text.strip():
        _check_syntax(text)
    builder, line = Builder(), 1
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            builder.open({} if token == "{" else [], line)
        elif token in ("}", "]"):
            builder.close()
        elif builder.wants_key:
            builder.key(json.loads(token), line)
        else:
            builder.scalar(json.loads(token) if token[0] == '"' else unquoted(token), line)
    return builder.document


def _check_syntax(text: str) -> None:
    try:
        json.loads(text, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        remedy = "JSON takes straight double quotes, no comments, and no comma before a closing bracket."
        if text.startswith("```", error.pos):
            remedy = "Remove the Markdown code fence."
        raise Problem(f"this is not valid JSON: {error.msg}, column {error.colno}", remedy, error.lineno) from None
    except RecursionError:
        raise too_deep(1) from None
