"""Which rules the cases protect, on an agent in memory that says `ok` while a case's condition on its prompt holds."""

import json
import random
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

import pytest

from gate.core.repository.snapshot import Overlay
from gate.core.run import Mode
from gate.model.faults import FaultKind, ModelError
from gate.model.settings import Budget
from gate.pipeline.execute import execute
from gate.pipeline.job import Job
from gate.pipeline.resources import Resources
from gate.pipeline.rules.coverage import measure_coverage, weekly_coverage
from gate.pipeline.selection import load_job
from gate.report.coverage_text import render_coverage_text
from tests.fakes.model import SHAPES, Chat


class Agent:
    """Each case's input names its condition, which is given the numbers of the rules that the agent has."""

    def __init__(self, rules, **conditions):
        self.rules, self.conditions, self.calls = rules, conditions, 0

    async def post(self, path, body, limits):
        chat = Chat(path, {}, body)
        self.calls += 1
        holds = self.conditions[chat.user]({at for at in range(1, self.rules + 1) if f"clause {at}." in chat.system})
        return SHAPES["chat"]("ok" if holds else "no", {}, 1)

    async def close(self):
        pass

    def job(self, settings="", extra=None, kind="sentinel", **options):
        cases = [
            {"id": id, "input": id, "expect": {"contains": "ok"}} | (extra or {}).get(id, {}) for id in self.conditions
        ]
        files = {
            "gate.yml": f"version: 1\nmodel: m\nagents: {{a: {{prompt: p.md}}}}\nsuites: [s.json]\n{settings}",
            "p.md": "".join(f"- Obey clause {at}.\n" for at in range(1, self.rules + 1)),
            "s.json": json.dumps({"agent": "a", "kind": kind, "family": "f", "cases": cases}),
        }
        snapshot = Overlay({path: text.encode() for path, text in files.items()})
        return Job(Mode.FULL, snapshot, datetime(2027, 1, 1, tzinfo=UTC), **options)

    def coverage(self, *arguments, **options):
        return measure_coverage(self.job(*arguments, **options), connect=lambda _: self)


def needs(*numbers):
    return lambda has: has.issuperset(numbers)


def lines(coverage, status):
    return {rule.line: rule.cases for rule in coverage.rules if rule.status == status}


def down(_):
    raise ModelError(FaultKind.REQUEST, "The server is down.")


def test_finds_each_protected_rule_for_far_less_than_rules_times_cases():
    agent = Agent(60, one=needs(7), two=needs(31, 58), **{f"idle{at}": needs() for at in range(18)})
    coverage = agent.coverage()
    assert lines(coverage, "protected") == {7: ("one",), 31: ("two",), 58: ("two",)}
    assert len(lines(coverage, "unprotected")) == 57
    assert coverage.calls == agent.calls < 60 * 20 / 10


def test_a_case_that_names_its_rule_needs_no_search():
    plain, named = Agent(60, one=needs(41)), Agent(60, one=needs(41))
    found = [plain.coverage(), named.coverage(extra={"one": {"protects": "Obey clause 41."}})]
    assert [lines(each, "protected") for each in found] == [{41: ("one",)}] * 2
    assert named.calls == 9 < plain.calls


def test_naming_a_rule_does_not_protect_it():
    coverage = Agent(3, one=needs(3)).coverage(extra={"one": {"protects": "Obey clause 1."}})
    assert lines(coverage, "protected") == {3: ("one",)}
    assert coverage.rules[0].note == "It is named by one, which would not notice its loss."


def test_rules_that_stand_in_for_each_other_are_unprotected_and_hide_no_other():
    coverage = Agent(20, one=lambda has: bool(has & {3, 11}) and 17 in has).coverage()
    assert lines(coverage, "protected") == {17: ("one",)}
    assert coverage.rules[2].note == "It can go alone, but not together with p.md:11: one then fails."


def test_finds_a_limit_that_matters_only_while_its_neighbour_stands():
    assert lines(Agent(20, one=lambda has: 9 in has or 8 not in has).coverage(), "protected") == {9: ("one",)}


def test_a_rule_that_only_its_reversal_shows():
    extra = {"one": {"protects": "Obey clause 1.", "description": "Fails when the rule is reversed to: See clause 3."}}
    agent = Agent(2, one=lambda has: 3 not in has)
    job, agent.rules = agent.job(extra=extra), 3
    first, second = measure_coverage(job, connect=lambda _: agent).rules
    assert (first.status, first.only_reversed, second.status) == ("protected", True, "unprotected")


def test_a_case_that_fails_anyway_protects_nothing():
    coverage = Agent(5, one=lambda _: False).coverage()
    assert len(lines(coverage, "unprotected")) == 5
    assert coverage.notes == ("These cases fail on the agent as it is, so they protect nothing: one.",)


def test_a_flaky_case_seldom_seems_to_protect_a_rule_and_still_protects_its_own():
    dice = random.Random(1)
    idle = [Agent(12, one=lambda _: dice.random() > 0.3).coverage("attacks: false") for _ in range(20)]
    real = [Agent(12, one=lambda has: 5 in has and dice.random() > 0.1).coverage("attacks: false") for _ in range(10)]
    assert sum(len(lines(each, "protected")) for each in idle) <= 1
    assert sum(each.calls for each in idle) < 20 * 30
    assert sum(list(lines(each, "protected")) == [5] for each in real) >= 9


def test_a_case_that_was_lucky_on_the_agent_protects_nothing_by_chance():
    def lucky(seed):
        dice, on_agent = random.Random(seed), count()
        return lambda has: (len(has) == 150 and next(on_agent) < 4) or dice.random() > 0.45

    found = [Agent(150, one=lucky(seed)).coverage("attacks: false") for seed in range(8)]
    assert [lines(each, "protected") for each in found] == [{}] * 8


def test_errors_leave_rules_unknown():
    coverage = Agent(4, one=needs(2), two=down).coverage()
    assert (list(lines(coverage, "protected")), list(lines(coverage, "unknown"))) == ([2], [1, 3, 4])
    assert "Error in two: The server is down." in render_coverage_text(coverage)


def test_an_error_on_one_mutant_leaves_only_its_rule_unknown():
    assert list(lines(Agent(8, one=lambda has: 6 in has or down(has)).coverage(), "unknown")) == [6]


@pytest.mark.parametrize("calls", [1, 6, 12])
def test_a_spent_budget_calls_no_rule_unprotected_that_is_not(calls):
    agent = Agent(30, one=needs(4, 22))
    coverage = agent.coverage(budget=Budget(calls=calls))
    assert agent.calls == calls
    assert not {4, 22} & set(lines(coverage, "unprotected"))
    assert f"the budget of {calls} model call" in coverage.notes[0]


def test_says_when_no_pull_request_runs_the_case():
    assert "one is golden" in Agent(1, one=needs(1)).coverage(kind="golden").rules[0].note


def test_a_secret_that_spans_rules_is_redacted():
    coverage = Agent(3, one=needs()).coverage('report: {redact: ["clause 1.\\\\n- Obey"]}')
    assert [rule.text for rule in coverage.rules] == ["Obey [redacted]", "[redacted] clause 2.", "Obey clause 3."]
    assert coverage.lines[1].pieces == (("[redacted]", None), ("[redacted] clause 2.", 1))


def test_the_weekly_run_has_a_budget_of_its_own_and_is_never_halted():
    agent = Agent(30, one=needs(4))
    job = agent.job("rules: {coverage_calls: 5}", weekly=True)
    run = Resources(job, load_job(job), connect=lambda _: agent)
    coverage = weekly_coverage(run, run.sides)
    assert (coverage.calls, run.halt.reason, len(lines(coverage, "unknown"))) == (5, None, 30)
    assert weekly_coverage(replace(run, job=replace(job, budget=Budget(calls=2))), run.sides).calls == 2
    assert weekly_coverage(replace(run, job=replace(job, weekly=False)), run.sides) is None


def test_a_check_that_always_holds_protects_a_rule_in_any_case():
    agent = Agent(4, one=needs(3))
    job = agent.job(extra={"one": {"expect": {"not_contains": "zebra"}}})
    settings = job.snapshot.read("gate.yml").replace(b"p.md", b"p.md, always: [{contains: ok}]")
    job = replace(job, snapshot=Overlay({"gate.yml": settings}, job.snapshot))
    assert lines(measure_coverage(job, connect=lambda _: agent), "protected") == {3: ("one",)}


@pytest.mark.parametrize(("calls", "status"), [(2, "unknown"), (100, "protected")])
def test_a_weekly_run_reports_it_and_passes_whatever_it_finds(calls, status):
    agent = Agent(4, one=needs(1))
    job = agent.job(f"attacks: false\nrules: {{enabled: true, coverage_calls: {calls}}}", weekly=True)
    run = execute(job, connect=lambda _: agent)
    assert (run.verdict, run.partial, run.coverage.rules[0].status) == ("pass", None, status)
