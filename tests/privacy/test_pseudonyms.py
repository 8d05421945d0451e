import pytest

from gate.core.errors import UsageError
from gate.privacy.pseudonyms import Pseudonyms
from gate.privacy.redact import Redactor


def replaced(value, public="", patterns=()):
    names = Pseudonyms(Redactor([], patterns), public)
    names.learn([value])
    return names.replaced(value)


@pytest.mark.parametrize(
    ("real", "made_up"),
    [
        (
            "a.b@x.io, A.B@X.IO and c@y.co.uk.",
            "person1@domain1.example, person1@domain1.example and person2@domain2.example.",
        ),
        (
            r"a\.b@x\.io at x.io/?to=a.b%40x.io",
            "person1@domain1.example at domain1.example/?to=person1%40domain1.example",
        ),
        ("+1 (415) 867-5309 or 4158675309", "+1 (402) 555-0101 or 4025550101"),
        ("+44 20 7946 0958, 020 7946 0958", "+44 20 2555 0101, 020 2555 0101"),
        ("Mi teléfono es 612 345 678", "Mi teléfono es 025 550 101"),
        ("4242-4242-4242-4242 / 4242424242424242", "4000-0000-0000-0010 / 4000000000000010"),
        ("SSN 078-05-1120", "SSN 900-00-0001"),
        ("DE89 3704 0044 0532 0130 00.", "DE09 0000 0000 0000 0000 01."),
        (["is 6123456789 free?", {"home_phone": 6123456789}], ["is 6025550101 free?", {"home_phone": "6025550101"}]),
    ],
)
def test_personal_data_keeps_its_form_and_identity(real, made_up):
    assert replaced(real) == made_up


@pytest.mark.parametrize(
    "value",
    [
        "Revenue was $1,284,500,000, or 1 284 500 000 EUR, up +1234567.891 on 2026-01-15 at 10:30:00.",
        "Order 4158675309, 0.4111111111111111, 1767225600000, 2023 2024 2025 2026, v1.2.3, @globex",
        {"mobile": 125000000, "iPhone": 46222000000, "call_id": 12345678, "phone_sales": 98765432},
    ],
)
def test_amounts_dates_and_ids_stay(value):
    assert replaced(value) == value


def test_what_the_prompt_says_stays():
    public = "Escalate to help@acme.com or +1 800 555 2368. Write only to acme.com."
    assert (
        replaced("help@acme.com, ann@acme.com, 800-555-2368", public) == "help@acme.com, person1@acme.com, 800-555-2368"
    )


def test_different_secrets_stay_different():
    value = ["K-771 and K-882", {"id": "K-882"}, "pin: 7391", "7391"]
    wanted = ["redacted-a and redacted-b", {"id": "redacted-b"}, "pin: redacted-c", "redacted-c"]
    assert replaced(value, patterns=[r"K-\d+", r"(?<=pin: )\w+"]) == wanted


def test_a_pattern_that_fails_stops_the_promotion():
    with pytest.raises(UsageError, match="Nothing was promoted"):
        replaced("text", patterns=["("])


@pytest.mark.parametrize(
    ("quoted", "shown"),
    [
        ("Sent to ann.lee@co…", "Sent to …"),
        ("Charged 4242 4242 42…", "Charged …"),
        ("…lee@corp.test was told", "… was told"),
        ("Sent ann.lee@corp.test the revenu…", "Sent person1@domain1.example the revenu…"),
    ],
)
def test_a_quotation_keeps_no_part_of_a_value_that_it_cuts(quoted, shown):
    names = Pseudonyms(Redactor([], []))
    names.learn(["ann.lee@corp.test paid with 4242 4242 4242 4242"])
    assert names.quotation(quoted) == shown
