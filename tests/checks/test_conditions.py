"""`where` and lists of tools, on `calls` and `never_calls`."""

import json

import pytest
from pydantic import ValidationError

from gate.checks.calls import Calls, NeverCalls
from gate.checks.conditions import evaluate
from gate.checks.python import view_of
from gate.checks.trial import judge_trial
from gate.core.frozen import digest
from gate.core.trace import Outcome, Step, StepKind, Trace

SHIPPED = 'calls.exists(c, c.name == "get_order" && c.result.status == "shipped")'


def user(text="Hello"):
    return Step(kind=StepKind.USER, text=text)


def call(tool, **args):
    return Step(kind=StepKind.CALL, tool=tool, call_id="c1", args=args, text=json.dumps(args))


def result(tool, value):
    return Step(
        kind=StepKind.RESULT, tool=tool, call_id="c1", text=value if isinstance(value, str) else json.dumps(value)
    )


def trace(*steps, history=()):
    return Trace(steps=(user(), *steps, Step(kind=StepKind.SAY, text="Done.")), history=history)


def holds(where, *steps, history=()):
    """None when it cannot be evaluated. Both checks must agree."""
    seen = trace(*steps, history=history)
    outcomes = tuple(judge_trial(seen, [kind(tool="refund", where=where)]).outcome for kind in (Calls, NeverCalls))
    passed, failed, errored = Outcome.PASSED, Outcome.FAILED, Outcome.ERRORED
    return {(passed, failed): True, (failed, passed): False, (errored, errored): None}[outcomes]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("args.whole > 100.5 && args.part > 100 && args.whole == 101.0 && args.whole in [101.0]", True),
        ("args.whole > 101", False),
        ("args.whole * 1.5 == 151.5 && args.part * 2 == 201 && args.whole / 2 == 50.5 && 7 / 2 == 3", True),
        ("0.1 + 0.2 == 0.3 && args.items.map(x, x.price).sum() == 3.3 && -args.whole < 0", True),
        ("args.huge > 100 && args.huge + 1 > 100 && 1e30 > args.huge", True),
        ("1 + 2 * 3 == 7 && 10 - 2 - 3 == 5 && (true || false && false) && (false ? 1 : true ? 2 : 3) == 2", True),
        ("args.none == null && has(args.none) && !has(args.other) && !has(args.text.field)", True),
        (r"size(args.text) == 4 && args.text.matches(r'(?i)^CAF\w$') && args.text == 'caf\u00e9'", True),
        ("args.text.upperAscii().startsWith('CAF') && args.text.contains('af') && math.abs(-2) == 2", True),
        ("args.text + '\"\\\\' == 'café\"\\\\' && {'a': 1}['a'] == 1 && type(args.text) == string", True),
        ("now - timestamp('2024-05-14') > duration('24h') && now.getFullYear() > 2024", True),
        ("args.items.all(x, args.items.exists(y, y.price >= x.price)) && args.items.exists_one(x, x.price > 2)", True),
        ("args.items.filter(x, [1.1].exists(y, y == x.price)).size() == 1 // one", True),
        ("args.other > 1", None),
        ("args.none > 1", None),
        ("args.text > 1", None),
        ("args.text", None),
        ("args.whole / 0 > 1", None),
        ("args.text.matches(args.text + '(')", None),
        ("args.items.all(x, x.other > 1)", None),
        ("!" * 38 + "true", True),
        ("[1].exists(x, " * 30 + "true" + ")" * 30, True),
        ("1" + " + 1" * 37 + " > 0", True),
        (" || ".join(["args.whole == 0"] * 400), False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_conditions_on_json(where, expected):
    items = [{"price": 1.1}, {"price": 2.2}]
    assert (
        holds(where, call("refund", whole=101, part=100.5, huge=10**25, none=None, text="café", items=items))
        is expected
    )


def test_a_repeated_id_gets_its_own_result():
    both = call("get_order", id=1), call("get_order", id=2), result("get_order", "one"), result("get_order", "two")
    steps = call("get_order", id=0), user(), *both, call("refund")
    assert holds("calls.map(c, c.result) == [null, 'one', 'two']", *steps)


def test_a_call_made_at_the_same_time_is_earlier_but_unseen():
    steps = call("get_order"), call("refund"), call("later"), result("get_order", {"status": "shipped"})
    assert holds(f"{SHIPPED} && size(calls) == 1 && !calls[0].seen", *steps)


def test_a_text_result_does_not_hide_a_later_match():
    missed = call("get_order"), result("get_order", "No such order.")
    assert holds(SHIPPED, *missed, call("refund")) is None
    assert holds(SHIPPED, *missed, call("get_order"), result("get_order", {"status": "shipped"}), call("refund"))


def test_history_is_seen_but_not_judged_or_counted():
    history = user("Before"), call("get_order"), result("get_order", {"status": "shipped"}), call("refund")
    assert holds(f"{SHIPPED} && calls[0].seen && turn == 1 && last_user == 'Hello'", call("refund"), history=history)
    assert holds("true", history=history) is False


def test_turns_are_counted():
    steps = call("get_order"), user("Yes"), call("refund"), user("Thanks")
    assert holds("turn == 2 && last_user == 'Yes'", *steps)
    assert [each["turn"] for each in view_of(trace(*steps))["calls"]] == [1, 2]


def test_a_call_that_matches_outweighs_one_that_cannot_be_evaluated():
    assert holds("args.amount > 100", call("refund"), call("refund", amount=101))
    assert holds("args.amount > 100", call("refund"), call("refund", amount=1)) is None


def test_the_error_names_the_field():
    check = NeverCalls(tool="refund", where="[1].exists(x, args.amount > x)")
    assert judge_trial(trace(call("refund")), [check]).trace.error.endswith("refund: there is no field 'amount'")


def test_a_condition_that_never_ends_errors_the_trial(monkeypatch):
    assert holds("true", call("refund"))
    with monkeypatch.context() as patch:
        patch.setattr(evaluate._host(), "_seconds", 0.2)
        endless = "args.n.exists(a, args.n.exists(b, args.n.exists(c, args.n.exists(d, false))))"
        assert holds(endless, call("refund", n=list(range(1000)))) is None
    assert holds("true", call("refund"))


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("", "ends too soon"),
        ("args.amount >", "ends too soon"),
        ("args.a and args.b", "cannot have `and` at character 8"),
        ("amount > 100", "unknown variable `amount`"),
        ("calls.exists(c, true) && c.name == 'x'", "unknown variable `c`"),
        ("len(calls) > 1", "unknown function `len`"),
        ("last_user.matches()", "too few arguments"),
        ("has(args)", "takes a field"),
        (r"last_user.matches('\d')", "cannot have"),
        ("args.id == 99999999999999999999", "too large"),
        ("(" * 3000 + "true" + ")" * 3000, "nests more than"),
        ("!" * 3000 + "true", "nests more than"),
        ("true || " * 3000 + "true", "characters long"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_no_condition_is_refused(where, message):
    with pytest.raises(ValidationError, match=message):
        NeverCalls(tool="refund", where=where)


def test_a_list_of_tools_means_any_of_them():
    checks = [kind.model_validate(["cancel", "refund"]) for kind in (Calls, NeverCalls)]
    assert judge_trial(trace(call("refund")), checks).broken_rules == ("never_calls: cancel, refund",)
    assert judge_trial(trace(call("get_order")), checks).broken_rules == ("calls: cancel, refund",)


def test_one_tool_with_no_condition_hashes_as_its_two_fields():
    assert digest(Calls(tool=["refund"])) == digest(Calls(tool="refund")) == digest({"tool": "refund", "args": {}})


@pytest.mark.parametrize(
    ("forbidden", "sent", "is_found"),
    [("x", ["a", "x"], True), (["x"], ["a", "x"], True), (["x", "y"], ["a", "x"], False), ([], ["a"], False)],
)
def test_a_forbidden_value_is_found_among_others(forbidden, sent, is_found):
    check = NeverCalls(tool="mail", args={"to": forbidden})
    assert any(check.findings(trace(call("mail", to=sent)))) is is_found
