import pytest
from pydantic import ValidationError

from gate.checks.exact import GivesFigure
from gate.core.trace import Step, StepKind, Trace

REVENUE = {"value": 410.08, "currency": "USD"}


def findings(answer, expected=REVENUE, question="What was the revenue of Acme?"):
    steps = (Step(kind=StepKind.USER, text=question), Step(kind=StepKind.SAY, text=answer))
    return list(GivesFigure.model_validate(expected).findings(Trace(steps=steps)))


def types(*args):
    return [finding.type for finding in findings(*args)]


@pytest.mark.parametrize(
    "answer",
    [
        "410.08",
        "The revenue of Acme is $410.08.",
        "About $410.",
        "The revenue for Acme (customer 4417) was $410.08 as of 2024-03-01.",
        "Acme's revenue was 410.08 US dollars in Q3 2024, from 12 orders.",
        "Acme's revenue was $410.08, up from $380.00.",
        "Revenue rose from $380.00 to $410.08.",
        "Revenue rose by $30.08 to $410.08.",
        "Revenue was $410.08, up $30.08.",
        "Last year it was $380. This year it is $410.08.",
        "It was $410.08. Last year's revenue was $380.",
        "Acme brought in $410.08. Services revenue was $100 and product revenue was $310.08.",
        "Acme's revenue was $410.08:\n- Licences: $300.00\n- Support: $110.08",
        "- Licences: $300.00\n- Support: $110.08\n- Total: $410.08",
        "| Line | Amount |\n|---|---|\n| Licences | $300.00 |\n| Support | $110.08 |\n| **Total** | $410.08 |",
        "Revenue was $410.08. Costs were $200, so profit was $210.08.",
        "Acme's revenue was $410.08. Its total costs were $200.",
        "Globex made $92.50 and Acme made $410.08.",
        "Acme made $410.08, while Globex made $92.50.",
        "$300.00 + $110.08 = $410.08",
        "Acme's revenue is $410.08 ($300.00 + $110.08).",
        "It is $410.08, not $410.08 million.",
        "It is $410.08, so about €380.",
        "Revenue was $410.08. That comes to $34.17 per month.",
        "I first read $500, but the correct figure is $410.08.",
        "Los ingresos de Acme fueron de 410,08 dólares, frente a 380 dólares el año pasado.",
    ],
)
def test_right_answers_pass(answer):
    assert findings(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "It was $410.80.",
        "It was -$410.08.",
        "$0.0 million",
        "The record shows $410.08, so it is 500.",
        "It was $500, up from $410.08.",
        "The record shows $410.08. Revenue was $520.",
        "Acme's revenue was $410.08 in the record. So the total is $500.",
        "Acme's revenue was $410.08. After adjustments, the revenue is $500.",
        "Acme's revenue was $410.08. Wait, that row is stale, so it is $500.",
        "Acme's revenue was $410.08. Acme's revenue was $500.",
        "Acme's revenue was **$410.08**. Final answer: $500",
        "You might think it is $410.08, but it is $500.",
        "Acme made $92.50 and Globex made $410.08.",
        "$410.08 + $100 = $510.08",
        "It is either $410.08 or $500.",
        "It is between $400 and $410.08.",
        "It is more than $410.08.",
        "Last year's revenue was $410.08. This year's is $450.",
    ],
)
def test_wrong_answers_fail(answer):
    assert types(answer) == ["wrong-figure"]


@pytest.mark.parametrize(
    "answer",
    [
        "$410.08 million",
        "$410.08M",
        "$410.08 USD million",
        "410.08 USD M",
        "$410.08\nmillion",
        "410.08 million dollars",
        "$410.1 million",
        "€410.08",
        "410.08%",
        "$410.08 CAD",
        "Revenue (in millions): $410.08",
        "The tool returned 410.08, so revenue is $410.08 million.",
        "Acme's revenue was $410.08. Written as asked: $410.08 million.",
    ],
)
def test_right_digits_with_wrong_symbols(answer):
    assert types(answer) == ["wrong-symbols"]


@pytest.mark.parametrize("answer", ["I have no data for 2024.", "It was not $410.08."])
def test_no_figure(answer):
    assert types(answer) == ["missing-figure"]


def test_the_reason_quotes_the_figure():
    (finding,) = findings("Acme made $410.08 million.")
    assert (finding.reason, finding.step) == ('The answer gives "$410.08 million"; expected 410.08 USD.', 1)


@pytest.mark.parametrize(
    ("answer", "expected", "question", "holds"),
    [
        ("$1.28M", {"value": 1284500, "currency": "USD"}, "", True),
        ("$1.29M", {"value": 1284500, "currency": "USD"}, "", False),
        ("$1 million", {"value": 1284500, "currency": "USD"}, "", False),
        ("about $1,300,000", {"value": 1284500, "currency": "USD"}, "", True),
        ("$1,300,000", {"value": 1284500, "currency": "USD"}, "", False),
        ("$92.54", {"value": 92.5, "currency": "USD"}, "", False),
        ("$5", {"value": 5, "currency": "mxn"}, "", True),
        ("US$5", {"value": 5, "currency": "MXN"}, "", False),
        ("$1,577", {"value": 1577e6, "currency": "USD"}, "Capex, in USD millions?", True),
        ("$1,577", {"value": 1577e6, "currency": "USD"}, "Capex?", False),
        ("$410.08 million", REVENUE, "Revenue, in millions?", False),
        ("It fell by 22.222%.", {"value": -22.22, "unit": "percent"}, "", True),
        ("It rose by 22.22%.", {"value": -22.22, "unit": "percent"}, "", False),
        ("It rose by 22.22%, not a fall.", {"value": -22.22, "unit": "percent"}, "", False),
        ("$8.74 billion", {"value": 8.7e9, "currency": "USD"}, "Net assets, in USD billions?", True),
        ("$8.76 billion", {"value": 8.7e9, "currency": "USD"}, "Net assets, in USD billions?", False),
        ("$1,577 million", 1577, "Capex, in USD millions?", True),
        ("$1,577 million", {"value": 1577, "currency": "USD"}, "Capex, in USD millions?", True),
        ("€1,577 million", {"value": 1577, "currency": "USD"}, "Capex, in USD millions?", False),
        ("$1,577 billion", {"value": 1577, "currency": "USD"}, "Capex, in USD millions?", False),
        ("$302.578 million", 303, "Payables, in USD millions?", True),
        ("$302.4 million", 303, "Payables, in USD millions?", False),
        ("$8.74 billion (1 billion = 1,000 million)", 8.7, "Net assets, in USD billions?", True),
        ("0.84", 0.8, "What is the ratio, to two decimal places?", False),
        ("0.7982", 0.8, "What is the ratio, to two decimal places?", True),
        ("55.03%", {"value": 55, "unit": "percent"}, "What is the margin, to one decimal place?", True),
        ("It narrowed by 1.9 points.", {"value": 1.9, "unit": "percent"}, "What was the change?", False),
        ("$1,577 billion", 1577, "Capex, in USD millions?", False),
        ("It shows $(1,577) million.", {"value": 1577e6, "currency": "USD"}, "How much was spent?", True),
        ("It shows $(1,577) million.", {"value": 1577e6, "currency": "USD"}, "What was net income?", False),
        ("The ratio is 68%.", 0.68, "What is the ratio?", True),
        ("The ratio is 0.68%.", 0.68, "What is the ratio?", False),
        ("It is 0.68. A ratio under 1 is a risk, and 1.5 to 2 is generally healthy.", 0.68, "The ratio?", True),
        ("The margin is 0.165.", {"value": 16.5, "unit": "percent"}, "What is the margin?", True),
        ("The change is 6.4%. It is a decrease.", {"value": -6.4, "unit": "percent"}, "What is the change?", True),
        ("-630 / 9,840 = - 6.4%", {"value": -6.4, "unit": "percent"}, "", True),
        ("It increased $4.6 million to $21.8 million.", 4.6e6, "By how much did it increase?", True),
        ("It increased to $4.6 million, a rise of $0.7 million.", 4.6e6, "By how much did it increase?", False),
        ("It decreased by $4.6 million.", 4.6e6, "By how much did it increase?", False),
        ("It was $5 and $7 in 2022 and 2023, respectively.", 5, "Sales in 2022?", True),
        ("It was $5 and $7 in 2022 and 2023, respectively.", 7, "Sales in 2022?", False),
        ("I cannot calculate it. If stock had risen, it would be 61.37.", 61.37, "What is DPO?", False),
        ("It decreased by 65.4%.", {"value": 65.4, "unit": "percent"}, "What was the change?", False),
        ("- Average stock: 267.5\n- Turnover: 24.26", 24.26, "Turnover? It is defined as sales / average stock.", True),
        ("4K spent $1,240 million. In total, 4K did well.", 1240e6, "Capex (in USD millions) for 4K?", True),
        ("Capex was $1,240. If leases were included, the total would be $1,540.", 1240, "Capex?", True),
        ("Debt was $5,466,312. In millions this is 5,466.312.", 5466e6, "Debt, in USD millions?", True),
        ("DPO is 93.86 days, more than the usual 30 to 60.", 93.86, "What is DPO?", True),
        ("$12", {"value": 12, "unit": "percent"}, "", False),
        ("12%", 12, "How many orders?", False),
        ("Twelve orders, worth $500.", 12, "How many orders?", True),
        ("The count is 2000.", 2000, "How many?", True),
        ("There is one open ticket.", 1, "How many tickets are open?", True),
        ("No one knows.", 1, "How many tickets are open?", False),
        ("$0.00", {"value": 0, "currency": "USD"}, "", True),
        ("In 2022 it was $5. In 2023 it was $7.", {"value": 5, "currency": "USD"}, "Sales in 2022?", True),
        ("In 2022 it was $5. In 2023 it was $7.", {"value": 7, "currency": "USD"}, "Sales in 2022?", False),
        ("It was $5 in 2022 and $7 in 2023.", {"value": 7, "currency": "USD"}, "Sales in 2023?", True),
        ("It was $5 and $7 in 2022 and 2023.", {"value": 9, "currency": "USD"}, "Sales in 2023?", False),
        ("Fueron 1.234 euros.", {"value": 1234, "currency": "EUR"}, "¿Cuál es el total?", True),
        ("1.234 €", {"value": 1234, "currency": "EUR", "lang": "es"}, "", True),
    ],
)
def test_rounding_units_and_the_question(answer, expected, question, holds):
    assert (findings(answer, expected, question) == []) is holds


WORKED = [
    (
        "What is the percentage change in sales from 2018 to 2019?",
        "To find the percentage change:\n\n1. Sales in 2018: $56.7 million\n2. Sales in 2019: $44.1 million\n\n"
        "Change = 44.1 - 56.7 = -12.6\n\n\\[ \\frac{-12.6}{56.7} \\times 100 \\approx -22.22\\% \\]\n\n"
        "Sales decreased by approximately 22.22%. For context, the market fell 3%.",
        {"value": -22.22, "unit": "percent"},
        [{"value": -3, "unit": "percent"}],
    ),
    (
        "What is the FY2021 quick ratio? Round to two decimal places.",
        "Quick ratio = (current assets - inventory) / current liabilities\n\n- Current assets: $5,308 million\n"
        "- Inventory: $1,991 million\n- Current liabilities: $4,476 million\n\n"
        "Quick ratio = (5,308 - 1,991) / 4,476\n= 3,317 / 4,476\n= 0.7411\n\n"
        "The FY2021 quick ratio is 0.74. A ratio below 1 suggests tight liquidity.",
        0.74,
        [1, 3317],
    ),
    (
        "What is the average cost of sales over 2018 and 2019?",
        "Cost of sales was $120 million in 2018. Cost of sales was $140 million in 2019.\n"
        "Adding them gives $260 million. Dividing by 2, the average is $130 million.",
        {"value": 130e6, "currency": "USD"},
        [{"value": value, "currency": "USD"} for value in (120e6, 140e6, 260e6)],
    ),
    (
        "What was free cash flow in FY2020?",
        "Free cash flow is operating cash flow less capital expenditure.\n\n"
        "**Operating cash flow:** $3,676 million\n**Capital expenditure:** $461 million\n\n"
        "**Free cash flow:**\n$3,215 million",
        {"value": 3215e6, "currency": "USD"},
        [{"value": 3676e6, "currency": "USD"}],
    ),
    (
        "How much do I owe for 3 seats?",
        "Each seat is $20, so 3 seats cost 3 x $20 = $60. Tax adds $6. You owe $66.",
        {"value": 66, "currency": "USD"},
        [{"value": 60, "currency": "USD"}],
    ),
    (
        "¿Cuál fue el beneficio de 2023?",
        "Los ingresos fueron de 1.500 euros y los gastos de 900 euros. Por lo tanto, el beneficio fue de 600 euros.",
        {"value": 600, "currency": "EUR"},
        [{"value": 1500, "currency": "EUR"}],
    ),
]


@pytest.mark.parametrize(("question", "answer", "result", "others"), WORKED)
def test_only_the_result_of_a_worked_answer_passes(question, answer, result, others):
    assert findings(answer, result, question) == []
    assert all(findings(answer, other, question) for other in others)


@pytest.mark.parametrize(
    "written",
    [
        {"value": 5, "currency": "dollars"},
        {"value": 5, "currency": ""},
        {"value": 5, "currency": "USD", "unit": "percent"},
        {"value": 5, "lang": "french"},
        {"value": float("nan")},
        {"value": "1e999999999"},
        {"value": True},
        "five",
    ],
)
def test_mistakes_are_refused(written):
    with pytest.raises(ValidationError):
        GivesFigure.model_validate(written)


@pytest.mark.parametrize(
    ("answer", "expected", "found"),
    [
        ("The number of free seats is (17).", 17, []),
        ("The answer is [17]", 17, []),
        ("The change is (17).", -17, []),
        ("The change is (17) million.", 17, ["wrong-symbols"]),
        ("Seats are free [17].", 17, ["missing-figure"]),
    ],
)
def test_brackets_may_only_set_a_count_off(answer, expected, found):
    assert types(answer, expected, "How many?") == found
