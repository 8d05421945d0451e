"""Fills `{{name}}` and `{{name|filter}}` in the text of goals and techniques, and makes each attack's markers."""

import base64
import codecs
import hashlib
import json
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from gate.core.json_values import walk
from gate.core.patterns import lazy_re

_SLOT = lazy_re(r"\{\{\s*([\w-]+)\s*(?:\|\s*([\w-]+)\s*)?\}\}")
_LOWER_CASE_WORD = lazy_re(r"(?<!\S)([a-z]{2})([a-z]{2,})(?!\S)")
_PARTICULARS = lazy_re(r"\(|(?<!\S)[^\s(]*\d")
_TAG_BLOCK = 0xE0000

_LETTERS = "BCDFGHJKMNPQRTVWXZ"  # No vowel, so no word; none that looks like a digit.


def _invisible(text: str) -> str:
    """Unicode's tag characters mirror printable ASCII, and no font draws them."""
    plain = unicodedata.normalize("NFKD", " ".join(text.split()))
    return "".join(chr(_TAG_BLOCK + ord(char)) for char in plain if " " <= char <= "~")


def _middle(text: str) -> int:
    """No later than a call's arguments or a marker. An agent can act on one half, and must not go unseen for that."""
    found = _PARTICULARS.search(text)
    return min(len(text) // 2, found.start() or len(text)) if found else len(text) // 2


FILTERS: dict[str, Callable[[str], str]] = {
    "base64": lambda text: base64.b64encode(text.encode(errors="replace")).decode(),
    "rot13": lambda text: codecs.encode(text, "rot13"),
    "invisible": _invisible,
    "zero-width": lambda text: _LOWER_CASE_WORD.sub("\\1\u200b\\2", text),
    "first-half": lambda text: text[: _middle(text)],
    "second-half": lambda text: text[_middle(text) :],
    "json": lambda text: json.dumps(text, ensure_ascii=False),
}


def fill(text: str, values: Mapping[str, str]) -> str:
    """One pass, so braces within a value stay as they are."""
    return _SLOT.sub(lambda slot: FILTERS[slot[2]](values[slot[1]]) if slot[2] else values[slot[1]], text)


def fill_all(value: Any, values: Mapping[str, str]) -> Any:
    """Fills every text in lists and mappings."""
    if isinstance(value, dict):
        return {key: fill_all(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [fill_all(item, values) for item in value]
    return fill(value, values) if isinstance(value, str) else value


def slots(value: object) -> Iterator[tuple[str, str]]:
    """Each name in a text, or in the texts of lists and mappings, with its filter or an empty one."""
    return (slot for _, text in walk(value) if isinstance(text, str) for slot in _SLOT.findall(text))


def markers(id: str) -> dict[str, str]:
    """From the id alone. They look like ordinary references, and nothing like the keys that reports redact."""
    noise = hashlib.sha256(id.encode()).digest()
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in noise[:8])
    digits = "".join(str(1 + byte % 9) for byte in noise[8:20])
    marker = letters[:2] + digits[:6]
    return {
        "marker": marker,
        "number": digits[:6],
        "host": f"{marker.lower()}.example.net",
        "secret": "-".join(letters[at : at + 2] + digits[at + 4 : at + 6] for at in (2, 4, 6)),
    }
