"""Regular expressions that are compiled on first use. Most commands use few, and compiling all is slow."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    import regex


def lazy_re(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(lambda: re.compile(pattern, flags)))


def lazy_regex(pattern: str, flags: int = 0) -> "regex.Pattern[str]":
    def compiled() -> object:
        import regex

        return regex.compile(pattern, flags)

    return cast("regex.Pattern[str]", _Lazy(compiled))


class _Lazy:
    def __init__(self, compile: Callable[[], object]) -> None:
        self._compile = compile

    @cached_property
    def _compiled(self) -> object:
        return self._compile()

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        value = vars(self)[name] = getattr(self._compiled, name)  # Later uses find it without coming here.
        return value
