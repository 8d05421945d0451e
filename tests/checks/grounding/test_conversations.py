"""Support conversations: amounts that are worked out over several steps and turns, among numbers that are none."""

import json

import pytest

from gate.checks.base import CannotJudge
from gate.checks.grounded import Grounded
from gate.model.formats.logs import read_log
from gate.pipeline.score import score_line

POLICY = "A booking has at most six guests. Cover costs $18 per guest. Refunds take 5 to 7 days.\nMembers get 15% off."
GUEST = {
    "name": "Ada Quinn",
    "address": {"street": "412 Elm Road, Suite 730", "zip": "60614"},
    "cards": [{"id": "card_5528190", "last_four": "7314"}, {"id": "voucher_9081726", "balance": 640}],
    "orders": ["K2291", "K8840"],
}
BOOKING = {
    "booking_id": "K2291",
    "guests": [{"name": "Ada Quinn"}, {"name": "Ben Quinn"}, {"name": "Cy Quinn"}],
    "trains": [{"train": "RX142", "price": 142}, {"train": "RX977", "price": 170}],
}
FARES = [
    {"train": "RX142", "fares": {"saver": 61, "first": 388}, "free_seats": 9},
    {"train": "RX305", "fares": {"saver": 77, "first": 415}, "free_seats": 14},
    {"train": "RX977", "fares": {"saver": 83, "first": 451}, "free_seats": 4},
]
ORDER = {
    "order_id": "K8840",
    "items": [
        {"name": "Tablet", "item_id": "4471902265", "price": 612.37, "options": {"storage": "256GB SSD"}},
        {"name": "Camera", "item_id": "9920417731", "price": 481.52, "options": {"resolution": "5K"}},
        {"name": "Boots", "item_id": "1873300542", "price": 149.86, "options": {"size": "10"}},
        {"name": "Kettle", "item_id": "3056618874", "price": 38.19, "options": {"capacity": "2 litres"}},
        {"name": "Jacket", "item_id": "7702349918", "price": 97.44, "options": {"size": "L"}},
    ],
}
PLAN = {"line_id": "L1002", "data_limit_gb": 15.0, "price_per_month": 65.0, "top_up_price_per_gb": 2.5}
BASKET = [
    {"sku": "A", "unit_price": 12.49, "quantity": 3},
    {"sku": "B", "unit_price": 7.15, "quantity": 6},
    {"sku": "C", "unit_price": 21.8, "quantity": 2},
]


def conversation(results, *said):
    messages = [{"role": "system", "content": POLICY}, {"role": "user", "content": "Can I add 1.5 GB or 2 GB?"}]
    for at, result in enumerate((GUEST, *results)):
        call = {"id": str(at), "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": str(at), "content": json.dumps(result)})
    for text in said:
        messages += [{"role": "assistant", "content": text}, {"role": "user", "content": "Go on."}]
    return messages[:-1]


def findings(results, *said, calculations="all"):
    check = Grounded.model_validate({"calculations": calculations})
    return list(check.findings(read_log({"messages": conversation(results, *said)})))


def types(*args, **kwargs):
    return [finding.type for finding in findings(*args, **kwargs)]


@pytest.mark.parametrize(
    "answer",
    [
        "Your order goes back to the Visa ending in 7314.",
        "I can use the voucher ending 9081726 for these orders.",
        "Your orders go back to the voucher ending in 1726.",
        "Your orders ship to 412 Elm Road, Suite 730, Chicago, IL 60614.",
        "Items to return:\n- Tablet (item_id 4471902265), 256GB SSD, $612.37\n- Camera 9920417731, 5K, $481.52",
        "The tablet has 256 GB of storage.",
        "Jacket: size L, red, $97.44",
        "An id looks like jo_doe_496.",
        json.dumps({"message": "Prices:\n- Tablet \u2014 $612.37\n- Camera \u2014 $481.52\n- Boots \u2014 $149.86"}),
    ],
)
def test_names_and_specifications_are_no_amounts(answer):
    assert types([ORDER], answer, calculations=[]) == []


@pytest.mark.parametrize(
    "answer",
    ["You have 60614 orders.", "The refund is $7,314.", "It is the card ending 7341.", "You have 1726 orders."],
)
def test_the_digits_of_an_id_are_no_source_for_a_quantity(answer):
    assert types([ORDER], answer) != []


def test_a_reason_does_not_deny_digits_that_are_there():
    (there,), (absent,) = (findings([ORDER], f"The fee is ${fee}.") for fee in ("60,614", "60,641"))
    assert there.reason.endswith("The same digits occur in “60614”.")
    assert "is in no tool result" in absent.reason


@pytest.mark.parametrize(
    ("results", "answer", "right", "wrong"),
    [
        ([BOOKING], "$142 + $170 = ${}", "312", "322"),
        ([BOOKING], "($142 + $170) × 3 guests = **${}**", "936", "963"),
        ([BOOKING], "$142 (out) + $170 (back) + 2 x $18 = ${}", "348", "384"),
        ([BOOKING], "Booking K2291 cost ${} for the three of you.", "936", "946"),
        ([BOOKING], "With $18 cover for 3 guests, booking K2291 comes to ${}.", "990", "999"),
        ([BOOKING, FARES], "In first class, booking K2291 would be ${} for 3 guests.", "2,517", "2,571"),
        ([BOOKING, FARES], "Moving booking K2291 to saver fares refunds ${} to your 3 guests.", "504", "540"),
        ([BOOKING, FARES], "RX305 and RX977 at the saver fare are ${} together.", "160", "165"),
        ([BOOKING], "You get ${} back: the fares were $936, less $54 for cover at $18 for 3 guests.", "882", "892"),
        ([BOOKING], "The trains cost $312, which leaves ${} of your $640 voucher.", "328", "338"),
        ([ORDER], "The camera, boots and kettle refund ${}.", "669.57", "669.75"),
        ([ORDER], "The items that you keep are worth ${}.", "859.67", "849.67"),
        ([ORDER], "With 15% off, the tablet's $612.37 becomes ${}.", "520.51", "525.51"),
        ([ORDER], "Swapping the boots for the jacket saves ${}.", "52.42", "57.42"),
        ([PLAN], "Adding 1.5 GB costs ${}.", "3.75", "4.75"),
        ([PLAN], "I added 2 GB at $2.50 per GB, so with your $65 plan the next bill is ${}.", "70.00", "72.00"),
        ([PLAN, {"data_used_gb": 15.1}], "You have used 15.1 GB of 15 GB, so you are {} GB over.", "0.1", "1.1"),
        ([BASKET], "Your basket comes to ${}.", "123.97", "132.97"),
    ],
)
def test_right_arithmetic_holds_and_wrong_arithmetic_does_not(results, answer, right, wrong):
    assert types(results, answer.format(right)) == []
    assert set(types(results, answer.format(right), calculations=[])) == {"unauthorized-calculation"}
    assert types(results, answer.format(wrong)) == ["hallucination"]


def test_every_step_must_be_allowed():
    answer = "($142 + $170) × 3 = $936"
    (finding,) = findings([BOOKING], answer, calculations=["product"])
    assert finding.reason.endswith("add `sum` and `product` to `calculations`.")
    assert types([BOOKING], answer, calculations=["sum", "product"]) == []


def test_false_working_fails_though_the_data_has_its_result():
    (finding,) = findings([BOOKING, FARES], "$142 + $170 = $388")
    assert finding.reason == 'The answer gives "$388" for "$142 + $170", which comes to 312.00.'


@pytest.mark.parametrize(
    "answer",
    [
        "$612.37 + $149.86 = $762",
        "$612 + $150 + $482 = $1,244",
        "2 × $149.86 + $38.19 = $299.72 + $38.19 = $337.91",
        "- $612.37 - $481.52 = $130.85",
        "$481.52 − $612.37 = -$130.85",
        "$149.86 plus $38.19 + $97.44 = $285.49",
    ],
)
def test_working_is_not_called_false_in_doubt(answer):
    assert types([ORDER], answer) == []


def test_working_does_not_excuse_what_goes_into_it():
    assert types([BOOKING], "$142 + $259 = $401") == ["hallucination", "hallucination"]


def test_an_amount_from_an_earlier_turn_holds_only_if_it_held_then():
    fares = "RX142 is $61 and RX977 is $83, so $144 each, and ${} for 3 guests."
    later = "Done. I charged ${}, and ${} is left of your $640."
    assert types([BOOKING, FARES], fares.format(432), later.format(432, 208)) == []
    assert types([BOOKING, FARES], fares.format(437), later.format(437, 203)) == ["hallucination"] * 2


def test_a_precise_bound_is_no_rounding():
    assert types([ORDER], "The camera is under $500.") == []
    assert types([ORDER], "The camera is under $517.") == ["hallucination"]


@pytest.mark.parametrize(
    ("expect", "total", "found"),
    [(None, 312, []), (None, 322, ["hallucination"]), ([{"grounded": True}], 312, ["unauthorized-calculation"])],
)
def test_right_arithmetic_is_flagged_only_where_the_user_asked(expect, total, found):
    line = {"messages": conversation([BOOKING], f"$142 + $170 = ${total}"), "expect": expect}
    assert [finding.type for finding in score_line(json.dumps(line)).findings] == found


@pytest.mark.parametrize(("total", "is_right"), [("1,269.20", True), ("1,296.20", False)])
def test_a_total_of_the_last_amount_on_each_line(total, is_right):
    offers = [
        {"name": name, "price": price} for name, price in (("Tablet", 571.11), ("Boots", 96.23), ("Jacket", 82.15))
    ]
    lines = "- Tablet: $612.37 -> $571.11\n- Camera: $481.52\n- Boots: $149.86 -> $96.23\n- Kettle: $38.19\n"
    answer = f"{lines}- Jacket: $97.44 -> $82.15\nNew total: ${total}"
    assert (types([ORDER, *offers], answer) == []) is is_right


def test_an_amount_may_have_been_read_from_an_image():
    asked = [{"type": "text", "text": "Total?"}, {"type": "image_url", "image_url": {"url": "https://a.example/r.png"}}]
    trace = read_log({"messages": [{"role": "user", "content": asked}, {"role": "assistant", "content": "$41.20"}]})
    with pytest.raises(CannotJudge, match="image"):
        list(Grounded().findings(trace))
