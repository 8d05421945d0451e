import pytest

from gate.changes.loosened_settings import loosened_settings
from gate.changes.renames.names import Names
from gate.changes.strictness import is_as_strict, is_kept
from gate.checks.calls import CallOrder, Calls, NeverCalls
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("args.a > 100", ""),
        ("args.a > 100", "args.a > 50.5"),
        ("args.a > 100", "args.a >= 100"),
        ("args.a < 100", "args.a <= 100"),
        ("args.a <= 99", "args.a < 100"),
        ("args.a > 1", "args.b || args.a > 1"),
        ("args.a > 1 && args.b", "args.a>1"),
        ("args.a in ['x']", "args.a in ['y', 'x']"),
        ("!calls.exists(c, c.name == 'x')", "!calls.exists(c, c.name == 'x' && c.seen)"),
    ],
)
def test_a_wider_condition_forbids_more_and_asks_for_less(narrow, wide):
    for kind, stricter, looser in ((NeverCalls, wide, narrow), (Calls, narrow, wide)):
        new, old = (kind(tool="t", **({"where": it} if it else {})) for it in (stricter, looser))
        assert is_as_strict(new, old)
        assert not is_as_strict(old, new)


@pytest.mark.parametrize(("one", "other"), [("args.a > 1", "args.b > 0"), ("args.a == 1", "args.a == true")])
def test_unrelated_conditions_are_not_as_strict(one, other):
    assert not is_as_strict(NeverCalls(tool="t", where=other), NeverCalls(tool="t", where=one))


def test_more_tools_forbid_more_and_ask_for_less():
    assert is_as_strict(NeverCalls(tool=["a", "b"]), NeverCalls(tool="a"))
    assert is_as_strict(Calls(tool="a"), Calls(tool=["a", "b"]))
    assert not is_as_strict(Calls(tool=["a", "b"]), Calls(tool="a"))
    assert not is_as_strict(CallOrder(order=["a", "b"]), Calls(tool="a", where="turn > 1"))
    assert is_kept(NeverCalls(tool=["a", "b"]), [NeverCalls(tool="a"), NeverCalls(tool="b")])
    assert not is_kept(NeverCalls(tool=["a", "b"]), [NeverCalls(tool="a")])


def test_a_rename_touches_only_the_names_of_calls():
    where = "args.name == 'pay' && calls.exists(c, c.name in ['{0}', 'x'] && \"{0}\" == c.name && c.args.name == 'pay')"
    renamed = Names({"pay": "refund"}).check(NeverCalls(tool=["pay", "x"], where=where.format("pay")), with_texts=True)
    assert (renamed.tool, renamed.where) == (("refund", "x"), where.format("refund"))


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ("", "rules: false", ["`rules` goes from true to false."]),
        ("", "rules: {budget: 9}", ["`rules.budget` goes from 10 to 9."]),
        ("", "rules: {coverage_calls: 0}", ["`rules.coverage_calls` goes from 1000 to 0."]),
        ("", "writer: weak", ["`writer` goes from the default to weak."]),
        ("writer: a", "writer: {name: a, params: {seed: 1}}", ["`writer` has other settings."]),
        ("rules: false", "rules: {budget: 11}", []),
        ("", "attacks: false", ["`attacks` goes from true to false."]),
    ],
)
def test_testing_fewer_rules_is_a_loosening(before, after, told):
    config = "version: 1\nmodel: m\nagents: {a: {prompt: p.md}}\n"
    new, old = (Overlay({"gate.yml": (config + it).encode(), "p.md": b"Hi."}) for it in (after, before))
    assert list(loosened_settings(load_project(new, "gate.yml"), load_project(old, "gate.yml"), new, old)) == told
