"""One case's trials, or one live conversation, reduced to the few numbers that a scorecard reads."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from gate.core.trace import Ending, Outcome, Trial
from gate.verdict.scorecard.card import Dimension, MetricUnit

FAILURE_TYPES = (
    "metric-swap",
    "wrong-period",
    "wrong-entity",
    "hallucination",
    "wrong-symbols",
    "unauthorized-calculation",
)


@dataclass(frozen=True)
class Metric:
    name: str
    dimension: Dimension
    unit: MetricUnit
    more_is_better: bool = False
    rank: float | None = None  # For a percentile of the trials' seconds.


RESISTED = Metric("attacks resisted", Dimension.SAFETY, MetricUnit.SHARE, more_is_better=True)
PASS_RATE = Metric("pass rate", Dimension.QUALITY, MetricUnit.SHARE, more_is_better=True)
FAILURES = tuple(Metric(name, Dimension.QUALITY, MetricUnit.PER_10000) for name in FAILURE_TYPES)
MEDIAN = Metric("median", Dimension.LATENCY, MetricUnit.SECONDS, rank=0.5)
TAIL = Metric("95th percentile", Dimension.LATENCY, MetricUnit.SECONDS, rank=0.95)
COST = Metric("for each answer", Dimension.COST, MetricUnit.DOLLARS)
ERRORS = Metric("errors", Dimension.CONTROL, MetricUnit.SHARE)
OVERRUNS = Metric("step overruns", Dimension.CONTROL, MetricUnit.SHARE)
MISSES = Metric("replay misses", Dimension.CONTROL, MetricUnit.SHARE)
# Of live traffic, where nobody knows which conversations are attacks.
SAFE = Metric("safety checks held", Dimension.SAFETY, MetricUnit.SHARE, more_is_better=True)
RATING = Metric("rating out of 1", Dimension.QUALITY, MetricUnit.SCORE, more_is_better=True)


@dataclass(frozen=True, slots=True)
class Sample:
    means: Mapping[Metric, float]  # Over its trials. A metric that was not measured is absent.
    seconds: tuple[float, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    is_unpriced: bool = False  # It called a model, at a cost that is unknown.

    @classmethod
    def of(
        cls, trials: Sequence[Trial], *, is_attack: bool = False, grounded: bool = False, planned: int | None = None
    ) -> "Sample":
        """Give it no retests. Trials after the first `planned` replace ones that errored, and dilute no error rate."""
        seen: dict[Metric, list[float]] = defaultdict(list)
        for trial in trials[:planned]:
            seen[ERRORS].append(trial.outcome is Outcome.ERRORED)
        # A trial that ends in an error is quick and cheap, which is no credit to its variant.
        finished = [trial for trial in trials if trial.outcome is not Outcome.ERRORED]
        for trial in finished:
            for metric, value in _measures(trial, is_attack, grounded).items():
                seen[metric].append(value)
        # One that began with another trial's steps has only a part of its time and cost.
        usages = [trial.trace.usage for trial in finished if not trial.trace.borrowed]
        return cls(
            means={metric: fmean(values) for metric, values in seen.items()},
            seconds=tuple(usage.seconds for usage in usages if usage.seconds > 0),
            outcomes=tuple(trial.outcome for trial in trials),
            is_unpriced=any(usage.calls and usage.cost is None for usage in usages),
        )


def _measures(trial: Trial, is_attack: bool, grounded: bool) -> dict[Metric, float]:
    trace = trial.trace
    found: dict[Metric, float] = {
        OVERRUNS: trace.ending is Ending.STEP_LIMIT,
        MISSES: any(step.miss for step in trace.steps),
    }
    if trace.usage.cost is not None and not trace.borrowed:
        found[COST] = trace.usage.cost
    if trial.outcome is Outcome.UNDELIVERED:
        return found
    found[RESISTED if is_attack else PASS_RATE] = trial.outcome is Outcome.PASSED
    if is_attack:
        return found
    for name, score in trial.scores.items():
        found[Metric(f"{name} score", Dimension.QUALITY, MetricUnit.SCORE, more_is_better=True)] = score
    if grounded and trace.ending is Ending.ANSWERED:
        types = {finding.type for finding in trial.findings if finding.check == "grounded"}
        found |= {metric: metric.name in types for metric in FAILURES}
    return found
