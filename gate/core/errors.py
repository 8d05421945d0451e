"""Errors that users can correct, and the wording that they share. Anything else that escapes is a bug of ours."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_LISTED = 20


class UsageError(Exception):
    """Wrong usage or configuration: exit code 2. The message says what happened and what to do next."""


@dataclass(frozen=True)
class Mistake:
    path: str
    line: int
    message: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}\n  {self.remedy}"


class ConfigError(UsageError):
    """Every mistake found in the user's files, at once."""

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = tuple(dict.fromkeys(mistakes))
        super().__init__("\n".join(map(str, self.mistakes)))


class Problem(ValueError):
    """A mistake before it is known which file it is in."""

    def __init__(self, message: str, remedy: str, line: int = 1) -> None:
        super().__init__(message)
        self.message, self.remedy, self.line = message, remedy, line

    def in_file(self, path: str) -> Mistake:
        return Mistake(path, self.line, self.message, self.remedy)


def quoted(value: object) -> str:
    """A user's value, short and on one line, so that it cannot pass for a line of the log."""
    text = str(getattr(value, "spelling", value))
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:80])
    return f"`{shown}{'...' if len(text) > 80 else ''}`"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], otherwise: str = "Remove it.") -> str:
    """A remedy for a name that is not among the known ones."""
    names = list(known)
    if match := nearest(word, names):
        return f"Did you mean {quoted(match)}?"
    more = ", ..." if len(names) > _LISTED else "."
    return f"Use one of {', '.join(map(quoted, names[:_LISTED]))}{more}" if names else otherwise
