"""Pass rates against their thresholds, and a canary's: overall, by level and by family."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum

from gate.core.frozen import Record
from gate.core.run import CaseResult, FamilyResult, Status, Verdict
from gate.core.trace import Outcome, Trial
from gate.spec.monitoring import Canary

OVERALL = "overall"  # The metric that every trial counts towards.


class State(StrEnum):
    GOOD = "good"
    BAD = "bad"
    UNKNOWN = "unknown"  # Cannot tell: too little was judged.


class PassRate(Record):
    """One pass rate in one window."""

    name: str
    passed: int = 0
    judged: int = 0
    unjudged: int = 0  # Errored, or with no content.
    threshold: float = 0.9
    min_samples: int = 1
    # False for a sample. True where every trial matters: the state is known only if the unjudged could not change it.
    is_census: bool = False

    @property
    def rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None

    @property
    def state(self) -> State:
        if self.rate is None or self.judged < self.min_samples:
            return State.UNKNOWN
        total = self.judged + self.unjudged
        if self.is_census and self.passed / total < self.threshold <= (self.passed + self.unjudged) / total:
            return State.UNKNOWN
        return State.BAD if self.rate < self.threshold else State.GOOD


def pass_rates(cases: Iterable[CaseResult], settings: Canary, today: date, trials: int) -> tuple[PassRate, ...]:
    """An attack that a filter stopped is neither a pass nor a doubt, so a family of only those has no rate."""
    thresholds = {f"level:{level}": share for level, share in settings.levels.items()}
    thresholds |= {_family(family): share for family, share in settings.families.items()}
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for case in cases:
        counted = [outcome for outcome, trial in counted_trials(case, today, trials) if not trial.was_stopped]
        for name in (OVERALL,) if case.status is Status.STOPPED else rates_of(case):
            outcomes[name] += counted
    return tuple(
        _metric(name, outcomes[name], thresholds.get(name, settings.threshold))
        for name in sorted(outcomes, key=lambda name: (name != OVERALL, name.startswith("family:"), name))
    )


def rates_of(case: CaseResult) -> tuple[str, ...]:
    """The names of those that it counts towards."""
    return OVERALL, f"level:{case.level}", _family(case.family)


def with_rates(family: FamilyResult, rates: Iterable[PassRate]) -> FamilyResult:
    is_low = any(rate.name == _family(family.name) and rate.state is State.BAD for rate in rates)
    return family.model_copy(update={"verdict": Verdict.BLOCKED}) if is_low else family


def counted_trials(case: CaseResult, today: date, wanted: int) -> Iterator[tuple[Outcome, Trial]]:
    """Every judged trial, and the others as far as no retry made up for them. An accepted failure counts as a pass."""
    live = [entry for entry in case.acceptances if entry.is_live(today)]
    judged = [trial for trial in case.trials if trial.outcome in (Outcome.PASSED, Outcome.FAILED)]
    for trial in judged:
        rules = trial.broken_rules
        is_accepted = bool(rules) and all(any(entry.covers(rule) for entry in live) for rule in rules)
        yield Outcome.PASSED if is_accepted else trial.outcome, trial
    others = [trial for trial in case.trials if trial.outcome in (Outcome.ERRORED, Outcome.UNDELIVERED)]
    yield from ((trial.outcome, trial) for trial in others[: max(wanted - len(judged), 0)])


def _family(name: str) -> str:
    return f"family:{name}"


def _metric(name: str, outcomes: Sequence[Outcome], threshold: float) -> PassRate:
    passed = outcomes.count(Outcome.PASSED)
    judged = passed + outcomes.count(Outcome.FAILED)
    unjudged = len(outcomes) - judged
    return PassRate(name=name, passed=passed, judged=judged, unjudged=unjudged, threshold=threshold, is_census=True)
