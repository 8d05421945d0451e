import pytest

from gate.authoring.promote.expectations import of_check, of_findings
from gate.checks.registry import CHECKS


@pytest.mark.parametrize(
    "item",
    [
        {"contains": "March"},
        {"contains": {"text": "March", "match_case": True}},
        {"never_calls": {"tool": "send", "args": {"to": "x"}}},
        {"figure": {"value": 1284.5, "currency": "USD"}},
        {"figure": {"value": 12, "unit": "percent", "lang": "es"}},
        {"rubric": {"text": "Is kind", "min_score": 0.5}},
        {"relevance": 0.8},
        {"grounded": True},
    ],
)
def test_a_check_is_rebuilt_from_itself_and_from_its_finding(item):
    [(key, value)] = item.items()
    check = CHECKS[key].model_validate(value)
    for rebuilt in (of_check(check), next(of_findings([check.finding("any", "")], None))):
        assert CHECKS[key].model_validate(rebuilt[key]) == check


@pytest.mark.parametrize(
    ("type", "value"), [("hallucination", {"calculations": "all"}), ("unauthorized-calculation", True)]
)
def test_a_live_conversations_case_forbids_arithmetic_only_if_its_check_did(type, value):
    finding = CHECKS["grounded"]().finding(type, "")
    assert list(of_findings([finding], None, is_live=True)) == [{"grounded": value}]
