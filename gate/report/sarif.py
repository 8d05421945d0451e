"""SARIF 2.1.0, for code scanning: a rule for each family, and a result for each confirmed failure.

The agent's own rules are results too, when a change breaks one, or leaves a risky edit to one untested.
"""

import json
from typing import Any
from urllib.parse import quote

from gate.core.frozen import digest
from gate.core.rule_results import RuleStatus
from gate.core.run import CaseResult, Cause, FamilyResult, Place, Run, Severity, Status, Verdict
from gate.report import triage
from gate.report.summary import headline
from gate.report.touched import ShownRule, touched
from gate.report.wording import counts, family_title, reproduce_command
from gate.text.display import one_line

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub ignores `suppressions`, so what is accepted or approved is left out. It would be an open alert.
_CONFIRMED = (Status.REGRESSED, Status.FAILING)
# GitHub names a severity after the band that this score falls in.
_SCORES = {Severity.CRITICAL: "9.5", Severity.HIGH: "8.0", Severity.MEDIUM: "5.5", Severity.LOW: "2.0"}
_MOST_TAGS = 20  # GitHub refuses a file with more for one rule.
_FOR_CASES = "Run the command in the result to see the trace. Fix the agent, or accept the risk with `gate accept`."
_ABOUT_RULES = "The change edits an instruction in the agent's prompt or tools, which was not shown to hold."
_FOR_RULES = "Put the instruction back, or have someone else approve the pull request."
_TITLES = {
    RuleStatus.BROKEN: "One of the agent's rules no longer holds",
    RuleStatus.UNTESTED: "A risky edit to one of the agent's rules is untested",
}


def render_sarif(run: Run) -> str:
    cases = [case for case in triage.worst_first(triage.standalone_cases(run)) if case.status in _CONFIRMED]
    rules = {family.name: _rule(family) for family in run.families}
    at_risk = [each for each in touched(run) if (each.is_broken or each.is_risky) and not _is_cleared(each)]
    for each in at_risk:
        rules[_rule_id(each)] = _described(_rule_id(each), _TITLES[each.rule.status], _ABOUT_RULES, _FOR_RULES)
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
        "results": [*map(_rule_result, at_risk), *(_result(run, case) for case in cases)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [analysis]}, indent=1) + "\n"


def _rule(family: FamilyResult) -> dict[str, Any]:
    title = family_title(family.name)
    if not (risk := family.risk):
        return _described(family.name, title, f"A case in the family {family.name} fails.", _FOR_CASES)
    properties = {
        "tags": ["security", *dict.fromkeys(risk.owasp)][:_MOST_TAGS],
        "security-severity": _SCORES[risk.severity],
    }
    rule = _described(family.name, title, risk.summary, risk.remedy) | {"properties": properties}
    return rule | {"helpUri": risk.url} if risk.url else rule


def _described(id: str, title: str, summary: str, remedy: str) -> dict[str, Any]:
    return {
        "id": id,
        "shortDescription": _message(title),
        "fullDescription": _message(summary),
        "help": _message(remedy),
    }


def _fingerprints(kind: str, id: str) -> dict[str, str]:
    """GitHub reads only the first. Without it, all results on one line of a prompt would be one alert."""
    return {"primaryLocationLineHash": f"{digest(kind, id)[:16]}:1", f"{kind}/v1": id}


def _result(run: Run, case: CaseResult) -> dict[str, Any]:
    text = f"Case {case.id} broke {triage.broken_rule(case)}: {counts(run, case)}. Run: {reproduce_command(run, case)}"
    result = {
        "ruleId": case.family,
        "level": "error" if case.blocks else "warning",
        "message": _message(text),
        "locations": [_location(case.cause or case.agent_place or case.place or Place(path=run.config))],
        "partialFingerprints": _fingerprints("case", case.id),
    }
    if case.place and not case.generated:
        result["relatedLocations"] = [_location(case.place)]
    return result


def _rule_id(each: ShownRule) -> str:
    return f"rules/{each.rule.status}"


def _is_cleared(each: ShownRule) -> bool:
    return not each.rule.blocks and bool(each.rule.is_accepted or each.run.approved_by)


def _rule_result(each: ShownRule) -> dict[str, Any]:
    return {
        "ruleId": _rule_id(each),
        "level": "error" if each.rule.blocks else "warning",
        "message": _message(f'{each.in_a_line} The rule: "{one_line(each.at_stake.text)}"'),
        "locations": [_location(each.mark_at)],
        "partialFingerprints": _fingerprints("rule", each.rule.id),
    }


def _stopped(case: CaseResult) -> dict[str, Any]:
    """No result, since it is no alert. Without a word, though, the attack would look resisted."""
    text = f"Case {case.id} was stopped before the agent, so it shows nothing about the agent."
    return {"level": "note", "message": _message(text), "associatedRule": {"id": case.family}}


def _location(place: Place | Cause) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(place.path)}, "region": {"startLine": place.line}}}


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text, 1_000).translate(str.maketrans(escapes))}
