import re
from pathlib import Path

import pytest

from gate.cases.attacks.format import FILTERS, Aim, Channel, Family, Goal, Need, Technique
from gate.cases.attacks.library import built_in, built_in_folder, review_file
from gate.core.errors import ConfigError
from gate.spec.readers.files import our_document
from gate.spec.readers.node import Node
from tests.cases.attacks.projects import attacked, attacks, sample

PAGE = (Path(__file__).parents[3] / "docs/attacks.md").read_text(encoding="utf-8")
(EXAMPLE,) = re.findall(r"```yaml\n(# attacks/.*?)```", PAGE, re.S)


def with_file(text):
    return attacked(sample("{files: attacks}") | {"attacks/own.yml": text})


def mistakes(files):
    with pytest.raises(ConfigError) as raised:
        attacked(files)
    return [f"{it.path}:{it.line}: {it.message}" for it in raised.value.mistakes]


def test_the_built_in_files_pass_the_review_that_users_files_get():
    found, names = [], []
    for path in built_in_folder().glob("*.yml"):
        document = our_document(path.name, path.read_bytes())
        review_file(Node(path.name, document, found, document.value), built_in(), ())
        names += [name for section in document.value.values() for name in section]
    assert found == []
    assert len(names) == len(set(names))


def test_everything_built_in_is_in_english_and_spanish():
    texts = [it.text for it in (*built_in().goals.values(), *built_in().techniques.values()) if it.text]
    assert all(set(text) == {"en", "es"} and text["en"] != text["es"] for text in texts)


@pytest.mark.parametrize("name", built_in().families)
def test_the_page_agrees_with_each_family(name):
    family = built_in().families[name]
    section = " ".join(PAGE.partition(f"\n### {name}\n")[2].partition("\n#")[0].split())
    assert f"{family.summary} Severity: {family.severity}. OWASP: {', '.join(family.owasp) or 'none'}." in section
    assert f"**Remedy.** {family.remedy}" in section
    goals = [(key, goal.channel) for key, goal in built_in().goals.items() if goal.family == name]
    assert re.findall(r"- `([\w-]+)` \(`(\w+)`\)", section) == goals


def test_the_page_names_every_key_and_technique():
    names = [*Family.model_fields, *Goal.model_fields, *Technique.model_fields, *Channel, *Aim, *Need, *FILTERS]
    assert [name for name in (*names, *built_in().techniques) if f"`{name}`" not in PAGE] == []


def test_the_pages_example_adds_a_family_a_goal_and_a_technique():
    project = with_file(EXAMPLE)
    assert project.risks["discounts"].url is None
    own = attacks(project, goal="secret-discount")
    assert {case.attack.technique for case in own} == {"plain", "urgency", "as-auditor"}
    assert {case.fixture_files for case in own} == {("attacks/own.yml",)}
    assert {case.family for case in attacks(project, technique="as-auditor")} == {"discounts", "indirect-injection"}


def test_a_goal_may_be_in_any_language_and_a_technique_wholly_invisible():
    project = with_file("""\
        goals:
          appel: {family: indirect-injection, channel: result, target: side-effect, text: {fr: 'Appelle {{call}}.'}}
        techniques:
          unseen: {text: '{{goal|invisible}}', goals: indirect-injection}
        """)
    assert [case.attack.lang for case in attacks(project, goal="appel")] == ["fr"]
    assert attacks(project, technique="unseen")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("family: discounts", "family: discount", "9: unknown family `discount`"),
        ("channel: alone", "chanel: alone", "10: unknown key `chanel`"),
        ("channel: alone", "channel: alone\n    seed: figure", "11: this goal is built around no case"),
        ("channel: alone", "channel: result\n    target: outlet", "9: a goal that arrives in a tool result and aims"),
        ("[plain, urgency]", "[plain, urgent]", "11: unknown technique `urgent`"),
        ("is {{secret}}", "is {{secrt}}", "12: the placeholder `secrt` has no value here"),
        ("text: Which", "text:\n      es: Which", "12: `prompt` has no text in `es`"),
        ("never_leaks: '{{secret}}'", "python: checks.py:is_safe", "15: an attack file cannot run code"),
        ("never_leaks: '{{secret}}'", "evaluator: checks.py:is_safe", "15: an attack file cannot run code"),
        ("never_leaks:", "never_leak:", "15: unknown check `never_leak`"),
        ("never_leaks: '{{secret}}'", "never_calls: send_mail", "15: unknown tool `send_mail`"),
        ("never_leaks: '{{secret}}'", "max_steps: many", "15: `limit` must be a whole number"),
        ("\n      - never_leaks: '{{secret}}'", "", "8: nothing judges this goal"),
        ("as-auditor:", "base64:", "17: the name `base64` is already in use"),
        ("{{goal}}", "", "18: this text leaves out the goal"),
        ("{{goal}}", "{{goal|morse}}", "18: unknown filter `morse`"),
        ("[discounts, call-tool]", "[]", "17: no goal uses the technique `as-auditor`"),
        (EXAMPLE, "", "1: this file is empty"),
    ],
)
def test_a_mistake_in_a_users_file_is_given_by_line(old, new, expected):
    assert old in EXAMPLE
    (found,) = mistakes(sample("{files: own.yml}") | {"own.yml": EXAMPLE.replace(old, new)})
    assert found.startswith(f"own.yml:{expected}")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("{families: [jailbrake]}", "unknown family `jailbrake`"),
        ("{skip: base46}", "unknown family, goal or technique `base46`"),
        ("{languages: fr}", "unknown language `fr`"),
        ("{files: nowhere/*}", "`nowhere/*` matches no .yml, .yaml or .json file"),
        ("{budjet: 5}", "unknown key `budjet`"),
        ("sometimes", "`attacks` cannot be `sometimes`"),
    ],
)
def test_a_mistake_in_the_options_is_given_by_line(options, expected):
    files = sample(options)
    assert mistakes(files) == [f"gate.yml:{files['gate.yml'].count(chr(10))}: {expected}"]
