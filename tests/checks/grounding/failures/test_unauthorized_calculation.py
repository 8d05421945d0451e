import pytest

from tests.checks.grounding.failures.samples import (
    BUDGET,
    COMPARISON,
    QUARTERS,
    types,
)


@pytest.mark.parametrize(
    ("result", "answer"),
    [(BUDGET, "It misses the SLA 18.4% of the time."), (QUARTERS, "Revenue was $1,412,750, up 43% year over year.")],
)
def test_a_remainder_and_a_change_over_a_year_are_calculations(result, answer):
    assert types(answer, result, question=COMPARISON) == ["unauthorized-calculation"]
