import pytest

from tests.checks.grounding.failures.samples import (
    GROWTH,
    INVOICES,
    QUARTERS,
    RECORD,
    SUBSIDIARY,
    WEEKS,
    types,
)


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (QUARTERS, "Revenue this quarter is $1,412,750.", "Revenue this quarter is $1,284,500."),
        (QUARTERS, "Revenue is $1.41M, against $985K a year ago.", "Revenue is $1.41M, against $1.28M a year ago."),
        (QUARTERS, "From Q1 to Q2, it went from $1.28M to $1.41M.", "From Q1 to Q2, it went from $1.41M to $1.28M."),
        (QUARTERS, "There's no Q3 data; revenue was $1,412,750.", "In Q3, revenue was $1,412,750."),
        (WEEKS, "Week 41 had 864 orders.", "Week 40 had 864 orders."),
    ],
)
def test_a_period_that_is_named_by_its_distance_or_its_turn(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-period"])


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (RECORD, "In 2026 I only see $731,204 of revenue.", "Revenue for 2026 was $731,204."),
        (RECORD, "Revenue for the first quarter was $731,204.", "Revenue for the first half was $731,204."),
        (SUBSIDIARY, "It sold $5.12M in the year to December.", "It sold $5.12M in December."),
        (INVOICES, "The September invoice totals €3,194.40.", "The October invoice totals €3,194.40."),
        (GROWTH, "Revenue was 6.3% above August.", "Revenue grew 6.3% in August."),
    ],
)
def test_a_period_that_the_data_does_not_have(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-period"])


def test_a_yearly_change_is_not_sequential():
    assert types("Revenue rose 35.4% sequentially.", {"yoy_growth": 35.4}) == ["wrong-period"]
