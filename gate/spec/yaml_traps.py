"""Valid YAML that silently says something else than it seems to."""

from typing import Any

import yaml

from gate.core.patterns import lazy_re
from gate.core.problem import Problem, quoted

QUOTE_IT = "Put the whole value in straight quotes."
_HASH_WORD = lazy_re(r" #\w\S*")
_HASH_NUMBER = lazy_re(r" #\w*-?\d")
_CURLY = lazy_re("[“„‘][^“”]*[”“’]")
_LEADING_GROUP = lazy_re(r"\D{0,4}\d{1,3}")
_NEXT_GROUP = lazy_re(r",\d{3}(?!\d)")


class Traps:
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
            remedy = f"{QUOTE_IT} If it is a comment, put a space after the #."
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
