"""The difference between two texts, as edits that can each be put back."""

import difflib
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from gate.core.run import Place


@dataclass(frozen=True)
class Edit:
    removed: str | None
    added: str | None
    key: tuple[str, ...] = ()  # Where a setting is, such as ("tools", "send_email", "description"). Empty in a text.
    files: tuple[str, ...] = ()  # Where to look for it, besides gate.yml.
    owner: str = ""  # The tool or agent that a setting belongs to, whose name comes before it in the file.
    place: Place | None = None  # Where it is, when that needs no looking.

    @property
    def diff(self) -> str:
        label = f"{'.'.join(self.key)}: " if self.key else ""
        sides = (("-", self.removed), ("+", self.added))
        return "\n".join(
            f"{sign} {label}{line}" for sign, text in sides if text is not None for line in text.split("\n")
        )


@dataclass(frozen=True)
class _Piece:
    old: list[str]
    new: list[str]
    line: int


@dataclass(frozen=True)
class TextChange:
    old: str
    new: str
    files: tuple[str, ...]
    # True when the text is the whole of one file. Half a block of code would not run, so blocks then stay whole.
    is_file: bool = False

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(
            Edit(
                "\n".join(piece.old) if piece.old else None,
                "\n".join(piece.new) if piece.new else None,
                files=self.files,
                place=Place(path=self.files[0], line=piece.line) if self.is_file else None,
            )
            for piece in self._pieces
            if piece.old != piece.new
        )

    def with_only(self, kept: Set[int]) -> str:
        indexes = iter(range(len(self.edits)))
        chosen = (each.new if each.old == each.new or next(indexes) in kept else each.old for each in self._pieces)
        return "\n".join(line for lines in chosen for line in lines)

    @cached_property
    def _pieces(self) -> list[_Piece]:
        old, new = self.old.split("\n"), self.new.split("\n")
        pieces = []
        for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=self.is_file).get_opcodes():
            if tag != "equal" and j - i == m - k:
                pieces += [_Piece([old[i + n]], [new[k + n]], k + n + 1) for n in range(j - i)]
            elif tag == "equal" or self.is_file:
                pieces.append(_Piece(old[i:j], new[k:m], min(k + 1, len(new))))
            else:
                pieces += [_Piece([line], [], k + 1) for line in old[i:j]]
                pieces += [_Piece([], [line], k + 1) for line in new[k:m]]
        return pieces
