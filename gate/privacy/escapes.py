"""Sees through JSON and URL escapes, which can spell one text in many ways."""

import json
import re
from collections.abc import Callable
from urllib.parse import unquote

from gate.core.patterns import lazy_re

Span = tuple[int, int]

_MOST_LAYERS = 3  # As in JSON inside JSON inside an address.
# Each match stands for one character.
_ESCAPE = lazy_re(
    r"""
      \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4} | \\["\\/bfnrt]
    | %[0-7][0-9a-fA-F] | %[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3}
    """,
    re.VERBOSE,
)


def through_escapes(text: str, find: Callable[[str], list[Span]], layers: int = _MOST_LAYERS) -> list[Span]:
    """What `find` finds in the text as written, and with its escapes undone. All are places in the text as written."""
    spans = find(text)
    plain = _ESCAPE.sub(_character, text)
    if layers and plain != text and (hidden := through_escapes(plain, find, layers - 1)):
        places = _places(text)
        spans += [(places[start], places[end]) for start, end in hidden]
    return spans


def _character(escape: re.Match[str]) -> str:
    return unquote(escape[0])[0] if escape[0][0] == "%" else str(json.loads(f'"{escape[0]}"'))


def _places(text: str) -> list[int]:
    """Where each character of the unescaped text starts in `text`, and then its end."""
    places: list[int] = []
    done = 0
    for escape in _ESCAPE.finditer(text):
        places += range(done, escape.start() + 1)
        done = escape.end()
    return [*places, *range(done, len(text) + 1)]
