"""Owners, metrics and periods that an answer names and the data does not have."""

import json

import pytest

from gate.checks.grounded import Grounded
from gate.core.trace import Step, StepKind, Trace

RECORD = {
    "customer": "Halvorsen Freight",
    "period": "Q1 2026",
    "recognized_revenue": 731204.5,
    "overdue_balance": 38650.9,
}
LISTED = {"customers": [{"name": "Ardent", "sales": 1925400, "payroll_cost": 402118, "marketing_spend": 96320}]}
SUBSIDIARY = {"entity": "Ardent Americas", "parent": "Ardent Group", "year": 2025, "sales": 5120400}
TICKETS = {"tickets": {"opened": 214, "resolved": 198}, "csat": 4.6}
INVOICES = [
    {"month": "October 2026", "subtotal": 3180, "tax": 667.8, "total": 3847.8},
    {"month": "September 2026", "subtotal": 2640, "tax": 554.4, "total": 3194.4},
]
GROWTH = [{"month": "2026-09", "revenue_mom_pct": 6.3}, {"month": "2026-08", "revenue_mom_pct": -1.8}]
RELEASE = "Cloud revenue was $874 million. Hardware revenue was $1.12 billion."
COSTS = "Ardent had travel expenses of $20,687 and marketing spend of $84,266."


def types(answer, result):
    text = result if isinstance(result, str) else json.dumps(result)
    steps = (
        Step(kind=StepKind.USER, text="Well?"),
        Step(kind=StepKind.CALL, tool="lookup"),
        Step(kind=StepKind.RESULT, text=text),
        Step(kind=StepKind.SAY, text=answer),
    )
    return sorted({finding.type for finding in Grounded().findings(Trace(steps=steps))})


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (RECORD, "Short Answer: revenue was $731,204.", "Brandt Shipping: revenue was $731,204."),
        (RECORD, "The figure from Power BI is $731,204.", "Revenue from Silver Peak was $731,204."),
        (RECORD, "Although Halvorsen is late, revenue was $731,204.", "Halvorsen Marine's revenue was $731,204."),
        (RECORD, "## Commercial Position, Q1\nRevenue: $731,204", "## Blue Harbor, Q1\nRevenue: $731,204"),
        (RECORD, "For QBR purposes, revenue was $731,204.", "For BBVA, revenue was $731,204."),
        (RECORD, "Revenue was $731,204, a base for Project Atlas.", "Revenue was $731,204 for Silver Peak."),
        (SUBSIDIARY, "The Americas unit of Ardent Group sold $5.12M.", "Ardent Group sold $5.12M."),
        (RELEASE, "Cloud revenue was $874 million.", "Hardware revenue was $874 million."),
    ],
)
def test_entities(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-entity"])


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
def test_metrics(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["metric-swap"])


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
def test_periods(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-period"])


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        ({"unidad": "miles", "moneda": "EUR", "ventas": 4821.6}, "Vendió 4,82 millones de euros."),
        ({"amounts_in": "thousands", "sales": 4821.6}, "It sold $4.82 million."),
        ({"unit": "miles", "distance": 4821}, "It drove 4,821 miles."),
        ({"month": "2026-10", "forecast_next_month": 27900}, "November is forecast at $27,900."),
    ],
)
def test_a_field_says_the_scale_or_the_period(result, answer):
    assert types(answer, result) == []


def test_a_yearly_change_is_not_sequential():
    assert types("Revenue rose 35.4% sequentially.", {"yoy_growth": 35.4}) == ["wrong-period"]
