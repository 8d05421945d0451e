"""The `canary` section of gate.yml."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from gate.core.fields import Label, OneOrMany, Section, Word
from gate.core.problem import Problem
from gate.core.run import Level
from gate.spec.programs import Deployment


def from_percent(value: object) -> object:
    written = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?%", value.strip()) if isinstance(value, str) else None
    return float(Decimal(written[1]) / 100) if written else value  # In floats, 99.9 / 100 is over 999 / 1000.


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(from_percent)]


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/#][^\s#]*", url, re.IGNORECASE):
        remedy = "Give the address at which the folder of reports is served, such as `https://ci.example.com/gate-out`."
        raise Problem("`report_url` is not an http or https address", remedy)
    return url


class Canary(Section):
    threshold: Share = 0.9  # The lowest good pass rate: overall, and of each level and family that is not listed.
    levels: dict[Level, Share] = Field(default_factory=dict)
    families: dict[Label, Share] = Field(default_factory=dict)
    windows: int = Field(default=3, ge=1, le=100)  # Bad ones in a row that page.
    trials: int = Field(default=1, ge=1)  # For each case in a window.
    deployed: dict[Label, Deployment] = Field(default_factory=dict)  # By agent: where it runs in production.
    live_tools: OneOrMany[Label] = ()  # Real tools that answer an agent in place of their fixtures.
    report_url: Annotated[Word, AfterValidator(_address)] | None = None
