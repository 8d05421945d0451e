"""What comes of one try at scoring an answer."""

from dataclasses import dataclass

from gate.checks.base import CannotJudge
from gate.text.phrases import excerpt

_LONGEST_REASON = 1000


@dataclass(frozen=True)
class Grade:
    score: float
    reason: str


def read_mark(score: object, reason: str) -> Grade:
    """Raises `CannotJudge`. A score out of range is not clamped: 8 may be out of 10 or of 100."""
    try:
        number = float(score) if isinstance(score, int | float | str) and not isinstance(score, bool) else None
    except (ValueError, OverflowError):
        number = None
    if number is None or not 0 <= number <= 1:
        raise CannotJudge(f"the score is {excerpt(repr(score))}, and not a number from 0 to 1")
    return Grade(number, excerpt(reason, _LONGEST_REASON))
