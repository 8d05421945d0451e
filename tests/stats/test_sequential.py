"""The e-value's guarantee, worked out exactly and not sampled."""

from collections import defaultdict

import pytest

from gate.stats.sequential import base_tells_more, e_value, odds_of_rise, pooled
from gate.stats.significance import Count

LIMIT = 20


def chance_of_ever_reaching(here_rate, base_rate, runs_base, trials=60):
    """The test is looked at after every trial."""
    open_paths, reached = {(Count(0, 0), Count(0, 0)): 1.0}, 0.0
    for _ in range(trials):
        following = defaultdict(float)
        for (here, base), chance in open_paths.items():
            on_base = runs_base(here, base)
            side, rate = (base, base_rate) if on_base else (here, here_rate)
            for failed, share in ((1, rate), (0, 1 - rate)):
                after = Count(side.failed + failed, side.trials + 1)
                following[(here, after) if on_base else (after, base)] += chance * share
        reached += sum(chance for counts, chance in following.items() if e_value(*counts) >= LIMIT)
        open_paths = {counts: chance for counts, chance in following.items() if e_value(*counts) < LIMIT}
    return reached


def in_turn(here, base):
    return base.trials < here.trials


def while_it_helps(here, base):
    """Stays with the base for as long as it passes, as someone who wanted a false alarm would."""
    return here.rate > 0.5 and base.trials < 2 * here.trials and base.rate < 0.5


@pytest.mark.parametrize("runs_base", [in_turn, while_it_helps])
@pytest.mark.parametrize(("here", "base"), [(0.1, 0.1), (0.5, 0.5), (0.9, 0.9), (0.3, 0.6)])
def test_sides_that_are_alike_seldom_ever_look_different(here, base, runs_base):
    assert chance_of_ever_reaching(here, base, runs_base, trials=40) <= 1 / LIMIT


def test_a_rise_is_found():
    assert chance_of_ever_reaching(0.9, 0.1, in_turn, trials=40) > 0.99


def test_no_trials_on_the_base_prove_nothing():
    assert e_value(Count(100, 100), Count(0, 0)) <= 1


def test_large_counts_overflow_nothing():
    assert e_value(Count(5000, 5000), Count(0, 5000)) > 1e40 > 1e-40 > odds_of_rise(Count(0, 5000), Count(5000, 5000))


def test_a_pool_gains_from_each_case_that_is_worse_and_survives_those_that_are_not():
    assert pooled([10] * 4) > 200 > pooled([10])
    assert pooled([10] * 6 + [0] * 4) > 200
    assert pooled([]) == pooled([1] * 9) == 1


def test_the_side_in_doubt_is_run_next():
    assert base_tells_more(Count(5, 5), Count(0, 1))
    assert not base_tells_more(Count(1, 1), Count(0, 20))
