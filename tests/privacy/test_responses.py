import json
import re

import pytest

from gate.privacy.responses import PrivateResponses

PERSON = {
    "name": "Bill Okafor",
    "email": "bill@corp.test",
    "dateOfBirth": "2014-03-12",
    "address": {"line1": "42 high street", "zip": 62704},
    "password": "horse",
    "card": "4242 4242 4242 4242",
    "by": {"Susan Reyes": "dmitri"},
    "notes": "Priya moved to 17 Acacia Avenue. Born March 9, 2011, pin is 4471. Call 415-867-5309.",
}
BUSINESS = {
    "id": "CUS-8f3a91",
    "order_ids": [9913, "ORD-77"],
    "customer": "Globex",
    "status": "DELINQUENT",
    "revenue": 4200,
    "seats": 42,
    "currency": "SEK",
    "renews": "2027-03-15T10:00:00Z",
    "terms": "Returns are free for 42 days. Order ORD-77 cost $62,704.",
}


def test_personal_data_is_made_up_and_the_business_stays_true():
    masked = PrivateResponses("Globex", ()).masked("crm", {}, {"customers": [PERSON | BUSINESS]})["customers"][0]
    assert {key: masked[key] for key in BUSINESS} == BUSINESS
    leaks = "bill|okafor|corp|2014|42 |high|62704|horse|4242|susan|reyes|dmitri|priya|to 17|acacia|2011|4471|5309"
    assert not re.findall(leaks, json.dumps([masked[key] for key in PERSON]).lower())


def test_what_the_repository_says_and_what_is_kept_stay():
    private = PrivateResponses("Is Bill Okafor in?", ("address", "search"))
    masked = private.masked("crm", {}, PERSON)
    assert (masked["name"], masked["address"]) == (PERSON["name"], PERSON["address"])
    assert private.masked("search", {}, PERSON) == PERSON


def test_a_stand_in_that_the_agent_passes_on_is_real_again():
    private = PrivateResponses("", ())
    masked = private.masked("crm", {}, PERSON)
    args = {"to": [masked["email"]], "zip": masked["address"]["zip"], "q": f"find {masked['name'].split()[1]}", "n": 2}
    assert private.restored(args) == {"to": ["bill@corp.test"], "zip": 62704, "q": "find Okafor", "n": 2}


@pytest.mark.parametrize("field", ["name", "email", "dateOfBirth", "address", "card", "notes"])
def test_a_stand_in_from_another_recording_is_noticed(field):
    first = PrivateResponses("", ())
    stored = first.masked("crm", {}, PERSON | BUSINESS)
    args, heard = {"of": stored[field]}, [("crm", stored)]
    assert PrivateResponses(json.dumps(stored), ()).unrestored(args, heard, "") == "crm"
    assert PrivateResponses(json.dumps(stored), (field,)).unrestored(args, [("crm", {field: args})], "") is None
    assert first.unrestored(args, heard, "") is None


def test_what_stayed_true_or_was_written_by_hand_is_not():
    written = BUSINESS | {"name": "Maria Okafor", "email": "bill@corp.test", "city": "Paris"}
    assert PrivateResponses("", ()).unrestored(written, [("crm", written)], "I live in Paris.") is None


def test_no_stand_in_is_given_to_two_people():
    def person(at):
        return {"email": f"a{at}@b{at}.test", "dob": f"198{9 - at}-03-12", "zip": 62704 + at, "tel": f"415-867-530{at}"}

    first = PrivateResponses("", ())
    stored = [first.masked("crm", {}, person(at)) for at in (0, 1)]
    assert first.restored(stored) == [person(0), person(1)]
    stored.append(PrivateResponses(json.dumps(stored), ()).masked("crm", {}, person(2)))
    assert [len({each[field] for each in stored}) for field in person(0)] == [3] * 4


@pytest.mark.parametrize(
    "response",
    [
        "Name,DOB,Zip,Total\nJane Roe,2015-03-12,62704,42.5\n",
        "| Name | DOB | Zip | Total |\n|---|---|---|---|\n| Jane Roe | 2015-03-12 | 62704 | 42.5 |",
        [["name", "dob", "zip", "total"], ["Jane Roe", "2015-03-12", 62704, 42.5]],
        {"columns": ["name", "dob", "zip", "total"], "rows": [["Jane Roe", "2015-03-12", 62704, 42.5]]},
        [{"name": "dob", "value": "2015-03-12"}, {"key": "zip", "value": 62704}, {"key": "total", "value": 42.5}],
        {"body": json.dumps({"password": "horse", "dob": "2015-03-12", "total": 42.5, "log": "From 81.2.69.142."})},
    ],
)
def test_a_field_is_known_wherever_its_name_is(response):
    masked = json.dumps(PrivateResponses("", ()).masked("crm", {}, response)).lower()
    assert re.findall(r"jane|roe|2015|62704|horse|142|dob|42\.5", masked) == ["dob", "42.5"]
