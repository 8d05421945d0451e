"""One golden case's scores and status, or the trials that it still needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from gate.core.run import Status
from gate.core.trace import Outcome, Trial
from gate.spec.config import ReleasePolicy
from gate.verdict.case import shows_nothing, unjudged
from gate.verdict.evidence import Evidence, Policy, Purpose, Ruling, TrialRequest, count, violations


def scores_of(trials: Iterable[Trial]) -> tuple[float, ...]:
    """An errored trial has no score. One whose planted text was never read has not passed, and so gets 0."""
    return tuple(
        round(fmean(trial.scores.values() or [1]), 4) if trial.outcome is Outcome.PASSED else 0.0
        for trial in trials
        if trial.outcome is not Outcome.ERRORED
    )


@dataclass(frozen=True)
class GoldenCase:
    evidence: Evidence
    form: str
    first: tuple[float, ...]  # The scores that go into the aggregate.
    fresh: tuple[float, ...]  # Those of retests, which only weak cases get, and which would therefore drag it down.


@dataclass(frozen=True)
class Standing:
    case: GoldenCase
    ruling: Ruling
    is_under: bool = False  # Confirmed to be under the per-case threshold, and not accepted.

    @property
    def is_scored(self) -> bool:
        return self.ruling.status is not Status.ERRORED and bool(self.case.first)


def standing_of(case: GoldenCase, policy: Policy, limits: ReleasePolicy) -> Standing | TrialRequest:
    evidence = case.evidence
    if (missing := policy.first_trials - len(case.first)) > 0 and evidence.can_run(Purpose.SCREEN):
        return TrialRequest(evidence.id, Purpose.SCREEN, missing)
    here = evidence.here
    unaccepted = count(here, evidence.unaccepted(policy.today)).failed
    if evidence.critical and violations(here, evidence.unaccepted(policy.today)).failed:
        return Standing(case, Ruling(Status.FAILING, blocks=True, note="it is critical, so one violation blocks"))
    if missing > 0:
        return Standing(case, Ruling(Status.ERRORED, note="most of its trials errored" if case.first else None))
    if here.failures and shows_nothing(here):
        return Standing(case, Ruling(Status.ERRORED, note="it never answered"))
    is_weak = _is_under(case.first, limits)
    is_wholly_accepted = any(entry.is_live(policy.today) and not entry.check for entry in evidence.acceptances)
    if (here.failures and not unaccepted) or (is_weak and is_wholly_accepted):
        return Standing(case, Ruling(Status.ACCEPTED))
    return _retested(case, policy, limits) if is_weak else _sound(case)


def _retested(case: GoldenCase, policy: Policy, limits: ReleasePolicy) -> Standing | TrialRequest:
    """Only the fresh trials count, so the bad luck that singled the case out is not counted twice."""
    evidence, missing = case.evidence, policy.retests - len(case.fresh)
    if missing > 0 and evidence.can_run(Purpose.RETEST):
        return TrialRequest(evidence.id, Purpose.RETEST, missing)
    if missing > 0:
        note = "it scored low, and the trials that would settle it errored"
        return Standing(case, Ruling(Status.FLAKY, undecided=True, note=note))
    if not _is_under(case.fresh, limits):
        return _sound(case)
    note = f"it scored {fmean(case.fresh):.2f} in {len(case.fresh)} fresh trials, under {limits.case_threshold:g}"
    status = Status.FAILING if evidence.here.judged else unjudged(evidence.here)
    return Standing(case, Ruling(status, note=note), is_under=True)


def _sound(case: GoldenCase) -> Standing:
    here = case.evidence.here
    status = Status.FLAKY if here.failures else Status.PASSED if here.judged else unjudged(here)
    return Standing(case, Ruling(status))


def _is_under(scores: tuple[float, ...], limits: ReleasePolicy) -> bool:
    return round(fmean(scores), 9) < limits.case_threshold
