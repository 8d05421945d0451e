"""The `canary` section of gate.yml."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from gate.run import Level
from gate.spec.fields import Label, OneOrMany, Section, Word
from gate.spec.problem import Problem
from gate.spec.programs import Deployment

Share = Annotated[float, Field(ge=0, le=1)]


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
