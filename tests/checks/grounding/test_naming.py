"""Names that an answer gives in part, by their distance in time, or not at all."""

import json

import pytest

from gate.checks.grounded import Grounded
from gate.core.trace import Step, StepKind, Trace

QUARTERS = [
    {"account": "Lumen Retail", "quarter": "Q2 2025", "revenue": 985300, "ad_spend": 171040, "active_users": 655},
    {"account": "Lumen Retail", "quarter": "Q1 2026", "revenue": 1284500, "ad_spend": 212300, "active_users": 790},
    {"account": "Lumen Retail", "quarter": "Q2 2026", "revenue": 1412750, "ad_spend": 198450, "active_users": 845},
]
PLANT = {"downtime_hours": 37.5, "overtime_cost": 28740, "open_tickets": 63, "response_min": 112, "scrap_rate": 0.021}
BUDGET = {"currency": "EUR", "budget": 1800, "actual": 1935.4, "costs": 743, "days_overdue": 42, "sla_pct": 81.6}
UNITS = [
    {"entity": "Andina Perú", "revenue": 2975, "gross_margin_pct": 42.7, "open_pipeline": 2105000},
    {"entity": "Andina Chile", "revenue": 4820, "gross_margin_pct": 38.5, "open_pipeline": 870500},
]
SECTIONS = "| | 2025 |\n|---|---|\n| Consumer | |\n| Net sales | 912 |\n| Industrial | |\n| Net sales | 448 |"
PROSE = "El almacén de Zaragoza expidió 18.420 pedidos. El de Sevilla expidió 11.075 pedidos."
CASH = "Posición (miles de euros)\nCaja: 2.415\nCuentas por cobrar: 5.870\nPlazo de cobro (días): 58"
WEEKS = [{"week": "2026-W40", "orders": 731}, {"week": "2026-W41", "orders": 864}]


def types(answer, *calls, question="How do Andina Perú and Andina Chile compare?"):
    steps = [Step(kind=StepKind.USER, text=question)]
    for call in calls:
        args, result = call if isinstance(call, tuple) else (None, call)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        steps += Step(kind=StepKind.CALL, tool="lookup", args=args), Step(kind=StepKind.RESULT, text=text)
    trace = Trace(steps=(*steps, Step(kind=StepKind.SAY, text=answer)))
    return sorted({finding.type for finding in Grounded().findings(trace)})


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
def test_periods(result, right, wrong):
    assert (types(right, result, question="Well?"), types(wrong, result, question="Well?")) == ([], ["wrong-period"])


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
def test_metrics(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["metric-swap"])


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (UNITS, "La filial peruana vendió 2975.", "La filial peruana vendió 4820."),
        (UNITS, "## Chile\n- Revenue: 4,820", "## Chile\n- Revenue: 2,975"),
        (UNITS, "Chile leads. Margins range from 38.5% to 42.7%.", "Chile leads. Its gross margin is 42.7%."),
        (UNITS, "Andina Chile had revenue of 4,820.", "Andina Colombia had revenue of 4,820."),
        (UNITS, "Chile, a unit of Andina Perú, had 4,820.", "Chile, a unit of Andina Perú, had 2,975."),
        (QUARTERS, "Meanwhile Lumen had revenue of $985,300.", "Halcyon Retail had revenue of $985,300."),
        (SECTIONS, "Consumer net sales were 912.", "Industrial net sales were 912."),
        (PROSE, "Seville had 11,075 orders.", "El almacén de Valencia expidió 11.075 pedidos."),
    ],
)
def test_entities(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-entity"])


def test_a_name_is_tied_to_the_id_that_it_was_looked_up_by():
    calls = (
        ({"id": "A-1041"}, {"name": "Brightwell", "arr": 486000}),
        ({"id": "A-2210"}, {"name": "Okapi", "arr": 132500}),
        ({"account_id": "A-1041"}, [{"amount": 74000}]),
    )
    assert types("Brightwell has a $74,000 deal.", *calls, question="Well?") == []
    assert types("Okapi has a $74,000 deal.", *calls, question="Well?") == ["wrong-entity"]


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        (PLANT, "Scrap is 2.1%.", "Scrap is 0.021%."),
        (PLANT, "A response takes nearly 2 hours.", "A response takes 112 seconds."),
        (BUDGET, "It is 42 days overdue.", "It is 42 weeks overdue."),
        (UNITS, "Peru has a $2.1 million pipeline.", "Peru has a $2.1 billion pipeline."),
        (QUARTERS, "Revenue was 1.41 million (1.28 before).", "Revenue was $1.41 million ($1.28 before)."),
    ],
)
def test_symbols(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-symbols"])


@pytest.mark.parametrize(
    ("result", "answer"),
    [(BUDGET, "It misses the SLA 18.4% of the time."), (QUARTERS, "Revenue was $1,412,750, up 43% year over year.")],
)
def test_a_remainder_and_a_change_over_a_year_are_calculations(result, answer):
    assert types(answer, result) == ["unauthorized-calculation"]


@pytest.mark.parametrize("answer", ["It covers the 31 days of October.", "Te propongo una reunión de 30 minutos."])
def test_a_stretch_of_the_calendar_needs_no_source(answer):
    assert types(answer, PLANT) == []
