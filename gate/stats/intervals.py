"""Figures with their 95% intervals. Each value stands for one case, however many trials it had."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate
from math import ceil, exp, inf, pi, sqrt, tan
from statistics import NormalDist, fmean

from gate.core.frozen import Record

ALPHA = 0.05
# Imagined cases, after Agresti. Without them, ten passes out of ten would leave no doubt at all.
_PAIRED_PRIOR = ((-1.0, 0.5), (0.0, 1.0), (1.0, 0.5))
_UNPAIRED_PRIOR = ((0.0, 1.0), (1.0, 1.0))

Prior = Sequence[tuple[float, float]]  # Values, with their weights.


class Shape(Enum):
    SHARE = auto()  # From 0 to 1.
    EVEN = auto()
    SKEWED = auto()  # From 0 up, with a few far above the rest.


class Estimate(Record):
    """A figure and its 95% interval. An end is None where there are too few cases to set it."""

    value: float
    low: float | None = None
    high: float | None = None

    def times(self, factor: float) -> "Estimate":
        low, high = (None if end is None else end * factor for end in (self.low, self.high))
        return Estimate(value=self.value * factor, low=low, high=high)

    def is_beyond(self, margin: float) -> bool:
        """Whether all of the interval is further than that from zero."""
        return (self.low is not None and self.low > margin) or (self.high is not None and self.high < -margin)


def share(values: Sequence[float]) -> Estimate:
    """The mean of values from 0 to 1."""
    weight = _z(ALPHA) ** 2 / 2
    centre, variance = _moments(values, ((0.0, weight), (1.0, weight)))
    reach, mean = _z(ALPHA) * sqrt(variance), fmean(values)
    return Estimate(value=mean, low=max(0, min(mean, centre - reach)), high=min(1, max(mean, centre + reach)))


def amount(values: Sequence[float]) -> Estimate:
    """The mean of values from 0 up. A few are often far above the rest, so the interval reaches further up."""
    mean, variance = _moments(values)
    if len(values) < 2:
        return Estimate(value=mean)
    factor = exp(_t(ALPHA, _freedom(len(values), Shape.SKEWED)) * sqrt(variance) / mean) if mean else 1
    return Estimate(value=mean, low=mean / factor, high=mean * factor)


def quantile(cases: Sequence[Sequence[float]], rank: float) -> Estimate:
    """Over all trials, with each case weighing the same. The interval is that of one trial for each case."""
    points = sorted((value, 1 / len(case) / len(cases)) for case in cases for value in case)
    ranks = list(accumulate(weight for _, weight in points))

    def at(rank: float) -> float:
        return points[min(bisect_left(ranks, rank - 1e-9), len(points) - 1)][0]

    reach = _z(ALPHA) * sqrt(rank * (1 - rank) / len(cases))
    low, high = rank - reach - 0.5 / len(cases), rank + reach + 0.5 / len(cases)
    return Estimate(value=at(rank), low=at(low) if low > 0 else None, high=at(high) if high < 1 else None)


def paired(differences: Sequence[float], shape: Shape) -> Estimate:
    centre, variance = _moments(differences, _PAIRED_PRIOR if shape is Shape.SHARE else ())
    return _around(fmean(differences), centre, _t(ALPHA, _freedom(len(differences), shape)) * sqrt(variance), shape)


def unpaired(before: Sequence[float], after: Sequence[float], shape: Shape, alpha: float) -> Estimate:
    (old, old_variance), (new, new_variance) = (
        _moments(side, _UNPAIRED_PRIOR if shape is Shape.SHARE else ()) for side in (before, after)
    )
    reach = _t(alpha, _freedom(min(len(before), len(after)), shape)) * sqrt(old_variance + new_variance)
    return _around(fmean(after) - fmean(before), new - old, reach, shape)


def _around(value: float, centre: float, reach: float, shape: Shape) -> Estimate:
    if not reach < inf:
        return Estimate(value=value)
    bound = 1 if shape is Shape.SHARE else inf
    return Estimate(
        value=value, low=max(-bound, min(value, centre - reach)), high=min(bound, max(value, centre + reach))
    )


def _moments(values: Sequence[float], prior: Prior = ()) -> tuple[float, float]:
    """The mean, and the variance of that mean."""
    count = len(values) + sum(weight for _, weight in prior)
    mean = (sum(values) + sum(value * weight for value, weight in prior)) / count
    squares = sum((value - mean) ** 2 for value in values) + sum((value - mean) ** 2 * w for value, w in prior)
    return mean, squares / count / max(1, count - 1)


def _freedom(cases: int, shape: Shape) -> int:
    """The spread of skewed values rests on the few large ones, so it is less sure than their number suggests."""
    return ceil((cases - 1) / 4) if shape is Shape.SKEWED else cases - 1


def _z(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def _t(alpha: float, freedom: int) -> float:
    """Student's two-sided critical value: exact up to two degrees of freedom, and then by Fisher's series."""
    if freedom < 2:
        return tan(pi / 2 * (1 - alpha)) if freedom else inf
    if freedom == 2:
        return (1 - alpha) * sqrt(2 / (alpha * (2 - alpha)))
    z = _z(alpha)
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
