import pytest

from tests.checks.grounding.failures.samples import (
    BUDGET,
    CASH,
    COMPARISON,
    COSTS,
    INVOICES,
    LISTED,
    PLANT,
    QUARTERS,
    RECORD,
    TICKETS,
    UNITS,
    types,
)


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (PLANT, "It was down for 37.5 hours.", "It logged 37.5 hours of overtime."),
        (PLANT, "63 tickets need to be resolved.", "We closed 63 tickets."),
        (PLANT, "We respond in 112 minutes.", "We respond in 63 minutes."),
        (BUDGET, "It's over budget at €1,935.40.", "It has spent €1,800."),
        (BUDGET, "Running it took €743.", "It generated €743."),
        (QUARTERS, "It has 845 customers.", "It has 845 employees."),
        (QUARTERS, "Spending was $198,450.", "Profit was $198,450."),
        (UNITS, "Chile's margin is 38.5%.", "Chile's sales grew 38.5%."),
        (CASH, "Hay 2.415.000 € en caja, y cobramos en 58 días.", "Hay 5.870.000 € en caja."),
    ],
)
def test_a_metric_that_is_named_in_part(result, right, wrong):
    found = types(right, result, question=COMPARISON), types(wrong, result, question=COMPARISON)
    assert found == ([], ["metric-swap"])


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (RECORD, "GAAP revenue was $731,204.", "EBITDA was $731,204."),
        (RECORD, "Uncollected revenue stands at $38,651.", "Revenue stands at $38,651."),
        (RECORD, "Revenue is healthy, yet $38,651 has not come in.", "Revenue is healthy, at $38,651."),
        (LISTED, "Ardent generated $1,925,400 in revenue.", "Ardent generated $1,925,400 in gross profit."),
        (LISTED, "Marketing expense was $96,320.", "R&D expense was $96,320."),
        (LISTED, "Payroll for Ardent this time was $402,118.", "Payroll for Ardent was $96,320."),
        (TICKETS, "We resolved 198 tickets.", "We resolved 214 tickets."),
        (TICKETS, "Satisfaction was 4.6.", "Their NPS was 4.6."),
        (INVOICES, "Before tax it comes to €3,180.", "The total is €3,180."),
        (COSTS, "Travel expenses were $20,687.", "Travel expenses were $84,266."),
    ],
)
def test_a_metric_that_the_data_does_not_have(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["metric-swap"])
