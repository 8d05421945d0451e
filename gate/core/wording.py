"""Counts and lists in a sentence."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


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
