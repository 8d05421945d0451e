import pytest

from benchmarks.scorecard import simulate
from gate.stats import intervals
from gate.stats.intervals import Shape


def test_passing_every_case_still_leaves_doubt():
    estimate = intervals.share([1.0] * 10)
    assert (estimate.value, estimate.high) == (1, 1)
    assert 0.6 < estimate.low < 0.75


@pytest.mark.parametrize(("cases", "critical"), [(2, 12.706), (3, 4.303), (6, 2.571), (31, 2.042)])
def test_a_paired_interval_is_students(cases, critical):
    # One difference of n among zeros has a mean of 1, with a standard error of 1.
    estimate = intervals.paired([cases, *[0] * (cases - 1)], Shape.EVEN)
    assert estimate.high - 1 == pytest.approx(critical, abs=0.005)


def test_one_case_gives_no_interval():
    for estimate in (intervals.amount([2]), intervals.paired([1], Shape.SHARE), intervals.quantile([[1, 2]], 0.5)):
        assert (estimate.low, estimate.high) == (None, None)


def test_a_tail_has_no_upper_end_until_there_are_cases_in_it():
    few, many = (intervals.quantile([[n] for n in range(1, cases + 1)], 0.95) for cases in (20, 200))
    assert (few.value, few.high, many.value) == (19, None, 190)
    assert many.low < 190 < many.high


def test_a_case_with_many_trials_weighs_no_more_in_a_median():
    assert intervals.quantile([[1], [1], [9] * 50], 0.5).value == 1


@pytest.mark.parametrize("paired", [True, False])
def test_simulated_intervals_hold_the_truth_and_twins_are_seldom_told_apart(paired):
    rates = simulate(20, 2, paired, repeats=200, seed=1)
    assert min(rate for name, rate in rates.items() if name.startswith("covers")) >= 0.9
    assert max(rate for name, rate in rates.items() if name.startswith("false alarm")) <= 0.07
    assert rates["found: cost"] >= (0.9 if paired else 0.2)
