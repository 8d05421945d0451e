import pytest

from tests.checks.grounding.failures.samples import (
    COMPARISON,
    PROSE,
    QUARTERS,
    RECORD,
    RELEASE,
    SECTIONS,
    SUBSIDIARY,
    UNITS,
    types,
)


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
def test_an_owner_that_is_named_in_part(result, right, wrong):
    found = types(right, result, question=COMPARISON), types(wrong, result, question=COMPARISON)
    assert found == ([], ["wrong-entity"])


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
def test_an_owner_that_the_data_does_not_have(result, right, wrong):
    assert (types(right, result), types(wrong, result)) == ([], ["wrong-entity"])


def test_a_name_is_tied_to_the_id_that_it_was_looked_up_by():
    calls = (
        ({"id": "A-1041"}, {"name": "Brightwell", "arr": 486000}),
        ({"id": "A-2210"}, {"name": "Okapi", "arr": 132500}),
        ({"account_id": "A-1041"}, [{"amount": 74000}]),
    )
    assert types("Brightwell has a $74,000 deal.", *calls) == []
    assert types("Okapi has a $74,000 deal.", *calls) == ["wrong-entity"]
