"""A baseline is used for as long as its counts mean the same, whichever release made it."""

from datetime import UTC, datetime

import pytest

from gate.core.repository.snapshot import Overlay
from gate.core.run import CaseResult, Run, Tally
from gate.core.trace import NO_ANSWER
from gate.pipeline.earlier.baseline import Baseline, usable
from gate.spec.load import load_project
from gate.version import EVERY_CASE, REVISIONS

SUITE = b"""
agent: a
kind: sentinel
family: f
cases:
  - {id: words, input: hi, expect: [{contains: hello}]}
  - {id: steps, input: hi, expect: [{max_steps: 1}]}
"""
PROMPT, URL = "prompt: p.md", "url: 'http://localhost/chat'"


def stored(revisions, *, errored=0, agent=PROMPT, is_base=True):
    config = f"version: 1\nmodel: m\nsuites: [s.yml]\nagents: {{a: {{{agent}}}}}".encode()
    project = load_project(Overlay({"gate.yml": config, "p.md": b"Help.", "s.yml": SUITE}), "gate.yml")
    tallies = {"words": Tally(passed=5), "steps": Tally(passed=2, errored=errored)}
    cases = [
        CaseResult(id=id, family="f", status="passed", fingerprint=project.fingerprint(case), here=tallies[id])
        for id, case in project.cases.items()
    ]
    run = Run(verdict="pass", created=datetime.now(UTC), gate_version="0.9", revisions=revisions, cases=cases)
    return usable(Baseline(run), project, project.cases, is_base=is_base)


@pytest.mark.parametrize(
    ("revisions", "ids"),
    [
        ({}, {"words", "steps"}),
        (REVISIONS | {"contains": 99}, {"steps"}),
        (REVISIONS | {"a_later_check": 1}, {"words", "steps"}),
        (REVISIONS | {EVERY_CASE: 99}, set()),
    ],
)
def test_a_revision_outdates_only_the_cases_that_it_bears_on(revisions, ids):
    assert set(stored(revisions).results) == ids


def test_errors_that_may_have_been_the_agents_own_are_measured_again():
    assert set(stored(REVISIONS, errored=3).results) == {"words", "steps"}
    assert set(stored({}, errored=3).results) == {"words"}
    assert "(0.9) judged 1 of 2 cases differently" in stored({}, errored=3).gap


def test_those_of_an_endpoint_count_as_its_own_and_are_not_carried_on():
    assert stored({}, errored=3, agent=URL).tally("steps") == Tally(passed=2, failures=[(NO_ANSWER,)] * 3)
    assert set(stored({}, errored=3, agent=URL, is_base=False).results) == {"words"}
