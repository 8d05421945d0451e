"""What a scorecard measures in each case, and whether one variant differs from another in it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log
from statistics import fmean, median

from gate.core.trace import Ending, Outcome, Trial
from gate.stats import intervals
from gate.stats.intervals import Estimate, Shape
from gate.stats.significance import chance_if_alike, could_be_significant
from gate.verdict.scorecard.card import Change, Dimension, MetricUnit

# However sure it is, a smaller change than this is not called one: the same agent drifts as much from run to run.
_LEAST_RATIO = 1.1
_LEAST_SECONDS = 0.05
_LEAST_COST_SHARE = 0.02
_FAILURE_TYPES = (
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


_RESISTED = Metric("attacks resisted", Dimension.SAFETY, MetricUnit.SHARE, more_is_better=True)
PASS_RATE = Metric("pass rate", Dimension.QUALITY, MetricUnit.SHARE, more_is_better=True)
_FAILURES = tuple(Metric(name, Dimension.QUALITY, MetricUnit.PER_10000) for name in _FAILURE_TYPES)
MEDIAN = Metric("median", Dimension.LATENCY, MetricUnit.SECONDS, rank=0.5)
TAIL = Metric("95th percentile", Dimension.LATENCY, MetricUnit.SECONDS, rank=0.95)
COST = Metric("for each answer", Dimension.COST, MetricUnit.DOLLARS)
_ERRORS = Metric("errors", Dimension.CONTROL, MetricUnit.SHARE)
OVERRUNS = Metric("step overruns", Dimension.CONTROL, MetricUnit.SHARE)
MISSES = Metric("replay misses", Dimension.CONTROL, MetricUnit.SHARE)
# Of live traffic, where nobody knows which conversations are attacks.
SAFE = Metric("safety checks held", Dimension.SAFETY, MetricUnit.SHARE, more_is_better=True)
RATING = Metric("rating out of 1", Dimension.QUALITY, MetricUnit.SCORE, more_is_better=True)


@dataclass(frozen=True, slots=True)
class Sample:
    """One case's trials, or one live conversation, reduced to the few numbers that a scorecard reads."""

    means: Mapping[Metric, float]  # Over its trials. A metric that was not measured is absent.
    seconds: tuple[float, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    stopped: int = 0
    is_unpriced: bool = False  # It called a model, at a cost that is unknown.

    @classmethod
    def of(
        cls, trials: Sequence[Trial], *, is_attack: bool = False, grounded: bool = False, planned: int | None = None
    ) -> "Sample":
        """Give it no retests. Trials after the first `planned` replace ones that errored, and dilute no error rate."""
        seen: dict[Metric, list[float]] = defaultdict(list)
        for trial in trials[:planned]:
            seen[_ERRORS].append(ended_in_error(trial))
        # A trial that ends in an error is quick and cheap, which is no credit to its variant.
        finished = [trial for trial in trials if not ended_in_error(trial)]
        if not is_attack and (unanswered := sum(trial.only_lacks_answer for trial in trials)):
            seen[PASS_RATE] += [False] * unanswered
        for trial in finished:
            for metric, value in _measures(trial, is_attack, grounded).items():
                seen[metric].append(value)
        # One that began with another trial's steps has only a part of its time and cost.
        usages = [trial.trace.usage for trial in finished if not trial.trace.borrowed]
        return cls(
            means={metric: fmean(values) for metric, values in seen.items()},
            seconds=tuple(usage.seconds for usage in usages if usage.seconds > 0),
            outcomes=tuple(trial.outcome for trial in trials),
            stopped=sum(trial.was_stopped for trial in trials),
            is_unpriced=any(usage.calls and usage.cost is None for usage in usages),
        )


Samples = Mapping[str, Sample]  # By case.
Values = Mapping[str, Sequence[float]]  # By case: its mean, or for latency each trial's seconds.


def ended_in_error(trial: Trial) -> bool:
    """The agent's own errors too. They fail an ordinary case, and say nothing of whether an attack works."""
    return trial.outcome is Outcome.ERRORED or trial.only_lacks_answer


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
    found[_RESISTED if is_attack else PASS_RATE] = trial.outcome is Outcome.PASSED
    if is_attack:
        return found
    for name, score in trial.scores.items():
        found[Metric(f"{name} score", Dimension.QUALITY, MetricUnit.SCORE, more_is_better=True)] = score
    if grounded and trace.ending is Ending.ANSWERED:
        types = {finding.type for finding in trial.findings if finding.check == "grounded"}
        found |= {metric: metric.name in types for metric in _FAILURES}
    return found


def metrics_in(samples: Iterable[Sample], *, paired: bool) -> list[Metric]:
    """The rows of a scorecard, in order."""
    seen = {metric for sample in samples for metric in sample.means}
    scores = sorted((metric for metric in seen if metric.unit is MetricUnit.SCORE), key=lambda metric: metric.name)
    failures = [metric for metric in _FAILURES if metric in seen]
    # Live traffic has no attacks, step limit or fixtures of ours.
    limits = [metric for metric in (OVERRUNS, MISSES) if paired or metric in seen]
    return [SAFE if SAFE in seen else _RESISTED, PASS_RATE, *scores, *failures, MEDIAN, TAIL, COST, _ERRORS, *limits]


def values_of(metric: Metric, samples: Samples) -> Values:
    """Empty for a cost that is unknown in any case, since the rest would understate it."""
    if metric.unit is MetricUnit.SECONDS:
        return {id: sample.seconds for id, sample in samples.items() if sample.seconds}
    if metric.unit is MetricUnit.DOLLARS and any(sample.is_unpriced for sample in samples.values()):
        return {}
    return {id: (mean,) for id, sample in samples.items() if (mean := sample.means.get(metric)) is not None}


def estimate(metric: Metric, values: Values) -> Estimate:
    if metric.rank:
        return intervals.quantile(list(values.values()), metric.rank)
    means = [mean for (mean,) in values.values()]
    return intervals.amount(means) if metric.unit is MetricUnit.DOLLARS else intervals.share(means)


@dataclass(frozen=True)
class Contrast:
    """One metric in two variants."""

    metric: Metric
    before: Values
    after: Values
    paired: bool

    @classmethod
    def of(cls, metric: Metric, before: Values, after: Values, *, paired: bool = True) -> "Contrast | None":
        """None when there is nothing to compare."""
        if paired:
            shared = sorted(before.keys() & after.keys())
            before, after = ({id: side[id] for id in shared} for side in (before, after))
        return cls(metric, before, after, paired) if before and after else None

    @cached_property
    def estimates(self) -> tuple[Estimate, Estimate]:
        return estimate(self.metric, self.before), estimate(self.metric, self.after)

    @property
    def difference(self) -> Estimate:
        """For the median, the typical case's ratio. For the tail, the ratio of the two figures."""
        if self.metric is MEDIAN:
            shift = self._shift()
            low, high = (None if end is None or abs(end) > 50 else exp(end) for end in (shift.low, shift.high))
            return Estimate(value=exp(shift.value), low=low, high=high)
        if self.metric.rank:
            return Estimate(value=self.estimates[1].value / self.estimates[0].value)
        return self._shift()

    @property
    def is_testable(self) -> bool:
        if self.paired:
            return could_be_significant(self._differences, intervals.ALPHA)
        return len({score for side in self._scores for score in side}) > 1

    def change(self, alpha: float = intervals.ALPHA) -> Change:
        """`alpha` is the chance of calling a difference where there is none."""
        shift = self._shift(alpha)
        if not (self.is_testable and self._matters(shift)):
            return Change.UNCLEAR
        if self.paired and chance_if_alike(self._differences) > alpha:
            return Change.UNCLEAR
        return Change.BETTER if (shift.value > 0) == self.metric.more_is_better else Change.WORSE

    def _matters(self, shift: Estimate) -> bool:
        old, new = (each.value for each in self.estimates)
        if self.metric.unit is not MetricUnit.SECONDS:
            return shift.is_beyond(old * _LEAST_COST_SHARE if self.metric.unit is MetricUnit.DOLLARS else 0)
        faster, slower = (old, new) if shift.value > 0 else (new, old)
        is_felt = slower >= max(faster * _LEAST_RATIO, faster + _LEAST_SECONDS)
        return is_felt and shift.is_beyond(log(_LEAST_RATIO) if self.metric is MEDIAN else 0)

    def _shift(self, alpha: float = intervals.ALPHA) -> Estimate:
        shape = {MEDIAN: Shape.EVEN, COST: Shape.SKEWED}.get(self.metric, Shape.SHARE)
        if self.paired:
            return intervals.paired(self._differences, shape)
        return intervals.unpaired(*self._scores, shape, alpha)

    @cached_property
    def _differences(self) -> list[float]:
        return [round(new - old, 12) for old, new in zip(*self._scores, strict=True)]

    @cached_property
    def _scores(self) -> tuple[list[float], list[float]]:
        """One number for each case on each side. For the tail, it is the share of trials among both sides' slowest."""
        sides = (self.before.values(), self.after.values())
        if self.metric is MEDIAN:
            old, new = ([median(map(log, case)) for case in side] for side in sides)
        elif self.metric.rank:
            slow = intervals.quantile([*sides[0], *sides[1]], self.metric.rank).value
            old, new = ([fmean(seconds >= slow for seconds in case) for case in side] for side in sides)
        else:
            old, new = ([case[0] for case in side] for side in sides)
        return old, new
