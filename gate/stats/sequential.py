"""Whether a case fails more here than on the base, by a test that may be looked at after every trial.

Two numbers are kept apart. `e_value` is the proof, and holds whatever the true rates are. `odds_of_rise` is a guess
from what rates are usual. It only steers the trials, so a wrong guess can cost a detection and never a false alarm.
"""

from collections.abc import Collection
from functools import cache, lru_cache
from math import asin, exp, log, prod, sqrt

from gate.stats.significance import Count

# How often a case fails, and the share of cases that do: most are steady, some flaky, a few broken.
_USUAL = {
    0.005: 0.75,
    0.1: 0.03,
    0.2: 0.03,
    0.3: 0.03,
    0.4: 0.03,
    0.5: 0.03,
    0.6: 0.02,
    0.8: 0.02,
    0.95: 0.03,
    0.999: 0.03,
}
# How often it fails after a regression.
_AFTER = {0.2: 0.2, 0.3: 0.15, 0.45: 0.1, 0.6: 0.1, 0.75: 0.05, 0.9: 0.1, 0.995: 0.3}
# The smallest rise that is looked for, on the arcsine scale: from 0.5% to 17%, or from 80% to 99%. A hundred trials a
# side can prove that much.
_SMALLEST_RISE = 0.35
# In a pool, the share of its cases that have regressed.
_SHARES = (0.1, 0.5)

_Rates = tuple[tuple[float, float, float], ...]  # The rate here, the rate on the base, and their weight.


@lru_cache(maxsize=65536)
def e_value(here: Count, base: Count) -> float:
    """If the case is no worse here, the chance that this ever reaches `x` is at most `1 / x`.

    That holds however the trials are shared between the sides, and whenever they stop. It is the likelihood of the
    counts under a rise, over their likelihood under the rates that fit them best without one (universal inference).
    """
    both = Count(here.failed + base.failed, here.trials + base.trials)
    best = (both.rate, both.rate) if here.rate > base.rate else (here.rate, base.rate)
    return _exp(_log_likelihood(here, base, _rises()) - _log_chance(here, best[0]) - _log_chance(base, best[1]))


def pooled(e_values: Collection[float]) -> float:
    """One e-value for several cases, which is large when many are a little worse, and little lower for the others."""
    return sum(prod(1 - share + share * each for each in e_values) for share in _SHARES) / len(_SHARES)


@lru_cache(maxsize=65536)
def odds_of_rise(here: Count, base: Count) -> float:
    """How much likelier the counts are after a regression than without one."""
    return _exp(_log_likelihood(here, base, _rises()) - _log_likelihood(here, base, _unchanged()))


@lru_cache(maxsize=65536)
def base_tells_more(here: Count, base: Count) -> bool:
    """Whether the next trial would move the odds more on the base than here."""

    def overlap(*outcomes: tuple[Count, Count]) -> float:
        return sum(
            exp(sum(_log_likelihood(*it, rates) - _log_likelihood(here, base, rates) for rates in both) / 2)
            for it in outcomes
        )

    both = _rises(), _unchanged()
    return overlap(*((here, it) for it in _next(base))) < overlap(*((it, base) for it in _next(here)))


def _next(count: Count) -> tuple[Count, Count]:
    return Count(count.failed, count.trials + 1), Count(count.failed + 1, count.trials + 1)


@cache
def _unchanged() -> _Rates:
    return tuple((rate, rate, share) for rate, share in _USUAL.items())


@cache
def _rises() -> _Rates:
    rises = []
    for before, share in _USUAL.items():
        higher = [after for after in _AFTER if asin(sqrt(after)) - asin(sqrt(before)) >= _SMALLEST_RISE]
        rises += [(after, before, share * _AFTER[after] / sum(map(_AFTER.__getitem__, higher))) for after in higher]
    return tuple(rises)


def _log_likelihood(here: Count, base: Count, rates: _Rates) -> float:
    logs = [log(weight) + _log_chance(here, now) + _log_chance(base, before) for now, before, weight in rates]
    largest = max(logs)
    return largest + log(sum(exp(each - largest) for each in logs))


def _log_chance(count: Count, rate: float) -> float:
    passed = count.trials - count.failed
    return (count.failed and count.failed * log(rate)) + (passed and passed * log(1 - rate))


def _exp(power: float) -> float:
    return exp(min(power, 100))
