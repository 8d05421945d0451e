"""The `drift` section of gate.yml."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from gate.checks.registry import CHECKS
from gate.core.fields import Section, Word
from gate.core.problem import Problem, quoted, suggest
from gate.spec.canary import Share, from_percent

_UNITS = {"m": 1, "h": 60, "d": 24 * 60}
_LONGEST_MINUTES = 31 * _UNITS["d"]


def minutes_in(length: str) -> int:
    """Raises `Problem`."""
    written = re.fullmatch(r"([0-9]{1,6}) ?(m|min|minutes?|h|hours?|d|days?)", length.strip().lower())
    minutes = int(written[1]) * _UNITS[written[2][0]] if written else 0
    if not 1 <= minutes <= _LONGEST_MINUTES:
        raise Problem(f"{quoted(length)} is not a window's length", "Write one from 1m to 31d, such as 30m, 6h or 1d.")
    return minutes


def _length(text: str) -> str:
    minutes_in(text)
    return text


def _check(key: str) -> str:
    if key not in CHECKS:
        raise Problem(f"unknown check {quoted(key)}", suggest(key, CHECKS))
    return key


class Drift(Section):
    sample: Annotated[float, Field(gt=0, le=1), BeforeValidator(from_percent)] = 0.1  # Of the conversations.
    window: Annotated[Word, AfterValidator(_length)] = "1h"
    min_samples: int = Field(default=20, ge=1)  # Judged conversations, for a metric in a window and for a variant.
    threshold: Share = 0.9  # The lowest good pass rate: overall, and of each check that is not listed.
    checks: dict[Annotated[str, AfterValidator(_check)], Share] = Field(default_factory=dict)
    windows: int = Field(default=3, ge=1, le=100)  # Bad ones in a row that page.
    control: Word | None = None  # The variant that the others are compared with.
