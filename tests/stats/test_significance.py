from itertools import combinations, product
from math import comb

import pytest

from gate.stats.significance import Count, chance_if_alike, chance_of_excess, chance_of_total_excess


@pytest.mark.parametrize(
    ("here", "base", "chance"),
    [((5, 5), (0, 5), 1 / 252), ((3, 4), (1, 4), 17 / 70), ((0, 5), (5, 5), 1), ((3, 3), (0, 0), 1)],
)
def test_fishers_test_gives_the_textbook_values(here, base, chance):
    assert chance_of_excess(Count(*here), Count(*base)) == pytest.approx(chance)


def test_the_test_over_cases_agrees_with_counting_every_arrangement():
    pairs = [(Count(2, 3), Count(1, 4)), (Count(1, 1), Count(0, 3)), (Count(2, 2), Count(2, 3))]
    shares = [
        [sum(trial < here.trials for trial in failed) for failed in combinations(range(total), failures)]
        for here, base in pairs
        for total, failures in [(here.trials + base.trials, here.failed + base.failed)]
    ]
    totals = [sum(arrangement) for arrangement in product(*shares)]
    assert chance_of_total_excess(pairs) == pytest.approx(sum(total >= 5 for total in totals) / len(totals))


def test_shuffling_agrees_with_the_sign_test_and_with_itself():
    differences = [1] * 9 + [-1] * 2 + [0] * 30
    exact = 2 * sum(comb(11, k) for k in range(3)) / 2**11
    assert chance_if_alike(differences) == pytest.approx(exact, abs=0.012)
    assert chance_if_alike(differences) == chance_if_alike(differences[::-1])
