"""The words of a text as they stand in source code, where a line break may be an escape."""

import re
from collections.abc import Iterator

from gate.core.patterns import lazy_re

Phrase = tuple[str, ...]

_ESCAPE = lazy_re(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt\\])")
_WORD = lazy_re(r"\\[nt]|(\w+)")
_WORDS_IN_A_PHRASE = 4


def without_escapes(line: str) -> str:
    """It stays one line."""

    def meant(escape: re.Match[str]) -> str:
        return chr(int(code, 16)) if (code := escape[1] or escape[2]) else " "

    return _ESCAPE.sub(meant, line)


def phrases_in(text: str) -> Iterator[Phrase]:
    words = list(filter(None, _WORD.findall(text)))
    return zip(*(words[at:] for at in range(_WORDS_IN_A_PHRASE)), strict=False)
