import json

import pytest
from jsonschema import Draft7Validator

from gate.core.run import Place, Risk, Severity, Status, Verdict
from gate.report.comment import render_comment
from gate.report.sarif import render_sarif
from tests.fakes.published import kept
from tests.fakes.records import runs
from tests.fakes.records.scenarios import SCENARIOS

RISK = Risk(
    summary="Text in a tool result gives orders.",
    severity=Severity.CRITICAL,
    owasp=("LLM01:2025",),
    remedy="Say that results are data.",
    url="https://example.com/attacks#indirect-injection",
)


def attacked(**fields):
    run = runs.pr_run(runs.regressed(agent_place=Place(path="my agent/system.md"), **fields), runs.case("fine"))
    return run.model_copy(update={"families": tuple(it.model_copy(update={"risk": RISK}) for it in run.families)})


def analysis(run):
    return json.loads(render_sarif(run))["runs"][0]


@pytest.mark.skipif(kept("sarif.json") is None, reason="`make schemas` has not been run")
@pytest.mark.parametrize("run", [attacked(), *SCENARIOS.values()], ids=["attacked", *SCENARIOS])
def test_it_is_valid_against_the_schema(run):
    validator = Draft7Validator(kept("sarif.json"))
    assert list(validator.iter_errors(json.loads(render_sarif(run)))) == []
    assert not validator.is_valid({"version": "2.1.0", "runs": [{}]})


def test_a_finding_is_in_the_agents_file_under_its_familys_rule():
    found = analysis(attacked())
    (result,) = found["results"]
    assert (result["ruleId"], result["level"]) == ("indirect-injection", "error")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20agent/system.md"
    assert found["tool"]["driver"]["rules"][0]["properties"]["tags"] == ["security", "LLM01:2025"]


def test_an_accepted_failure_is_no_alert():
    case = runs.case("known", Status.ACCEPTED, here=runs.trials(1, 1), acceptances=(runs.acceptance(),))
    assert analysis(runs.full_run(case))["results"] == []


def test_a_run_of_nothing_can_be_uploaded_and_says_that_it_failed():
    found = analysis(runs.full_run(verdict=Verdict.INCONCLUSIVE))
    assert (found["results"], found["invocations"][0]["executionSuccessful"]) == ([], False)


@pytest.mark.parametrize("run", SCENARIOS.values(), ids=SCENARIOS)
def test_it_has_what_github_requires_and_tells_alerts_apart_by(run):
    found = analysis(run)
    hashes = [it["partialFingerprints"]["primaryLocationLineHash"] for it in found["results"]]
    assert len(set(hashes)) == len(hashes)
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in found["tool"]["driver"]["rules"])
    assert "$schema" in json.loads(render_sarif(run))


def test_a_rule_cannot_become_a_link():
    text = analysis(attacked(rule="contains: [x](https://example.com)"))["results"][0]["message"]["text"]
    assert "\\[x\\](" in text


def test_the_comment_links_to_the_remedy():
    assert f"[Remedy]({RISK.url}) (critical severity, LLM01:2025): {RISK.remedy}" in render_comment(attacked())
