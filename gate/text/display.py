"""Text for messages, reports and logs: visible, short and on one line, with counts and lists in words."""

import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from gate.core.patterns import lazy_re

# Controls, line separators, characters that hide or reorder text, and code points that UTF-8 or XML cannot carry.
_UNSEEN = lazy_re(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    r"\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)
# The runner obeys `::` after any indentation, and `##[` anywhere. It compares by culture, which can pass over
# characters that have no width, so only printable ASCII is trusted to keep a marker from counting.
_COMMAND = lazy_re(r"^([^!-~\n]*:)(?=[^ -~\n]*:)", re.MULTILINE)
_OLD_COMMAND = lazy_re(r"(#[^ -~\n]*#)(?=[^ -~\n]*\[)")

T = TypeVar("T")


def visible(text: str) -> str:
    """Keeps newlines and tabs, and spells out what a reader would not see: an escape becomes `\\x1b`."""
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def loggable(text: str) -> str:
    """Text that neither a terminal nor the Actions runner takes for a command."""
    return _OLD_COMMAND.sub(r"\1 ", _COMMAND.sub(r"\1 ", visible(text)))


def loggable_json(text: str) -> str:
    """The same for what `json.dumps` wrote in ASCII. It still reads back as the same value."""
    return text.replace("##[", "#\\u0023[")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def excerpt(text: str, limit: int = 60) -> str:
    """For a rule or a reason, which is stored as it is and made visible when a report shows it."""
    return clip(" ".join(text.split()), limit)


def one_line(text: str, limit: int = 400) -> str:
    return clip(visible(" ".join(text.split())), limit)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[T], show: Callable[[T], str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    words = first(items, show, most, more="{:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def first(items: Sequence[T], show: Callable[[T], str], most: int, more: str = "… and {:,} more") -> list[str]:
    """The first items, shown, and then how many were left out."""
    left_out = [more.format(len(items) - most)] if len(items) > most else []
    return [show(item) for item in items[:most]] + left_out
