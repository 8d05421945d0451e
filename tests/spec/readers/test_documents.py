import copy
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gate.core.errors import Problem
from gate.spec.readers import yaml_reader
from gate.spec.readers.document import read_json
from gate.spec.readers.yaml_reader import read_yaml


@pytest.fixture(params=[yaml_reader.LOADER, yaml.BaseLoader], ids=["default", "without-libyaml"])
def read(request, monkeypatch):
    monkeypatch.setattr(yaml_reader, "LOADER", request.param)
    return read_yaml


@pytest.mark.parametrize("text", ["no", "on", "2027-02-15", "1:30", "007", "0x1F", "+1555", "1_000", ".inf", "1e999"])
def test_text_stays_text(read, text):
    assert read(f"a: {text}").value == {"a": text}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[1, -2.5, true, ~, '3', !!str 4, 1e-3]", [1, -2.5, True, None, "3", "4", 0.001]),
        ("2025: a\ntrue: b", {"2025": "a", "true": "b"}),
        ("a: false #for now\nb: some text # note\nc: C#", {"a": False, "b": "some text", "c": "C#"}),
        ('{"ids":[101,102]}', {"ids": [101, 102]}),
        ("a: 1,284,500\nb: [1,2]\nc: {d: }", {"a": "1,284,500", "b": [1, 2], "c": {"d": None}}),
        ("é😀: {é: 1, b: 2}", {"é😀": {"é": 1, "b": 2}}),
        ("---\na: 1\n---\n", {"a": 1}),
        ("# Nothing\n", None),
    ],
)
def test_ordinary_yaml_is_read(read, text, value):
    assert read(text).value == value


def test_a_number_keeps_its_spelling_when_copied(read):
    number = copy.deepcopy(read("92.50").value)
    assert (number, number.spelling) == (92.5, "92.50")


def test_own_keys_win_over_merged_ones_and_each_keeps_its_line(read):
    document = read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]")
    assert document.value["c"] == {"x": 3, "y": 1, "z": 2}
    assert [document.line(["c", key]) for key in ("x", "y", "z", "absent")] == [4, 1, 2, 3]


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(30))
DEEP_BY_ALIAS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\na: 2", 2, "already on line 1"),
        ("é😀: 1\ncontains: Order #12", 2, "drops `#12`"),
        ("a: Post it to #general", 1, "drops `#general`"),
        ("a: #general", 1, "drops `#general`"),
        ("a: {revenue: 1,284,500}", 1, "splits `1,284`"),
        ("a: [$1,284.50]", 1, "splits `$1,284`"),
        ("a: {note: Hi, Bo}", 1, "`Bo` as a key with no value"),
        ("a: “secret”", 1, "curly quotes"),
        ("a:\n\xa0\xa0b: 1", 2, "no-break space"),
        ("a:\xa01\nb: 2", 2, "no-break space"),
        ("a:\n\tb: 1", 2, "not tabs"),
        ("```yaml\na: 1\n```", 1, "code fence"),
        ('a: 1\nb: "open\nc: 2', 2, "not valid YAML"),
        ('a: "\\d+"', 1, "single quotes"),
        ("a: 1\nb: \x1b", 2, "`\\x1b`"),
        ("a: {{ name }}", 1, "brackets as a key"),
        ("a: !!python/name:os.getcwd", 1, "no such tag"),
        ("a: &a [*a]", 1, "no such anchor"),
        ("a: 1\n---\nb: 2", 3, "second YAML document"),
        ("<<: 1", 1, "only mappings"),
        pytest.param("[" * 100_000, 1, "nested more than 64", id="deep"),
        pytest.param(DEEP_BY_ALIAS, 64, "nested more than 64", id="deep-by-alias"),
        pytest.param(LAUGHS, 7, "aliases expanded", id="many-values"),
        pytest.param(f"- &a {'x' * 100_000}\n- [{'*a, ' * 1000}]", 2, "aliases expanded", id="much-text"),
    ],
)
def test_yaml_that_would_be_misread_is_refused(read, text, line, words):
    with pytest.raises(Problem) as raised:
        read(text)
    assert words in f"{raised.value.message} {raised.value.remedy}"
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{"a": 1,\n"a": 2}', 2, "already on line 1"),
        ("[1,\n2,]", 2, "not valid JSON"),
        ('["\\ud83d"]', 1, "surrogate"),
        pytest.param("[" * 100_000, 1, "nested more than 64", id="deep"),
    ],
)
def test_bad_json_is_refused(text, line, words):
    with pytest.raises(Problem, match=words) as raised:
        read_json(text)
    assert raised.value.line == line


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
KEYS = st.text(max_size=4) | st.just("<<")


@settings(derandomize=True, deadline=None, database=None)
@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8), st.booleans())
def test_json_is_read_as_the_standard_library_reads_it(value, escaped):
    assert read_json(json.dumps(value, indent="\t", ensure_ascii=escaped)).value == value
