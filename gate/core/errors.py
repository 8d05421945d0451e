"""Errors that users can mend. Anything else that escapes is a bug of ours."""

from collections.abc import Iterable
from dataclasses import dataclass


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
