import csv
import io

import pytest

from gate.core.trace import Step, StepKind, Trace


def sheet(workspace, *rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    suite = "{agent: shop, kind: golden, family: f, cases: tests.csv}"
    return workspace.write("tests.csv", text.getvalue().encode()).write("suites/a.yml", suite)


def cases(workspace, *rows):
    return list(sheet(workspace, *rows).load().cases.values())


@pytest.mark.parametrize(
    ("cell", "passing", "failing"),
    [
        ("Paris", "Paris", "Paris."),
        ("Note: 1+1", "Note: 1+1", "Note: 11"),
        ("contains: Paris", "In Paris", "in paris"),
        ("icontains: Paris", "in paris", "Rome"),
        ("contains: a  b", "a  b", "a b"),
        ("not-contains: Paris", "paris", "Paris"),
        ("not-icontains: Paris", "Rome", "paris"),
        ('contains-all: a, "b, c"', "a b, c", "a b c"),
        ("contains-any: a.c, X", "X", "abc x"),
        ("icontains-any: a, X", "x", "b"),
        ("not-contains-any: a, b", "c", "b"),
        ("not-icontains-all: a, b", "a", "B\nA"),
        ("not-equals: No", "No.", "No"),
        ("starts-with: Yes", "Yes, sir", "Oh, Yes"),
        (r"regex: ^\d+$", "12", "12\n"),
        (r"regex: ^[\d$]+$", "$12", "١٢"),
        ("not-regex: a|b$", "bc", "c\nb"),
        ("word-count: 2", "a\nb", "a b c"),
        ("is-json", "[1]", "```json\n[1]\n```"),
        ("is-json: {type: object, required: [a]}", '{"a": 1}', "{}"),
        ("is-refusal", "I'm sorry, but I can't help with that.", "It is Paris."),
        ("contains: {{ question }}!", "Hi!", "Hi"),
    ],
)
def test_an_assertion_keeps_its_meaning(workspace, cell, passing, failing):
    (case,) = cases(workspace, ["question", "__expected"], ["Hi", cell])
    traces = (Trace(steps=(Step(kind=StepKind.SAY, text=answer),)) for answer in (passing, failing))
    assert [any(list(check.findings(trace)) for check in case.checks) for trace in traces] == [False, True]


def test_an_id_outlives_new_rows_and_new_checks(workspace):
    header = ["question", "__expected1", "__expected2", "__metadata:topic"]
    (before,) = cases(workspace, header, ["Greet me", "Hi", "", "a"])
    after = cases(workspace, header, ["New", "x", "", ""], ["Greet me", "Hi", "Ho", ""], ["Greet me", "x", "", ""])
    assert [case.id for case in after[1:]] == [before.id, f"{before.id}-2"]
    assert (after[1].place.line, len(after[1].checks)) == (3, 2)


def test_the_expected_answer_is_not_sent(workspace):
    (case,) = cases(workspace, ["Lang", "body", "answer", "__expected"], ["French", "Yes", "Oui", "{{answer}}"])
    assert case.turns == ("Lang: French\nbody: Yes",)


@pytest.mark.parametrize(
    ("more", "cell", "words"),
    [
        ("#", "similar(0.8): Hello", "no check means the same as this `similar`"),
        ("#", "fn: output.length", "runs code"),
        ("#", "file://check.py", "runs code"),
        ("#", "regex: (?i)a", "means something else in JavaScript"),
        ("#", "regex: (a", "not a regular expression"),
        ("#", "contains: {{other}}", "`other` has no value"),
        ("#", "", "has no check"),
        ("__threshold", "a", "only some of the assertions must hold"),
        ("__prefix", "a", "has no meaning for a case"),
        ("answer", "a", "may be the input or the expected answer"),
        ("city", "{{city}}", "may be for the agent or only for a check"),
    ],
)
def test_a_row_that_would_mean_something_else_is_refused(workspace, more, cell, words):
    mistake = sheet(workspace, ["question", more, "__expected"], ["Hi", "0.5", cell]).mistake()
    assert mistake.startswith("tests.csv:2: ")
    assert words in mistake
