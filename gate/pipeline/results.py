"""What a run's trials showed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gate.core.dossier import KeptTrial
from gate.core.rule_results import RuleResult
from gate.core.run import CaseResult, Loosening
from gate.pipeline.earlier.baseline import Stored
from gate.verdict.evidence import Evidence
from gate.verdict.rates import PassRate

if TYPE_CHECKING:
    from gate.verdict.decide import Decision


@dataclass(frozen=True)
class Results:
    """The defaults stand for a run with no trials."""

    decision: "Decision | None" = None
    cases: tuple[CaseResult, ...] = ()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    probes: tuple[CaseResult, ...] = ()  # All of them. Those that count are put among the cases with the rules.
    rules: tuple[RuleResult, ...] = ()
    unfinished: str | None = None  # Why trials that it wanted were not run.
    kept: tuple[KeptTrial, ...] = ()  # For the run that finishes them, and for the pull request's next.
    pass_rates: tuple[PassRate, ...] | None = None  # A canary's.
    loosenings: tuple[Loosening, ...] = ()
    stored: Stored = field(default_factory=Stored)  # The baseline's counts that it used.
    shared_calls: int = 0
    unpriced: str | None = None  # Why a budget in dollars cannot be kept.
    notes: tuple[str, ...] = ()
