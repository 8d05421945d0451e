import pytest

from tests.checks.grounding.failures.samples import (
    BUDGET,
    COMPARISON,
    PLANT,
    QUARTERS,
    UNITS,
    types,
)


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
    found = types(right, result, question=COMPARISON), types(wrong, result, question=COMPARISON)
    assert found == ([], ["wrong-symbols"])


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
