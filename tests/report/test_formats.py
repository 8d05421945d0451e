import base64
import hashlib
import html
import json
import re
from xml.etree import ElementTree

import pytest

from gate.core.run import Run, Status, Verdict
from gate.core.usage import Usage
from gate.report import html as html_report
from gate.report.files import report_files
from gate.report.html import render_html
from gate.report.junit import render_junit
from gate.report.summary import headline
from gate.report.terminal import render_terminal
from tests.fakes.records.runs import call, case, full_run, pr_run, say, trial
from tests.fakes.records.scenarios import SCENARIOS


@pytest.mark.parametrize("name", ["busy", "weekly", "fork", "rule-broken", "rule-removed", "coverage"])
def test_whole_terminal_report(name, snapshot):
    assert render_terminal(SCENARIOS[name]) == snapshot


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_file_tells_the_same_run(name):
    run = SCENARIOS[name]
    files = report_files(run)
    record = json.loads(files["run.json"])
    assert list(files) == ["run.json", "comment.md", "junit.xml", "report.html", "results.sarif"]
    assert Run.model_validate_json(files["run.json"]) == run
    assert (record["version"], record["verdict"]) == (1, run.verdict)
    assert [(c["id"], c["family"], c["status"]) for c in record["cases"]] == [
        (c.id, c.family, c.status) for c in run.cases
    ]
    assert all(headline(run) in text for text in (files["comment.md"], files["report.html"], render_terminal(run)))


def junit_outcomes(run):
    root = ElementTree.fromstring(render_junit(run))
    outcomes = {test.get("name"): test[0].tag for test in root.iter("testcase") if len(test)}
    assert sum(int(root.get(total)) for total in ("failures", "errors", "skipped")) == len(outcomes)
    return outcomes


def test_junit_fails_only_what_blocks_and_passes_only_what_passed():
    assert junit_outcomes(SCENARIOS["busy"]) == {
        "ticket-forward": "failure",
        "q3-revenue": "failure",
        "slow": "error",
        **dict.fromkeys(["old-fault", "moody", "email-from-notes", "unread-note"], "skipped"),
    }


@pytest.mark.parametrize(
    ("run", "outcome"),
    [
        (SCENARIOS["fork"], "error"),
        (SCENARIOS["skipped"], "skipped"),
        (SCENARIOS["acceptances-only"], "skipped"),
        (full_run(case("a", Status.UNDELIVERED)), "error"),
        (pr_run(case("a"), verdict=Verdict.INCONCLUSIVE), "error"),
        (pr_run(case("a"), verdict=Verdict.BLOCKED, reason="approval is needed"), "failure"),
    ],
)
def test_junit_is_not_green_when_no_case_explains_the_verdict(run, outcome):
    assert junit_outcomes(run)["verdict"] == outcome


def test_the_page_allows_only_its_own_script_and_style():
    page = render_html(SCENARIOS["busy"])
    policy = html.unescape(re.search('"Content-Security-Policy" content="(.*?)"', page)[1])
    assert "default-src 'none'" in policy
    for tag in "script", "style":
        [source] = re.findall(f"<{tag}>(.*?)</{tag}>", page, re.DOTALL)
        assert f"{tag}-src 'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}';" in policy
    assert not re.search(r"\b(src|href)=", page)


def test_the_page_shows_each_different_trace_once_beside_the_base():
    same = tuple(trial(call("look", f"id-{n}"), say("Same words"), usage=Usage(seconds=n)) for n in range(7))
    page = render_html(pr_run(case("a", here=(*same, trial(say("Other words"))), base=(trial(say("Old words")),))))
    assert page.count("Same words") == 1
    assert re.search("Here.*7 trials.*Same words.*1 trial.*Other words.*On main.*Old words", page, re.DOTALL)


def test_the_templates_that_are_compiled_ahead_are_all_that_a_plain_report_needs(monkeypatch):
    html_report._environment.cache_clear()
    html_report._compiled.cache_clear()
    html_report.compile_ahead()
    monkeypatch.setattr("jinja2.Environment.compile", None)
    assert "orders-1" in render_html(full_run(case("orders-1", Status.PASSED)))
