"""Whether one variant differs from another, metric by metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log
from statistics import fmean, median

from gate.stats import intervals
from gate.stats.intervals import Estimate, Shape
from gate.verdict.scorecard.card import Change, MetricUnit
from gate.verdict.scorecard.sample import COST, MEDIAN, Metric, Sample

# However sure it is, a smaller change than this is not called one: the same agent drifts as much from run to run.
_LEAST_RATIO = 1.1
_LEAST_SECONDS = 0.05
_LEAST_COST_SHARE = 0.02

Samples = Mapping[str, Sample]  # By case.
Values = Mapping[str, Sequence[float]]  # By case: its mean, or for latency each trial's seconds.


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
    def can_be_told(self) -> bool:
        if self.paired:
            return intervals.can_be_told(self._differences)
        return len({score for side in self._scores for score in side}) > 1

    def change(self, alpha: float = intervals.ALPHA) -> Change:
        """`alpha` is the chance of calling a difference where there is none."""
        shift = self._shift(alpha)
        if not (self.can_be_told and self._matters(shift)):
            return Change.UNCLEAR
        if self.paired and intervals.chance_if_alike(self._differences) > alpha:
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
