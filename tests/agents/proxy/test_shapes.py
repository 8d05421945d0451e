"""Which requests want only a decision, and what a stand-in may answer to them."""

from typing import Literal

import pytest
from pydantic import BaseModel, create_model

from gate.agents.proxy.shapes import example, is_verdict


class Seat(BaseModel):
    row: int
    side: Literal["aisle", "window"]


class Booking(BaseModel):
    seats: list[Seat]
    note: str | None
    is_paid: bool


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"reasoning": str, "is_safe": bool}, True),
        ({"desk": Literal["faq", "booking"], "confidence": float}, True),
        ({"reply": str, "needs_human": bool}, False),
        ({"reasoning": str}, False),
    ],
)
def test_a_verdict_has_a_decision_and_no_words_for_the_user(fields, expected):
    assert is_verdict(create_model("Output", **fields).model_json_schema()) is expected


def test_an_example_fits_its_schema():
    booking = Booking.model_validate(example(Booking.model_json_schema(), "Noted."))
    assert (booking.seats, booking.note) == ([Seat(row=1, side="aisle")], "Noted.")
