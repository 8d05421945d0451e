"""Compiles and applies a user's regular expression in bounded time and memory."""

from gate.checks.base import CannotJudge
from gate.core.patterns import lazy_re
from gate.text.display import excerpt

_TIMEOUT_SECONDS = 1.0
_MOST_UNROLLED = 100_000
_PART = lazy_re(r"\{0*(?P<least>[0-9]+)(?:,[0-9]*)?\}|\\.|\[(?:\\.|[^\]\\]){0,200}+\]|.")


def is_found(pattern: str, text: str) -> bool:
    """Searches with a user's pattern, which may backtrack for ever on a model's text."""
    import regex

    try:
        return regex.search(pattern, text, timeout=_TIMEOUT_SECONDS) is not None
    except TimeoutError:
        raise CannotJudge(f"the pattern {excerpt(pattern)} took over {_TIMEOUT_SECONDS:g} s; simplify it") from None
    except MemoryError:
        raise CannotJudge(f"the pattern {excerpt(pattern)} ran out of memory; simplify it") from None


def check_pattern(pattern: str) -> None:
    """Raises `ValueError`, with the reason, unless a user's pattern compiles, and does so in little memory."""
    import regex

    if _unrolled_size(pattern) > _MOST_UNROLLED:
        raise ValueError(f"with its counted repeats written out, it has over {_MOST_UNROLLED:,} parts")
    try:
        regex.compile(pattern)
    except Exception as error:  # Some malformed flags and fuzzy limits get past the library's own error.
        raise ValueError(str(error) or type(error).__name__) from None


def _unrolled_size(pattern: str) -> int:
    """The compiler writes `x{1000}` out, so that three such repeats, one inside the other, need gigabytes."""
    groups, last = [0], 0
    for part in _PART.finditer("".join(pattern.split())):
        if part["least"]:
            extra = last * (max(int(part["least"][:12]), 1) - 1)
            groups[-1], last = groups[-1] + extra, last + extra
        elif part[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if part[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
        if groups[-1] > _MOST_UNROLLED:
            break
    return sum(groups)
