"""A mistake before it is known which file it is in, and the wording that mistakes share."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 20


class Problem(ValueError):
    def __init__(self, message: str, remedy: str, line: int = 1) -> None:
        super().__init__(message)
        self.message, self.remedy, self.line = message, remedy, line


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
