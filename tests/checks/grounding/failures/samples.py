"""Tool results that the tests of several types of failure share."""

import json

from gate.checks.grounded import Grounded
from gate.core.trace import Step, StepKind, Trace

COMPARISON = "How do Andina Perú and Andina Chile compare?"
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


def types(answer, *calls, question="Well?"):
    """The types of failure that `grounded` finds. A call is a result, or a pair of arguments and a result."""
    steps = [Step(kind=StepKind.USER, text=question)]
    for call in calls:
        args, result = call if isinstance(call, tuple) else (None, call)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        steps += Step(kind=StepKind.CALL, tool="lookup", args=args), Step(kind=StepKind.RESULT, text=text)
    trace = Trace(steps=(*steps, Step(kind=StepKind.SAY, text=answer)))
    return sorted({finding.type for finding in Grounded().findings(trace)})
