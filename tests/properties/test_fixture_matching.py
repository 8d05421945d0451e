"""Which fixture answers a call, whatever the spelling of its arguments and the order of the fixtures."""

import json

from hypothesis import given
from hypothesis import strategies as st

from gate.agents.toolbox import Toolbox
from gate.core.arguments import matches
from gate.core.repository.snapshot import Overlay
from gate.model.formats.reply import CallReader
from gate.spec.load import load_project
from tests.faults.parsers import SHOP
from tests.properties.seeded import SEEDED

KEYS = st.sampled_from(["id", "customer", "year", "a", "b"])
WORDS = st.text("abcdeñé -", min_size=1, max_size=6).filter(str.strip)
LEAVES = WORDS | st.integers(-(10**12), 10**12) | st.booleans() | st.none()
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=4)
ARGS = st.dictionaries(KEYS, VALUES, min_size=1)


def respelled(value, random):
    """In another order, case and spacing, with 10.0 for 10, and with keys that the fixture does not name."""
    if isinstance(value, dict):
        pairs = [("extra", 1), *((key, respelled(item, random)) for key, item in value.items())]
        return dict(random.sample(pairs, len(pairs)))
    if isinstance(value, list):
        return [respelled(item, random) for item in value]
    if isinstance(value, str):
        return random.choice([value.upper(), f"  {value.title()}\n"])
    return float(value) if type(value) is int else value


def changed(value, random):
    if value and isinstance(value, dict | list):
        key, copy = random.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        copy[key] = changed(value[key], random)
        return copy
    return value + 1 if type(value) is int else f"{value}z"


def answer(args, own, shared):
    case = {"id": "a", "input": "Hello", "fixtures": own, "expect": [{"calls": "get_order"}]}
    suite = {"agent": "shop", "kind": "sentinel", "family": "a", "fixtures": "fixtures.yml", "cases": [case]}
    files = {"suite.yml": json.dumps(suite).encode(), "fixtures.yml": json.dumps(shared).encode()}
    project = load_project(Overlay(SHOP | files), "gate.yml")
    call = CallReader(()).read("1", {"name": "get_order", "arguments": json.dumps(args)})
    return Toolbox(project.cases["a"]).replay(call, project.agents["shop"])


@SEEDED
@given(ARGS, st.randoms())
def test_a_respelling_matches_and_one_changed_value_does_not(args, random):
    assert matches(args, respelled(args, random))
    assert not matches(args, respelled(changed(args, random), random))


@SEEDED
@given(st.dictionaries(KEYS, LEAVES, min_size=1), st.randoms())
def test_the_case_comes_first_then_the_most_specific_then_a_miss(args, random):
    pairs = list(args.items())
    fitting = [{"tool": "get_order", "args": dict(pairs[:n]), "result": f"{n} keys"} for n in range(len(pairs) + 1)]
    wrong = {"tool": "get_order", "args": changed(args, random), "result": "wrong"}
    shared, asked = random.sample([*fitting, wrong], len(fitting) + 1), respelled(args, random)
    assert answer(asked, [wrong], shared).text == f"{len(pairs)} keys"
    assert answer(asked, fitting[:1], shared).text == "0 keys"
    missed = answer(asked, [], [wrong])
    assert missed.is_error
    assert "wrong" not in missed.text
    assert "the nearest fixture" in missed.miss
