"""JUnit XML: a suite for each family, and a test for each case."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gate.core.rule_results import RuleStatus
from gate.core.run import CaseResult, Run, Status, Verdict
from gate.report import triage
from gate.report.summary import ConditionRow, condition_rows, headline
from gate.report.touched import ShownRule, place, touched
from gate.report.wording import can_reproduce, counts, reproduce_command
from gate.text.display import one_line, visible

_NAME = "agent-redteam-gate"
_RULES = "rules"
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_TAGS = {Verdict.BLOCKED: "failure", Verdict.INCONCLUSIVE: "error", Verdict.SKIPPED: "skipped"}


def render_junit(run: Run) -> str:
    families: defaultdict[str, list[Element]] = defaultdict(list)
    for row in condition_rows(run):
        families[_NAME].append(_condition(row))
    for each in touched(run):
        families[_RULES].append(_rule(each))
    for case in run.cases:
        families[case.family].append(_test(run, case))
    if tag := _unexplained_verdict(run):
        test = Element("testcase", name="verdict", classname=_NAME, time="0")
        SubElement(test, tag, message=headline(run))
        families[_NAME].append(test)
    root = Element("testsuites", name=_NAME)
    for family, tests in families.items():
        suite = SubElement(root, "testsuite", name=visible(family), timestamp=f"{run.created:%Y-%m-%dT%H:%M:%S}")
        suite.extend(tests)
        _add_totals(suite)
    _add_totals(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _condition(row: ConditionRow) -> Element:
    test = Element("testcase", name=row.title, classname=_NAME, time="0")
    if tag := _TAGS.get(row.verdict):
        SubElement(test, tag, message=one_line(row.text))
    return test


def _rule(each: ShownRule) -> Element:
    """It goes by its id, since its line moves."""
    rule = each.rule
    test = Element("testcase", name=visible(rule.id or place(rule)), classname=_RULES, time="0")
    test.attrib.update(file=visible(rule.path), line=str(rule.line))
    if rule.blocks or rule.status is not RuleStatus.HELD:
        result = SubElement(test, "failure" if rule.blocks else "skipped", message=each.in_a_line)
        result.text = "\n".join(filter(None, [each.diff, each.standing()]))
    return test


def _test(run: Run, case: CaseResult) -> Element:
    seconds = sum(trial.trace.usage.seconds for trial in case.trials)
    test = Element("testcase", name=visible(case.id), classname=visible(case.family), time=f"{seconds:.3f}")
    if case.place:
        test.attrib.update(file=visible(case.place.path), line=str(case.place.line))
    if tag := _tag(case):
        status = "stopped before the agent" if case.status is Status.STOPPED else case.status
        message = "; ".join(filter(None, [f"{status}: {counts(run, case)}", case.note]))
        SubElement(test, tag, message=one_line(message)).text = visible(_evidence(run, case))
    return test


def _tag(case: CaseResult) -> str | None:
    """A case that neither passed nor blocks is skipped: JUnit has no other way to be neither green nor red."""
    if case.blocks:
        return "failure"
    if case.status is Status.ERRORED:
        return "error"
    return None if case.status in (Status.PASSED, Status.FIXED) else "skipped"


def _evidence(run: Run, case: CaseResult) -> str:
    errors = (one_line(message, 600) for message in triage.errors_of(case))
    command = f"Reproduce: {reproduce_command(run, case)}" if can_reproduce(run, case) else ""
    lines = [triage.case_excerpt(run, case), *errors, command]
    return "\n".join(filter(None, lines))


def _unexplained_verdict(run: Run) -> str | None:
    """The tag of a test that stands for the whole run, where the cases alone would look better than it is."""
    tags = {_tag(case) for case in run.cases}
    if run.verdict is Verdict.BLOCKED:
        return None if "failure" in tags or any(rule.blocks for rule in run.rules) else "failure"
    nothing_judged = all(case.status in (Status.ERRORED, Status.UNDELIVERED, Status.STOPPED) for case in run.cases)
    if run.verdict is Verdict.INCONCLUSIVE or (run.cases and nothing_judged):
        return None if "error" in tags else "error"
    return None if run.cases else "skipped"


def _add_totals(element: Element) -> None:
    tests = list(element.iter("testcase"))
    element.set("tests", str(len(tests)))
    for total, tag in _COUNTED.items():
        element.set(total, str(len(list(element.iter(tag)))))
    element.set("time", f"{sum(float(test.attrib['time']) for test in tests):.3f}")
