from datetime import date

import pytest

from gate.core.arguments import matches


class Spelled(int):
    spelling = "007"


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("Globex", "  gLOBEX\n"),
        ("Straße", "STRASSE"),
        ("Zoë", "Zoe\u0308"),
        (10, 10.0),
        (10, " 10 "),
        ("10", 10.0),
        (92.5, "92.50"),
        (0.1, "0.1"),
        (12345678901234567891, "12345678901234567891"),
        (Spelled(7), "007"),
        (Spelled(7), 7),
        (True, True),
        (True, "true"),
        (None, None),
        (date(2026, 3, 1), "2026-03-01"),
        ({"year": 2026}, {"quarter": 3, "Year": "2026"}),
        ([{"id": 1}, "A"], [{"id": 1.0, "extra": 2}, "a"]),
    ],
)
def test_other_spellings_of_a_value_match(expected, actual):
    assert matches({"x": expected}, {"extra": 1, "x": actual})


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("Globex", "Globex Corp"),
        (True, 1),
        (1, True),
        (0, False),
        (0, ""),
        (None, "None"),
        ("None", None),
        (7, "007"),
        (12000, "12e3"),
        ("1.10", "1.1"),
        (9007199254740993, 9007199254740992),
        (9007199254740993, 9007199254740992.0),
        ("12345678901234567891", 12345678901234567890),
        (1, float("nan")),
        ([1, 2], [2, 1]),
        ([1], [1, 2]),
        (["a"], "a"),
        ("[]", []),
        ({}, "text"),
        ({"year": 2026}, {"year": 2025}),
    ],
)
def test_different_values_do_not_match(expected, actual):
    assert not matches({"x": expected}, {"x": actual})


def test_every_expected_key_must_be_there():
    assert not matches({"a": 1, "b": None}, {"a": 1})


def test_a_key_spelled_exactly_outranks_one_in_another_case():
    assert not matches({"id": 1}, {"ID": 1, "id": 2})


def test_malformed_arguments_match_only_when_nothing_is_expected():
    assert matches({}, None)
    assert not matches({"a": 1}, None)
