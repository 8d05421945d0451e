"""Finds the line on which a word of a loaded text was written.

Escapes, folded YAML, joined constants and variables all shift a text's offsets, but they keep its words in order. So a
word is found by the words around it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from gate.core.encoding import decode
from gate.core.run import Place
from gate.spec.readers.document import Document
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node

_WORD = re.compile(r"\w+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt\\])")
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True)
class _Words:
    words: list[str]
    lines: list[int]
    positions: dict[str, list[int]]

    def agreement(self, position: int, before: Sequence[str], after: Sequence[str]) -> int:
        """How many words run on unbroken, to the left and to the right."""
        left = zip(reversed(before), reversed(self.words[max(position - len(before), 0) : position]), strict=False)
        right = zip(after, self.words[position : position + len(after)], strict=False)
        return sum(1 for side in (left, right) for _ in takewhile(lambda pair: pair[0] == pair[1], side))


class WordingIndex:
    def __init__(self, files: Files, starts: Sequence[Place]) -> None:
        """`starts` are the lines on which the text's parts begin."""
        self._files, self._starts = files, starts

    def place(self, text: str, offset: int) -> Place:
        """The line of the first word at or after the offset."""
        before = _WORD.findall(text, max(offset - _CONTEXT_CHARACTERS, 0), offset)
        after = _WORD.findall(text, offset, offset + _CONTEXT_CHARACTERS)
        candidates = [
            (-file.agreement(position, before, after), line < start.line, order, abs(line - start.line), line)
            for order, (start, file) in enumerate(self._sources)
            for position in file.positions.get(after[0] if after else "", ())
            if (line := file.lines[position])
        ]
        if not candidates:
            return self._starts[0]
        _, _, order, _, line = min(candidates)
        return Place(path=self._sources[order][0].path, line=line)

    @cached_property
    def _sources(self) -> list[tuple[Place, _Words]]:
        nowhere = Node("", Document(), [], None)
        return [(start, file) for start in self._starts if (file := self._files.parse(start.path, nowhere, _words))]


def _words(path: str, data: bytes) -> _Words:
    is_code = path.lower().endswith((*DATA_SUFFIXES, ".py"))
    # A Python file may declare a code page. Its ASCII words are enough to find a line by.
    text = decode(data) if not path.lower().endswith(".py") or b"\0" in data else decode(_as_utf8(data))
    file = _Words([], [], defaultdict(list))
    for number, line in enumerate(text.split("\n"), 1):
        for word in _WORD.findall(_ESCAPE.sub(_unescaped, line) if is_code else line):
            file.positions[word].append(len(file.words))
            file.words.append(word)
            file.lines.append(number)
    return file


def _as_utf8(data: bytes) -> bytes:
    return data.decode(errors="replace").encode()


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(code, 16)) if (code := escape[1] or escape[2]) else " "
