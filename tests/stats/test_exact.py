from itertools import combinations, product

import pytest

from gate.stats.exact import Count, chance_of_excess, chance_of_total_excess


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
