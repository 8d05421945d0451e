import json

import pytest

from gate.report.fields import relevant_fields

ORDER = json.dumps(
    {
        "id": "A17",
        "gift_wrapped": False,
        "parcels": [{"carrier": "Northern Post", "status": "shipped", "weight": 2.5}, {"carrier": "Van", "weight": 1}],
    }
)


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("gift", '{"gift_wrapped": false, …}'),
        ("shipped", '{"parcels": [{"status": "shipped", …}, …], …}'),
        ("parcel", '{"parcels": [2 items], …}'),
        ("refund", None),
    ],
)
def test_it_keeps_the_fields_that_a_word_names_or_is_in(word, shown):
    assert relevant_fields(ORDER, [word]) == shown


@pytest.mark.parametrize("text", ["It has shipped.", '"shipped"', "[" * 5_000], ids=["words", "string", "deep"])
def test_anything_else_is_left_to_be_shown_as_text(text):
    assert relevant_fields(text, ["shipped"]) is None
