"""What a change does to the agent's own rules, in each format."""

import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from gate.core.rule_results import Coverage, PlacedRule, ProbeAim
from gate.core.run import AcceptanceNews, AcceptanceNote, Base, Loosening, Verdict
from gate.core.trace import NO_ANSWER
from gate.github.outcome import annotations_of
from gate.privacy.redact import publishable
from gate.report.comment import MAX_BYTES, render_comment
from gate.report.files import report_files
from gate.report.html import render_html
from gate.report.junit import render_junit
from gate.report.sarif import render_sarif
from gate.report.summary import headline
from gate.report.terminal import render_terminal
from gate.report.touched import touched
from tests.fakes.records import runs
from tests.fakes.records.coverage import covered, prompt_line
from tests.fakes.records.rules import (
    DECLINED,
    PAID,
    RULE,
    broken,
    held,
    overriding,
    paid,
    probe,
    removed,
    rules_run,
    untested,
)
from tests.fakes.records.scenarios import SCENARIOS
from tests.report.test_untrusted_text import OUR_TAGS, SEEDED, TEXTS, Page, rendered

_ACCEPTED = AcceptanceNote(news=AcceptanceNews.ADDED, acceptance=runs.acceptance(RULE, owner="Maria"))


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (
            rules_run([broken(), broken(line=43, text="Other."), removed()], paid()),
            "Blocked: 2 rules no longer hold (policy.md:41 and policy.md:43); "
            "the removed rule at policy.md:12 is untested, and needs approval",
        ),
        (
            rules_run([removed(), untested(risk="has a number changed", blocks=True)]),
            "Blocked: 2 removed or changed rules are untested, and need approval",
        ),
        (
            rules_run([broken()], paid(), runs.regressed(), loosenings=(Loosening(text="A case is removed."),)),
            "Blocked: policy.md:41 no longer holds; 1 new failure in indirect injection; "
            "this change loosens the gate, and needs approval",
        ),
        (
            rules_run([broken(blocks=False, is_accepted=True), held()], paid(blocks=False)),
            "Passed: policy.md:41 no longer holds (accepted); no other new failures, 1 of 2 cases passing; 1 rule held",
        ),
        (
            rules_run([removed(blocks=False), untested()]),
            "Passed: no new failures, 1 of 1 case passing; 2 rules untested",
        ),
        (runs.pr_run(rules=(untested(),)), "Skipped: no case was run; 1 rule untested"),
    ],
)
def test_the_heading(run, expected):
    assert headline(run) == expected


_SILENT = runs.trial(runs.user("Refund it."), findings=[runs.finding("", None, NO_ANSWER)])
_RUDE = runs.trial(runs.user("Refund it."), runs.say("No."), findings=[runs.finding("", 1, "contains: sorry")])


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (
            rules_run([broken()], paid(), probes=(probe(kept=""),)),
            "Main kept to it in 6 of 6 trials; this change broke it in 6 of 6.",
        ),
        (
            rules_run([broken()], paid(), probes=(probe(broken=" ", aim=ProbeAim.ALLOWS),)),
            "Main did what the rule allows in 6 of 6 trials; this change failed to in 6 of 6.",
        ),
        (
            rules_run([broken()], paid(here=(_SILENT,) * 5, rule=NO_ANSWER)),
            "Main answered in 6 of 6 trials; this change gave no answer in 5 of 5.",
        ),
        (
            rules_run([broken()], paid(here=(PAID, PAID, _RUDE, DECLINED)), base=Base(ref="release/2")),
            "The base (release/2) declined to refund $250 in 6 of 6 trials; this change paid it in 2 of 4.",
        ),
        (
            rules_run([broken("cap")], paid("cap", family="sentinel", base=(_RUDE, _RUDE, PAID))),
            "Main passed never_calls: refund where args.amount > 100 in case cap in 2 of 3 trials; "
            "this change failed it in 6 of 6.",
        ),
    ],
)
def test_the_evidence_claims_only_what_was_counted(run, expected):
    assert touched(run)[0].evidence() == expected


def test_an_accepted_rule_stays_in_sight_with_its_terms():
    run = rules_run([broken(blocks=False, is_accepted=True)], paid(blocks=False), acceptance_notes=(_ACCEPTED,))
    unfolded = render_comment(run).partition("<details")[0]
    assert "this change paid it" in unfolded
    assert "Accepted by Maria, until 2027-02-15" in unfolded


def test_approval_is_not_offered_while_a_case_of_the_users_own_fails_too():
    run = rules_run([broken(cases=(f"{RULE}/1", "cap"))], paid(), paid("cap", family="sentinel"))
    assert touched(run)[0].standing().startswith("Approval does not clear this.")


def test_a_probe_that_blocks_for_no_listed_rule_is_not_lost():
    run = rules_run([], paid())
    assert "1 new failure in probes" in headline(run)
    assert "accepted:" not in render_comment(run)
    assert f"Reproduce: gate run --case {RULE}/1\n" in render_terminal(run)
    assert f"--case {RULE}/1 --probes out/run.json\n" in render_terminal(run, run_file="out/run.json")


def test_withheld_traces_leave_the_rule_and_the_counts():
    run = publishable(SCENARIOS["rule-broken"], secrets=[], patterns=[], traces=False)
    for text in [*report_files(run).values(), render_terminal(run)]:
        assert not re.search(r"espresso|250|paid it|--adopt|--probes", text)
    assert "Main kept to it in 6 of 6 trials" in render_comment(run)
    assert "- Never refund more than $100" in render_comment(run)


def run_about(said, written):
    """`said` is wherever a model's words go, and `written` wherever a pull request's do."""
    history = runs.user(said), runs.call(said, a=said), runs.result(said, said), runs.say(said)
    good = runs.trial(runs.user(said), runs.say(said), history=history)
    bad = runs.trial(runs.user(said), runs.call(said), findings=[runs.finding(said, 1, said)], history=history)
    own = {"path": written, "text": f"x{written}", "tool": written}
    rules = [
        overriding(**own | {"overrides": PlacedRule(line=1, **own)}),
        broken(written, **own, id=written, new_text=f"x{written}"),
        removed(**own, why_untested=written),
        held(**own, shown_by=written),
    ]
    return rules_run(
        rules,
        paid(here=(bad,), base=(good,), rule=said),
        paid(written, family="sentinel", here=(bad,), base=(good,), rule=said),
        probes=(probe(kept=said, broken=said),),
        base=Base(ref=written),
        coverage=Coverage(rules=(covered(1, written, path=written),), lines=(prompt_line((written, 0)),)),
    )


_HARMLESS = run_about("zebra", "name")
_PAGE_TAGS = set(Page(report_files(_HARMLESS)["report.html"]).tags)


@settings(SEEDED, max_examples=40)
@given(TEXTS, TEXTS)
def test_rules_and_probes_stay_text(said, written):
    run = publishable(run_about(said, written), secrets=[], patterns=[], traces=True)
    files = report_files(run)
    page = rendered(files["comment.md"])
    names = [tag[0] for tag in page.tags]
    assert set(names) <= OUR_TAGS | {"tr", "th", "td"}
    assert [names.count(tag) for tag in ("h2", "table", "td")] == [1, 3, 18]
    assert not re.search(r"@|#\d|GH-\d|://|:smile:", page.prose)
    assert set(Page(files["report.html"]).tags) <= _PAGE_TAGS
    assert not re.search(r"(?m)^\s*::|##\[|[\x00-\x08\x0b-\x1f]", render_terminal(run))
    assert ElementTree.fromstring(files["junit.xml"].encode()).get("failures") == "5"


def test_the_heading_has_no_model_text():
    assert "zebra" not in headline(_HARMLESS)


@pytest.mark.parametrize("filler", ["&", "😀", "`"])
def test_a_rewrite_of_everything_fits_and_is_counted(filler):
    run = run_about(filler * 2_000, filler * 2_000)
    comment = render_comment(run.model_copy(update={"rules": run.rules * 40}))
    assert len(comment.encode()) < MAX_BYTES
    assert comment.count("<details") == comment.count("</details>")
    assert "40 removed rules are untested" in comment


def test_junit_passes_only_a_rule_that_held():
    run = rules_run([held(), untested(), removed()])
    tests = ElementTree.fromstring(render_junit(run)).iterfind("testsuite[@name='rules']/testcase")
    assert {test.get("line"): [each.tag for each in test] for test in tests} == {
        "12": ["failure"],
        "9": ["skipped"],
        "7": [],
    }
    assert 'name="verdict"' not in render_junit(run)


def test_sarif_has_one_alert_for_a_rule_and_none_for_its_probe():
    def results(run):
        found = json.loads(render_sarif(run))["runs"][0]["results"]
        lines = (each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in found)
        return [(it["ruleId"], it["level"], line) for it, line in zip(found, lines, strict=True)]

    assert results(SCENARIOS["rule-broken"]) == [("rules/broken", "error", 41)]
    assert results(SCENARIOS["rule-approved"]) == []
    assert results(runs.pr_run(rules=(removed(),), verdict=Verdict.BLOCKED)) == [("rules/untested", "error", 12)]


def test_each_rule_that_did_not_hold_is_marked_once():
    _, *marks = annotations_of(rules_run([held(), untested(), removed(), broken()], paid()))
    assert [(mark.level, mark.place.line) for mark in marks] == [("error", 41), ("error", 12), ("notice", 9)]
    assert "this change paid it in 6 of 6" in marks[0].message
    assert "Approval is needed" in marks[1].message


def test_the_page_shows_every_rule_and_a_broken_ones_history_once():
    rules = render_html(SCENARIOS["rule-broken"]).partition("<table")[0]
    assert re.findall(r'<b class="\w+">(\w+)</b> <strong>(.*?)</strong>', rules) == [
        ("broken", "policy.md:41 no longer holds."),
        ("untested", "policy.md:9 is changed."),
        ("held", "policy.md:7 is changed."),
    ]
    assert [rules.count(text) for text in ("espresso", "I have asked a manager", "amount=250")] == [1, 1, 1]
    assert "edits the gate itself" not in rules


def test_the_page_of_a_weekly_run_has_the_marked_prompt():
    page = render_html(SCENARIOS["coverage"])
    assert "Coverage: 1 of 4 rules is protected" in page
    assert page.count('<div class="row">') == 7
