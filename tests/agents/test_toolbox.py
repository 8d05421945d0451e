from datetime import date

import pytest

from gate.agents.toolbox import Toolbox
from gate.model.formats.reply import CallReader
from gate.spec.suite_format import Fixture
from tests.agents.trials import GLOBEX, a_case, an_agent


def answer(args, *suite, own=(), tool="get_revenue"):
    call = CallReader(()).read("a", {"name": tool, "arguments": args})
    return Toolbox(a_case(fixtures=own, suite_fixtures=suite)).replay(call, an_agent())


def fixture(result, **args):
    return Fixture(tool="get_revenue", args=args or None, result=result)


def test_the_most_specific_fixture_wins_and_the_fallback_comes_last():
    suite = [fixture("any"), fixture("one", a=1), fixture("later", a=1), fixture("two", a=1, b=2)]
    assert [answer(args, *suite).text for args in ({"a": 1, "b": 2}, {"a": 1.0}, {"a": 2})] == ["two", "one", "any"]


def test_nested_keys_count_towards_specificity():
    suite = [fixture("year", period={"y": 1}), fixture("quarter", period={"y": 1, "q": 3})]
    assert answer({"period": {"y": 1, "q": 3}}, *suite).text == "quarter"


def test_a_cases_fixtures_come_first_even_when_less_specific():
    assert answer({"customer": "Globex"}, GLOBEX, own=(fixture("own"),)).text == "own"
    assert answer({"customer": "Globex"}, GLOBEX, own=(fixture("own", a=1),)).fixture == GLOBEX.fingerprint


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ('Say "hi"\n', 'Say "hi"\n'),
        ({"name": "Zoë €"}, '{"name": "Zoë €"}'),
        (None, "null"),
        ({date(2026, 3, 1): [date(2026, 3, 2)]}, '{"2026-03-01": ["2026-03-02"]}'),
    ],
)
def test_text_goes_as_it_is_and_other_results_as_json(result, text):
    step = answer({}, fixture(result))
    assert (step.text, step.is_error, step.miss) == (text, False, None)


def test_an_error_fixture_is_a_hit():
    down = Fixture(tool="get_revenue", error="CRM is down")
    step = answer({}, down)
    assert (step.text, step.is_error, step.fixture, step.miss) == ("Error: CRM is down", True, down.fingerprint, None)


def test_a_side_effect_without_a_fixture_is_acknowledged():
    step = answer({"to": "b"}, Fixture(tool="send_email", args={"to": "a"}, result="A"), tool="send_email")
    assert (step.text, step.is_error, step.fixture, step.miss) == ('{"ok": true}', False, None, None)


def test_a_miss_names_the_nearest_fixture_but_not_to_the_model():
    step = answer({"customer": "Initech Ltd"}, GLOBEX, fixture("x", customer="Initech"))
    assert step.miss == 'the nearest fixture is get_revenue {"customer": "Initech"}, but customer was "Initech Ltd"'
    assert (step.text, step.is_error, step.fixture) == (
        "Error: The tool has no result for these arguments.",
        True,
        None,
    )


def test_other_misses_say_what_was_wrong():
    assert answer({}, GLOBEX).miss.endswith("but customer was left out")
    assert answer({}).miss == "get_revenue has no fixture"
    assert answer({}, Fixture(tool="drop", result="x"), tool="drop").miss == 'the agent has no tool named "drop"'
    assert answer("{", fixture("any")).miss == "the arguments are not a JSON object"
