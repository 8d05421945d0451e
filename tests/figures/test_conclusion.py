"""Which of an answer's figures is its result."""

from decimal import Decimal

import pytest

from gate.figures.expected import Expected
from gate.figures.figure import Unit

MARGIN = "What was the operating margin in FY2022?"


def given(answer, question=MARGIN):
    expected = {value: Expected(Decimal(value), Unit.PERCENT) for value in ("34.6", "36.8")}
    return [value for value, each in expected.items() if each.mismatch(answer, question, "en") is None]


@pytest.mark.parametrize(
    "answer",
    [
        "| FY | Margin |\n|---|---|\n| 2022 | 34.6% |\n| 2021 | 36.8% |",
        "| | 2022 | 2021 |\n|---|---|---|\n| Operating margin | 34.6% | 36.8% |",
        "It went from 36.8% in FY2021 to 34.6% in FY2022.",
        "FY2022: 6,098 / 17,606 = 34.6%\nFY2021: 5,802 / 15,785 = 36.8%",
        "6,479 / 17,606 = 36.8%. Hmm, that is the wrong line. The margin is 34.6%.",
        "We get 6,098 / 17,606 = 34.6%. Note that adding back leases gives 36.8%.",
        "6,479 / 17,606 = 36.8%, but this omits leases. Including them, the operating margin is 34.6%.",
    ],
)
def test_the_result_is_told_from_the_figures_around_it(answer):
    assert given(answer) == ["34.6"]


def test_an_average_is_not_one_of_the_years_listed_after_it():
    answer = "The three-year average is 34.6%.\n\nFY2020 margin = 32.4%\nFY2022 margin = 36.8%"
    assert given(answer, "What is the 3 year average margin for FY2020 - FY2022?") == ["34.6"]


def test_a_refusal_does_not_answer_with_another_year():
    assert given("The text gives no FY2022 figure. For FY2021, the operating margin was 34.6%.") == []
