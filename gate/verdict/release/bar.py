"""What a release is held to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.core.candidate import Candidate
from gate.spec.config import ReleasePolicy


@dataclass(frozen=True)
class Reference:
    """An earlier candidate, or None and a sentence on why there is none."""

    candidate: Candidate | None = None
    note: str = "None was given."


@dataclass(frozen=True)
class Bar:
    """What a candidate has to clear."""

    limits: ReleasePolicy
    previous: Reference = field(default_factory=Reference)
    production: Reference = field(default_factory=Reference)
    forms: Mapping[str, str] = field(default_factory=dict)  # A hash of each golden case, by its id.
