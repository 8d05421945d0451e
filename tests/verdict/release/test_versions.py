from datetime import date

import pytest

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from gate.verdict.release.versions import fingerprints, golden_sets

ONE = "- {id: one, input: Hi, expect: [contains: a, contains: b], source: failure}\n"
TWO = "- {id: two, input: Bye, expect: [contains: c]}\n"
FIRST = "- {tool: look, args: {id: 1}, result: {a: 1, b: 2}}\n"
SECOND = "- {tool: look, args: {id: 2}, result: x}\n"


def project(cases=ONE + TWO, fixtures=FIRST + SECOND, header="", prompt="Help.", tools="[{name: look}]"):
    files = {
        "gate.yml": "{version: 1, model: m, agents: {a: {prompt: p.md, tools: t.yml}}, suites: s.yml}",
        "s.yml": f"agent: a\nkind: golden\nfamily: f\nfixtures: f.yml\n{header}cases:\n{cases}",
        "p.md": prompt,
        "t.yml": tools,
        "f.yml": fixtures,
    }
    return load_project(Overlay({path: text.encode() for path, text in files.items()}), "gate.yml")


def golden(**edits):
    return golden_sets(project(**edits))[0]


@pytest.mark.parametrize(
    "edits",
    [
        {"cases": f"{TWO}# A comment.\n{ONE}"},
        {"cases": ONE.replace("a, contains: b", "b, contains: a") + TWO},
        {"fixtures": SECOND + FIRST.replace("a: 1, b: 2", "b: 2, a: 1")},
        {"header": "reviewed: 2027-01-01\nsource: production\n"},
        {"prompt": "Help more."},
    ],
)
def test_the_version_ignores_comments_order_and_labels(edits):
    assert golden(**edits).version == golden().version


@pytest.mark.parametrize(
    "edits",
    [
        {"cases": ONE},
        {"cases": ONE + TWO.replace("Bye", "Later")},
        {"cases": ONE + TWO.replace("contains: c", "not_contains: c")},
        {"fixtures": FIRST + SECOND.replace("x", "y")},
    ],
)
def test_the_version_follows_cases_and_fixtures(edits):
    assert golden(**edits).version != golden().version


def test_the_order_of_fixtures_for_one_call_is_content():
    rival = SECOND.replace("x", "y")
    assert golden(fixtures=SECOND + rival).version != golden(fixtures=rival + SECOND).version


def test_a_suite_gives_the_default_source():
    assert golden().sources == {"failure": 1}
    assert golden(header="source: production\n").sources == {"failure": 1, "production": 1}


@pytest.mark.parametrize("header", ["source: guess\n", "reviewed: lately\n"])
def test_a_wrong_source_or_date_is_a_mistake_at_its_line(header):
    with pytest.raises(ConfigError, match=r"s\.yml:5"):
        project(header=header)


@pytest.mark.parametrize(
    ("reviewed", "is_due"), [("2027-03-01", False), ("28 Feb 2027", True), ("2027-04-01", False), ("2028-01-01", True)]
)
def test_a_review_lasts_a_month(reviewed, is_due):
    assert golden(header=f"reviewed: {reviewed}\n").is_due(date(2027, 3, 31)) is is_due


@pytest.mark.parametrize(
    "edit", [{"prompt": "Help more."}, {"tools": "[{name: look, description: Looks.}]"}, {"fixtures": FIRST}]
)
def test_each_part_of_an_agent_has_its_own_fingerprint(edit):
    [before], [after] = fingerprints(project()), fingerprints(project(**edit))
    assert [key for key, value in before if value != getattr(after, key)] == list(edit)
