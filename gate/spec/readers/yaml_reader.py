"""Reads YAML into a document, and refuses what YAML would silently read as something other than it seems."""

from collections.abc import Iterator
from typing import Any

import yaml

from gate.core.errors import Problem, quoted
from gate.core.patterns import lazy_re
from gate.spec.readers.document import MERGE, Builder, Document, Piece, too_deep, unquoted

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STANDARD = "tag:yaml.org,2002:"
_TEXT_TAGS = {"!", f"{_STANDARD}str", f"{_STANDARD}timestamp"}
_TAGS = {None, *_TEXT_TAGS, *(_STANDARD + name for name in ("int", "float", "bool", "null", "map", "seq"))}

_QUOTE_IT = "Put the whole value in straight quotes."
_HASH_WORD = lazy_re(r" #\w\S*")
_HASH_NUMBER = lazy_re(r" #\w*-?\d")
_CURLY = lazy_re("[“„‘][^“”]*[”“’]")
_LEADING_GROUP = lazy_re(r"\D{0,4}\d{1,3}")
_NEXT_GROUP = lazy_re(r",\d{3}(?!\d)")


def read_yaml(text: str, *, wary: bool = True) -> Document:
    """`wary` refuses valid YAML that hardly means what its writer meant."""
    reader, traps = _Reader(), _Traps(text)
    for event in _events(text):
        line = event.start_mark.line + 1
        if wary:
            traps.see(event, line, is_key=reader.builder.wants_key)
        reader.take(event, line)
    return reader.builder.document


def _events(text: str) -> Iterator[Any]:
    try:
        yield from yaml.parse(text, LOADER)
    except yaml.MarkedYAMLError as error:
        raise _syntax_problem(error, text) from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character)
        line = text.count("\n", 0, max(text.find(character), 0)) + 1
        raise Problem(f"YAML does not allow the character {quoted(character)}", "Remove it.", line) from None


def _syntax_problem(error: yaml.MarkedYAMLError, text: str) -> Problem:
    unclosed = "end of stream" in str(error.problem) or "simple key" in str(error.context)
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    lines = text.rstrip("\n").split("\n")
    line = min(mark.line + 1 if mark else 1, len(lines))
    if "nesting depth" in str(error.problem):  # libyaml has a bound of its own, and reads ahead.
        return too_deep(line)
    written = lines[line - 1]
    if set(written.removesuffix(written.lstrip())) - {" "}:
        remedy = "Indent with plain spaces, not tabs or no-break spaces."
    elif written.startswith("```"):
        remedy = "Remove the Markdown code fence."
    elif ":\xa0" in "".join(lines[max(line - 2, 0) : line]):
        remedy = "A no-break space follows a key's colon here or on the line above. Use a plain space."
    elif "escape" in str(error.problem):
        remedy = "Put text with backslashes in single quotes."
    else:
        remedy = "Check the indentation and brackets. Quote text that holds `: ` or starts with a sign such as @ or *."
    return Problem(f"this is not valid YAML: {error.problem}", remedy, line)


class _Reader:
    def __init__(self) -> None:
        self.builder = Builder()
        self._anchors: dict[str, Piece] = {}
        self._open_anchors: list[str | None] = []

    def take(self, event: Any, line: int) -> None:
        if isinstance(event, yaml.CollectionEndEvent):
            self._name(self._open_anchors.pop(), self.builder.close())
        elif isinstance(event, yaml.NodeEvent):
            self._node(event, line)

    def _node(self, event: Any, line: int) -> None:
        if not self._open_anchors and self.builder.document.value is not None:
            if getattr(event, "value", None) == "":
                return  # A closing `---`.
            raise Problem("a second YAML document starts here", "Remove the `---`, or use two files.", line)
        if isinstance(event, yaml.AliasEvent):
            self._alias(str(event.anchor), line)
        elif event.tag not in _TAGS:
            raise Problem(f"YAML reads {quoted(event.tag)} as a tag, and the gate has no such tag", _QUOTE_IT, line)
        elif isinstance(event, yaml.ScalarEvent):
            self._scalar(event, line)
        elif self.builder.wants_key:
            raise Problem("YAML reads these brackets as a key", _QUOTE_IT, line)
        else:
            self.builder.open({} if isinstance(event, yaml.MappingStartEvent) else [], line)
            self._open_anchors.append(event.anchor)

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> None:
        is_text = event.tag in _TEXT_TAGS if event.tag else bool(event.style)
        if self.builder.wants_key:
            self.builder.key(MERGE if event.value == "<<" and not is_text else event.value, line)
            if event.anchor:
                self._name(event.anchor, Piece(event.value, line, characters=len(event.value)))
        else:
            self._name(event.anchor, self.builder.scalar(event.value if is_text else unquoted(event.value), line))

    def _alias(self, anchor: str, line: int) -> None:
        if anchor not in self._anchors:
            message = f"YAML reads {quoted('*' + anchor)} as an alias, and no such anchor is complete before it"
            raise Problem(message, f"Define the anchor first. If this is text: {_QUOTE_IT.lower()}", line)
        piece = self._anchors[anchor]
        if not self.builder.wants_key:
            self.builder.add(piece, line)
        elif isinstance(piece.value, str):
            self.builder.key(piece.value, line)
        else:
            raise Problem("this alias is used as a key, but is not text", "Write the key out.", line)

    def _name(self, anchor: str | None, piece: Piece) -> None:
        if anchor:
            self._anchors[anchor] = piece


class _Traps:
    """Sees each of the parser's events in turn, and raises `Problem` at the first trap."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._in_brackets: list[bool] = [False]
        self._key: Any = None

    def see(self, event: Any, line: int, *, is_key: bool) -> None:
        if isinstance(event, yaml.ScalarEvent):
            if is_key:
                self._key = event
            if not event.style and (trap := self._in_key(event) if is_key else self._in_value(event)):
                raise Problem(*trap, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._in_brackets.append(bool(event.flow_style))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._in_brackets.pop()

    def _in_key(self, event: Any) -> tuple[str, str] | None:
        key, end = event.value, event.end_mark.index
        if key[:1].isspace():
            return "this line is indented with a no-break space", "Indent with plain spaces."
        if self._in_brackets[-1] and not self._text[end : end + 80].lstrip().startswith(":"):
            remedy = "Quote a value that holds a comma, and put a space after a key's colon."
            return f"inside braces, YAML reads {quoted(key)} as a key with no value", remedy
        return _curly(key)

    def _in_value(self, event: Any) -> tuple[str, str] | None:
        value, end = event.value, event.end_mark.index
        # `Order #12` and `Post it to #general` are text, while `false #for now` is a value and its comment.
        if (rest := _HASH_WORD.match(self._text, end)) and (not value or " " in value or _HASH_NUMBER.match(rest[0])):
            remedy = f"{_QUOTE_IT} If it is a comment, put a space after the #."
            return f"YAML drops {quoted(rest[0].strip())} and the rest of the line as a comment", remedy
        if self._in_brackets[-1] and self._splits_a_number(value, end):
            remedy = "Write a number without separators, or in quotes. Between two values, put a space after the comma."
            return f"inside brackets, the comma splits {quoted(value + self._text[end : end + 4])} in two", remedy
        return _curly(value)

    def _splits_a_number(self, value: str, end: int) -> bool:
        is_pasted_json = self._key is not None and self._key.style == '"'
        return bool(_NEXT_GROUP.match(self._text, end) and _LEADING_GROUP.fullmatch(value)) and not is_pasted_json


def _curly(text: str) -> tuple[str, str] | None:
    if _CURLY.fullmatch(text):
        return f"YAML keeps the curly quotes of {quoted(text)} as part of the text", "Use straight quotes."
    return None
