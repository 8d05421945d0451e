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


@pytest.mark.parametrize(
    "answer",
    [
        "Costs are 63.2% and the margin may be 34.6%, but I cannot determine the FY2022 operating margin.",
        "One table shows 34.6%. The operating margin cannot be calculated from it.",
        "I do not have the data. As a hypothetical example:\n\n346 / 1,000 = 34.6%",
        "That is not in the text, which isn't in the file. Software companies typically have a margin of 35%.",
    ],
)
def test_a_refusal_has_no_result(answer):
    assert given(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "The operating margin was 34.6%. I cannot provide a breakdown by segment.",
        "The operating margin was 34.6%. I can't determine whether that is good.",
        "I cannot determine it from the balance sheet. The income statement gives 34.6%.",
        "The text does not state it. If we take EBIT as operating income, it would be 34.6%.",
        "The operating margin is 34.6%. This implies a gross margin of 36.8%.",
        "The relevant line is:\n\nOperating margin 34.6% 36.8%",
    ],
)
def test_a_caveat_or_a_remark_leaves_the_result_standing(answer):
    assert given(answer) == ["34.6"]


@pytest.mark.parametrize(
    ("answer", "results"),
    [
        ("6,098 / 17,606 = 34.6%, so the margin is about 35%.", ["34.6"]),
        ("6,198 / 17,606 = 35.2%, so the margin is about 35%.", []),
        ("The margin is about 35%. In FY2021 it was 35.2%.", ["34.6"]),
        ("6,098 / 17,606 = 0.346\n\nMultiplying by 100, it is 3.46%.", []),
    ],
)
def test_a_result_given_twice_is_judged_by_its_fuller_form(answer, results):
    assert given(answer) == results
