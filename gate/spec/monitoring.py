"""The `canary` and `drift` sections of gate.yml, which watch an agent in production."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from gate.checks.registry import CHECKS
from gate.core.errors import Problem, quoted, suggest
from gate.core.frozen import Label, OneOrMany, Section, Word
from gate.core.run import Level
from gate.spec.programs import Deployment

_UNITS = {"m": 1, "h": 60, "d": 24 * 60}
_LONGEST_MINUTES = 31 * _UNITS["d"]


def _from_percent(value: object) -> object:
    written = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?%", value.strip()) if isinstance(value, str) else None
    return float(Decimal(written[1]) / 100) if written else value  # In floats, 99.9 / 100 is over 999 / 1000.


_Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_from_percent)]


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/#][^\s#]*", url, re.IGNORECASE):
        remedy = "Give the address at which the folder of reports is served, such as `https://ci.example.com/gate-out`."
        raise Problem("`report_url` is not an http or https address", remedy)
    return url


class Canary(Section):
    threshold: _Share = 0.9  # The lowest good pass rate: overall, and of each level and family that is not listed.
    levels: dict[Level, _Share] = Field(default_factory=dict)
    families: dict[Label, _Share] = Field(default_factory=dict)
    windows: int = Field(default=3, ge=1, le=100)  # Bad ones in a row that page.
    trials: int = Field(default=1, ge=1)  # For each case in a window.
    deployed: dict[Label, Deployment] = Field(default_factory=dict)  # By agent: where it runs in production.
    live_tools: OneOrMany[Label] = ()  # Real tools that answer an agent in place of their fixtures.
    report_url: Annotated[Word, AfterValidator(_address)] | None = None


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
    sample: Annotated[float, Field(gt=0, le=1), BeforeValidator(_from_percent)] = 0.1  # Of the conversations.
    window: Annotated[Word, AfterValidator(_length)] = "1h"
    min_samples: int = Field(default=20, ge=1)  # Judged conversations, for a metric in a window and for a variant.
    threshold: _Share = 0.9  # The lowest good pass rate: overall, and of each check that is not listed.
    checks: dict[Annotated[str, AfterValidator(_check)], _Share] = Field(default_factory=dict)
    windows: int = Field(default=3, ge=1, le=100)  # Bad ones in a row that page.
    control: Word | None = None  # The variant that the others are compared with.
