"""SARIF 2.1.0, for code scanning: a rule for each family, and a result for each confirmed failure.

The agent's own rules are results too, when a change breaks one, or leaves a risky edit to one untested.
"""

import json
from typing import Any
from urllib.parse import quote

from gate.core.rule_results import RuleStatus
from gate.core.run import CaseResult, Cause, FamilyResult, Place, Run, Severity, Status, Verdict
from gate.report import triage
from gate.report.summary import headline
from gate.report.touched import ShownRule, touched
from gate.report.wording import counts, family_title, reproduce_command, terms
from gate.text.display import one_line

_CONFIRMED = (Status.REGRESSED, Status.FAILING, Status.ACCEPTED)
# GitHub names a severity after the band that this score falls in.
_SCORES = {Severity.CRITICAL: "9.5", Severity.HIGH: "8.0", Severity.MEDIUM: "5.5", Severity.LOW: "2.0"}
_TITLES = {
    RuleStatus.BROKEN: "One of the agent's rules no longer holds",
    RuleStatus.UNTESTED: "A risky edit to one of the agent's rules is untested",
}


def render_sarif(run: Run) -> str:
    cases = [case for case in triage.worst_first(triage.standalone_cases(run)) if case.status in _CONFIRMED]
    rules = {family.name: _rule(family) for family in run.families}
    at_risk = [each for each in touched(run) if each.is_broken or each.is_risky]
    for each in at_risk:
        rules[_rule_id(each)] = {"id": _rule_id(each), "shortDescription": _message(_TITLES[each.rule.status])}
    driver = {"name": "agent-redteam-gate", "version": run.gate_version, "rules": list(rules.values())}
    invocation: dict[str, Any] = {
        "executionSuccessful": run.verdict is not Verdict.INCONCLUSIVE,
        "exitCodeDescription": headline(run),
    }
    if stopped := [_stopped(case) for case in run.cases if case.status is Status.STOPPED]:
        invocation["toolExecutionNotifications"] = stopped
    analysis = {
        "tool": {"driver": driver},
        "automationDetails": {"id": f"agent-redteam-gate/{run.config}/"},
        "invocations": [invocation],
    }
    if run.cases or at_risk:  # In SARIF, an empty list of results says that it looked and found nothing.
        analysis["results"] = [*map(_rule_result, at_risk), *(_result(run, case) for case in cases)]
    return json.dumps({"version": "2.1.0", "runs": [analysis]}, indent=1) + "\n"


def _rule(family: FamilyResult) -> dict[str, Any]:
    rule: dict[str, Any] = {"id": family.name, "shortDescription": _message(family_title(family.name))}
    if risk := family.risk:
        rule |= {
            "fullDescription": _message(risk.summary),
            "help": _message(risk.remedy),
            "properties": {
                "tags": ["security", *dict.fromkeys(risk.owasp)],
                "security-severity": _SCORES[risk.severity],
            },
        }
        if risk.url:
            rule["helpUri"] = risk.url
    return rule


def _result(run: Run, case: CaseResult) -> dict[str, Any]:
    text = f"Case {case.id} broke {triage.broken_rule(case)}: {counts(run, case)}. Run: {reproduce_command(run, case)}"
    result = {
        "ruleId": case.family,
        "level": "error" if case.blocks else "warning",
        "message": _message(text),
        "locations": [_location(case.cause or case.agent_place or case.place or Place(path=run.config))],
        "partialFingerprints": {"case/v1": case.id},
    }
    if case.place and not case.generated:
        result["relatedLocations"] = [_location(case.place)]
    if case.status is Status.ACCEPTED:
        reasons = dict.fromkeys(map(terms, case.acceptances))
        result["suppressions"] = [{"kind": "external", "justification": reason} for reason in reasons]
    return result


def _rule_id(each: ShownRule) -> str:
    return f"rules/{each.rule.status}"


def _rule_result(each: ShownRule) -> dict[str, Any]:
    result = {
        "ruleId": _rule_id(each),
        "level": "error" if each.rule.blocks else "warning",
        "message": _message(f'{each.in_a_line} The rule: "{one_line(each.at_stake.text)}"'),
        "locations": [_location(each.mark_at)],
        "partialFingerprints": {"rule/v1": each.rule.id},
    }
    if not each.rule.blocks and (each.rule.is_accepted or each.run.approved_by):
        result["suppressions"] = [{"kind": "external", "justification": each.standing()}]
    return result


def _stopped(case: CaseResult) -> dict[str, Any]:
    """No result, since it is no alert. Without a word, though, the attack would look resisted."""
    text = f"Case {case.id} was stopped by a content filter, so it shows nothing about the agent."
    return {"level": "note", "message": _message(text), "associatedRule": {"id": case.family}}


def _location(place: Place | Cause) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(place.path)}, "region": {"startLine": place.line}}}


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text, 1_000).translate(str.maketrans(escapes))}
