"""Scores, the permutation test, and short seeded runs of the benchmark."""

import pytest

from benchmarks import release
from gate.core.trace import Outcome, Trial
from gate.stats.significance import chance_of_fall
from gate.verdict.release.golden_case import scores_of


def test_a_trial_scores_nothing_unless_it_passes():
    marks = {"grounded": 1.0, "helpful": 0.5}
    outcomes = (Outcome.PASSED, Outcome.FAILED, Outcome.UNDELIVERED, Outcome.ERRORED)
    trials = [Trial(outcome=Outcome.PASSED), *(Trial(outcome=outcome, scores=marks) for outcome in outcomes)]
    assert scores_of(trials) == (1, 0.75, 0, 0)


@pytest.mark.parametrize(
    ("pairs", "exact"),
    [([([1] * 3, [0] * 3)], 1 / 20), ([([1], [0])] * 3, 1 / 8), ([([0.9, 0.9], [0.8] * 3)], 1 / 10), ([([0], [1])], 1)],
)
def test_the_chance_is_twice_the_exact_one_as_there_are_two_statistics(pairs, exact):
    assert chance_of_fall(pairs) == pytest.approx(min(1, 2 * exact), rel=0.2)


def test_order_and_steady_cases_have_no_say():
    pairs = [([1, 1, 0], [0, 1, 0]), ([1, 0.5, 1], [0, 0, 1])]
    shuffled = [(before[::-1], after[::-1]) for before, after in pairs[::-1]]
    assert chance_of_fall(pairs) == chance_of_fall([*shuffled, *[([1] * 3, [1] * 3)] * 10_000])


def test_many_trials_need_not_all_be_dealt():
    assert chance_of_fall([([1] * 40, [0] * 40)] * 2) < 0.001


@pytest.mark.parametrize(
    ("row", "cause", "least", "most"),
    [
        ("Flaky, unchanged", "either", 0, 0.07),
        ("Very flaky, unchanged", "comparison", 0, 0.07),
        ("Steady, 1 case breaks", "comparison", 1, 1),
        ("Flaky, 1 case breaks", "comparison", 0.9, 1),
    ],
)
def test_both_error_rates(row, cause, least, most):
    assert least <= release.measure(row, releases=15, seed=1)[cause] <= most
