from math import comb

import pytest

from gate.stats.significance import Count, chance_if_alike, chance_of_excess


@pytest.mark.parametrize(
    ("here", "base", "chance"),
    [((5, 5), (0, 5), 1 / 252), ((3, 4), (1, 4), 17 / 70), ((0, 5), (5, 5), 1), ((3, 3), (0, 0), 1)],
)
def test_fishers_test_gives_the_textbook_values(here, base, chance):
    assert chance_of_excess(Count(*here), Count(*base)) == pytest.approx(chance)


def test_shuffling_agrees_with_the_sign_test_and_with_itself():
    differences = [1] * 9 + [-1] * 2 + [0] * 30
    exact = 2 * sum(comb(11, k) for k in range(3)) / 2**11
    assert chance_if_alike(differences) == pytest.approx(exact, abs=0.012)
    assert chance_if_alike(differences) == chance_if_alike(differences[::-1])
