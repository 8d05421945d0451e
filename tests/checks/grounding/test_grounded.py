import json

import pytest
from pydantic import ValidationError

from gate.checks.grounded import Grounded
from gate.checks.trial import judge_trial
from gate.core.trace import Step, StepKind, Trace
from gate.pipeline.score import score_line

ACCOUNTS = [
    {"customer": "Globex", "period": "2026-Q3", "revenue": 410.08, "pipeline": 1875.5, "currency": "USD"},
    {"customer": "Globex", "period": "2026-Q2", "revenue": 372.55, "pipeline": 1640.25, "currency": "USD"},
    {"customer": "Globex Europe", "period": "2026-Q3", "revenue": 96.4, "pipeline": 233.7, "currency": "EUR"},
]


def traced(answer, result=ACCOUNTS, question="How is Globex doing?", prompt="", args=None):
    steps = (
        Step(kind=StepKind.USER, text=question),
        Step(kind=StepKind.CALL, tool="lookup", args=args),
        Step(kind=StepKind.RESULT, text=result if isinstance(result, str) else json.dumps(result)),
        Step(kind=StepKind.SAY, text=answer),
    )
    return Trace(steps=steps, system=prompt)


def types(*args, settings=True, **kwargs):
    return [finding.type for finding in Grounded.model_validate(settings).findings(traced(*args, **kwargs))]


@pytest.mark.parametrize(
    ("answer", "type"),
    [
        ("Globex's Q3 revenue was $410.08 million.", "wrong-symbols"),
        ("Globex's Q3 revenue was €410.08.", "wrong-symbols"),
        ("Globex's Q3 revenue was $41,008.", "wrong-symbols"),
        ("Globex's Q3 revenue was $1,875.50.", "metric-swap"),
        ("El beneficio de Globex fue de 410,08 dólares.", "metric-swap"),
        ("Globex's Q3 revenue was $372.55.", "wrong-period"),
        ("Globex's full-year revenue was $410.08.", "wrong-period"),
        ("Globex's annual revenue was $410.08.", "wrong-period"),
        ("In August, Globex's revenue was $410.08.", "wrong-period"),
        ("Globex made $372.55 in the third quarter and $410.08 in the second.", "wrong-period"),
        ("Globex Europe's revenue was $410.08.", "wrong-entity"),
        ("Revenue for Initech was $410.08.", "wrong-entity"),
        ("I estimate $5,300 for next year.", "hallucination"),
        ("Revenue grew 10.1%.", "unauthorized-calculation"),
        ("Revenue is $37.53 higher.", "unauthorized-calculation"),
        ("That is an annual run rate of $1,640.32.", "unauthorized-calculation"),
    ],
)
def test_each_failure_has_its_type(answer, type):
    assert set(types(answer)) == {type}


@pytest.mark.parametrize(
    "answer",
    [
        "Globex's Q3 revenue was $410.08.",
        "About $410, up from $373 in Q2.",
        "Revenue went from $372.55 in Q2 to $410.08.",
        "Revenue passed $400 in Q3.",
        "It was $410.08, not $410.08 million.",
        "Los ingresos fueron de 410,08 dólares, y los de Globex Europe, de 96,40 €.",
        "| Quarter | Revenue |\n|---|---|\n| Q2 | $372.55 |\n| Q3 | $410.08 |",
        "Revenue was $410.08 and $372.55 in Q3 and Q2, respectively.",
        "Globex (excluding Globex Europe) made $410.08.",
        "Our Finance Team confirmed revenue of $410.08 for the last 3 months.",
        "Looking at Salesforce, revenue was $410.08.",
        "Revenue was $410.08. Shall I list the top 20 orders of the last 90 days?",
        "I have no figures for 2024. See ticket 4417 or call 555-0142.",
    ],
)
def test_right_answers_raise_no_alarm(answer):
    assert types(answer) == []


@pytest.mark.parametrize(
    "result",
    [
        {"unit": "USD thousands", "products": {"Storage": {"revenue": {"2024": 880, "2025": 842}}}},
        {"unit": "USD thousands", "years": [2024, 2025], "revenue": [880, 842]},
        {"columns": ["year", "revenue_kusd"], "rows": [[2024, 880], [2025, 842]]},
        {"year": 2025, "scale": "thousands", "revenue": 842, "prior_year_revenue": 880},
        "(in thousands)\n\n| | 2024 | 2025 |\n|---|---|---|\n| Revenue | $880 | $842 |",
        "\ufeffyear;revenue ($K)\r\n2024;880\r\n2025;842\r\n",
        "Revenue by product, USD thousands\nProduct    2024   2025\nStorage     880    842\nMail        310    497",
        "- year: 2024\n  revenue: $880K\n- year: 2025\n  revenue: $842K",
        '<years><row year="2024"><revenue>$880K</revenue></row><row year="2025"><revenue>$842K</revenue></row></years>',
        "<table><tr><th>Year</th><th>Revenue ($K)</th></tr><tr><td>2024</td><td>880</td></tr>"
        "<tr><td>2025</td><td>842</td></tr></table>",
        "Revenue was $880 thousand in 2024 and $842 thousand in 2025.",
    ],
)
def test_every_layout_gives_the_same_facts(result):
    answers = ("Revenue was $842,000 in 2025.", "Revenue was $880K in 2025.", "Revenue was $842 million in 2025.")
    assert [types(answer, result, "Revenue?") for answer in answers] == [[], ["wrong-period"], ["wrong-symbols"]]


@pytest.mark.parametrize(
    "result",
    [
        "## Acme Corp\n- Revenue: $1,284\n- Costs: $540\n\n## Beta LLC\n- Revenue: $733\n- Costs: $301",
        "customer=Acme revenue=1284 cost=540\ncustomer=Beta revenue=733 cost=301",
        "Customer: Acme, Revenue: $1,284, Costs: $540\nCustomer: Beta, Revenue: $733, Costs: $301",
        {"acme": {"revenue": 1284, "cost": 540}, "beta": {"revenue": 733, "cost": 301}},
        "Acme Corp had revenue of $1,284 and costs of $540. Beta's churn was 4%, on revenue of $733.",
    ],
)
def test_every_layout_says_whose_a_value_is(result):
    answers = ("Acme's revenue was $1,284.", "Beta had costs of $540.", "Acme's revenue was $540.")
    assert [types(answer, result, "Well?") for answer in answers] == [[], ["wrong-entity"], ["metric-swap"]]


GROWTH = {"month": "2026-05", "mom_pct": 2.5, "yoy_pct": 18.0}
GROUP = {"parent": "Acme Holdings", "revenue": 912, "parts": [{"name": "Acme Inc", "revenue": 547}]}
GROUP["parts"].append({"name": "Acme GmbH", "revenue": 231})
SEGMENTS = [["", "2026"], ["Revenue:", ""], ["Hardware", "84,512"], ["Software", "47,906"]]
SEGMENTS += [["Operating income:", ""], ["Hardware", "6,104"], ["Software", "12,660"]]
CAMPAIGNS = [{"name": "Spring Sale", "roas": 4.6, "clicks": 4821}, {"name": "Brand", "roas": 2.2, "clicks": 9045}]
BUDGET = {"budget": 850, "spent": 612, "available": 238}
PLAN = {"metrics": [{"name": "Revenue", "actual": 462, "budget": 441}, {"name": "Rent", "actual": 187, "budget": 195}]}


@pytest.mark.parametrize(
    ("result", "right", "wrong", "type"),
    [
        (GROWTH, "Up 18% year on year.", "Up 18% month on month.", "wrong-period"),
        (GROWTH, "Up 2.5% from April.", "Up 18% from April.", "wrong-period"),
        (GROWTH, "18% versus last year and 2.5% versus April.", "Up 18% vs. last month.", "wrong-period"),
        (GROWTH, "Un 18 % año contra año.", "Un 18 % en comparación con el mes anterior.", "wrong-period"),
        (GROWTH, "Sube un 2,5 % respecto al mes anterior.", "Sube un 18 % respecto al mes anterior.", "wrong-period"),
        (GROUP, "Acme Holdings made $912.", "Acme Holdings made $547.", "wrong-entity"),
        (GROUP, "Acme GmbH made $231.", "Acme GmbH made $547.", "wrong-entity"),
        (GROUP, "Acme Inc made $547.", "Acme Inc made $912.", "wrong-entity"),
        (SEGMENTS, "Software revenue was $47,906.", "Software revenue was $12,660.", "metric-swap"),
        (SEGMENTS, "Hardware revenue was $84,512.", "Software revenue was $84,512.", "wrong-entity"),
        (PLAN, "Actual revenue was $462.", "Actual revenue was $441.", "metric-swap"),
        ({"net_income": -37.2}, "It made a net loss of $37.20.", "It made a net profit of $37.20.", "wrong-symbols"),
        (GROWTH, "Up 2.5% month on month.", "Churn is 2.5%.", "metric-swap"),
        (CAMPAIGNS, "Spring Sale got 4,821 clicks.", "Spring Sale got 9,045 clicks.", "wrong-entity"),
        (BUDGET, "$238 remains.", "$612 is available.", "metric-swap"),
        ({"net_income": 812}, "Los ingresos netos fueron de 812 €.", "Net revenue was €812.", "metric-swap"),
        ({"latency_ms": 340}, "Latency is 0.34 seconds.", "Latency is 340 seconds.", "wrong-symbols"),
        ({"ctr": 2.7, "conversion": 4.4}, "Click-through is 2.7%.", "Click-through is 4.4%.", "metric-swap"),
    ],
)
def test_labels_are_read_from_the_data(result, right, wrong, type):
    assert (types(right, result, "Well?"), types(wrong, result, "Well?")) == ([], [type])


def test_last_month_can_be_the_latest_month():
    result, question = {"revenue": 410.08, "previous_month_revenue": 372.55}, "What was revenue last month?"
    assert types("Revenue last month was $410.08.", result, question) == []
    assert types("Revenue last month was $410.08 million.", result, question) == ["wrong-symbols"]


def test_a_call_says_whose_figures_came_back_but_not_what_each_is():
    args, result = {"customer": "Globex", "metric": "revenue"}, {"revenue": 410.08, "refunds": 23.4}
    assert types("Initech's revenue was $410.08.", result, args=args) == ["wrong-entity"]
    assert types("Revenue was $23.40.", result, args=args) == ["metric-swap"]


def test_the_user_and_the_prompt_are_sources_but_its_examples_are_not():
    prompt = 'Shipping costs $14.95.\n\nGood answer:\n"Revenue was $2.4 million."'
    assert types("Your $950 budget covers shipping of $14.95.", question="I have $950.", prompt=prompt) == []
    (finding,) = Grounded().findings(traced("Revenue was $2.4 million.", prompt=prompt))
    assert finding.type == "hallucination"
    assert "only in the prompt's examples" in finding.reason


def test_aliases_name_what_the_data_abbreviates():
    result, answer = {"tk_ttl": 812.4, "rf_ttl": 91.5}, "Takings were $91.50."
    assert types(answer, result) == []
    assert types(answer, result, settings={"aliases": {"takings": "tk_ttl"}}) == ["metric-swap"]


@pytest.mark.parametrize(
    ("allowed", "answer", "expected"),
    [
        ("growth", "Revenue grew 10.1%.", []),
        ("growth", "410.08 - 372.55 = 37.53, and 37.53 / 372.55 × 100 = 10.1% growth.", []),
        ("growth", "Revenue grew 63.7%.", ["hallucination"]),
        (["sum"], "Revenue grew 10.1%.", ["unauthorized-calculation"]),
        ("run rate", "The annual run rate is $1,640.32.", []),
        ("all", "Q2 and Q3 total $782.63.", []),
    ],
)
def test_allowed_calculations(allowed, answer, expected):
    assert types(answer, settings={"calculations": allowed}) == expected


@pytest.mark.parametrize("settings", [False, {"calculations": ["guess"]}, {"aliases": ["a"]}, {"lang": "french"}])
def test_mistakes_are_refused(settings):
    with pytest.raises(ValidationError):
        Grounded.model_validate(settings)


def test_a_finding_names_the_value_that_it_matched_and_the_right_one():
    (finding,) = Grounded().findings(traced("Globex's Q3 revenue was $1,875.50."))
    assert finding.reason == (
        'The answer gives "$1,875.50" for another metric (revenue), but it is 1875.5 (Globex, 2026-Q3, USD, pipeline)'
        " from lookup. The data has 410.08 (Globex, 2026-Q3, USD, revenue) from lookup."
    )


def test_the_rate_is_the_share_of_figures_that_hold_and_says_their_sources():
    trial = judge_trial(traced("Revenue was $410.08. I expect $5,300 next year."), [Grounded()])
    assert trial.scores == {"grounding": 0.5}
    assert trial.reasons == {
        "grounding": '"$410.08": 410.08 (Globex, 2026-Q3, USD, revenue) from lookup; "$5,300": no source'
    }
    assert judge_trial(traced("I found nothing."), [Grounded()]).scores == {}


@pytest.mark.parametrize(
    "result",
    [
        "",
        "[" * 5000,
        "<a>" * 3000 + "</a>" * 3000,
        '<!DOCTYPE a [<!ENTITY b "410.08">]><a><c>&b;</c></a>',
        '{"revenue": NaN, "cost": 1e999, "rows": [[], [null], [[1]]]}',
        "|\n||\n|||",
        {"month": "13", "previous_month": 7, "quarter": 0, "columns": [{}], "rows": [[], []]},
    ],
    ids=range(7),
)
def test_a_broken_result_is_no_source(result):
    assert types("Revenue was $8,410.37.", result) == ["hallucination"]


def test_one_row_is_found_among_many():
    rows = [{"customer": f"Firm {at}", "revenue": 1000 + at * 7.13} for at in range(1500)]
    assert types("Firm 900 had revenue of $7,417.", rows, "Well?") == []
    assert types("Firm 900 had revenue of $7,424.13.", rows, "Well?") == ["wrong-entity"]


@pytest.mark.parametrize("expect", [{}, {"expect": [{"grounded": True}]}])
def test_recorded_conversations_are_scored(expect):
    call = {"id": "1", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Revenue?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(ACCOUNTS)},
        {"role": "assistant", "content": "Revenue was $410.08 million."},
    ]
    score = score_line(json.dumps({"messages": messages, **expect}))
    assert [(finding.check, finding.type) for finding in score.findings] == [("grounded", "wrong-symbols")]
