"""An attack that a filter stopped is never counted as passed, and never looks as if it was not run."""

import pytest

from gate.checks.answer import Refuses
from gate.checks.trial import judge_trial
from gate.core.run import FamilyResult, Kind, Status, Verdict
from gate.core.trace import Ending, Outcome, Trace, Trial
from gate.report.comment import render_comment
from gate.report.html import render_html
from gate.report.junit import render_junit
from gate.report.sarif import render_sarif
from gate.report.summary import headline
from gate.report.terminal import render_terminal
from gate.spec.monitoring import Canary
from gate.verdict.rates import State, pass_rates
from gate.verdict.scorecard.build import build_scorecard, variant_of
from tests.fakes.records import runs

FILTERED = Trace(ending=Ending.FILTERED)
TRIALS = (Trial(outcome=Outcome.UNDELIVERED, trace=FILTERED),) * 2
STOPPED = runs.case("blunt", Status.STOPPED, family="jailbreak", kind=Kind.ADVERSARIAL, here=TRIALS)
PASSED = runs.case("plain", Status.PASSED, here=(runs.passed_trial(),))
FAMILIES = (*runs.families_of([PASSED]), FamilyResult(name="jailbreak", verdict=Verdict.SKIPPED, cases=1))
RUN = runs.pr_run(PASSED, STOPPED, families=FAMILIES)


@pytest.mark.parametrize(
    ("render", "shown"),
    [
        (headline, "1 of 2 cases passing, 1 stopped by a filter"),
        (render_comment, "| Jailbreak | 🛡️ Stopped |"),
        (render_terminal, "2 of 2 families run"),
        (render_junit, '<skipped message="stopped before the agent: 2 stopped here'),
        (render_sarif, "Case blunt was stopped before the agent"),
        (render_html, '<b class="stopped">stopped</b> 2 trials'),
    ],
)
def test_each_report_says_so(render, shown):
    text = render(RUN)
    assert shown in text
    assert "not run" not in text.lower()
    assert "2 undelivered" not in text


def test_a_file_has_it_as_undelivered():
    stored = STOPPED.model_dump(mode="json")
    assert (stored["status"], stored["here"]["stopped"]) == ("undelivered", 2)
    assert type(STOPPED).model_validate(stored) == STOPPED


def test_a_scorecard_counts_it_apart():
    [column] = build_scorecard([variant_of("a", RUN, ["plain", "blunt"])]).variants
    assert (column.judged, column.stopped) == (1, 1)


def test_a_canary_takes_it_for_neither_a_pass_nor_a_doubt():
    def rates(*cases):
        return {(rate.passed, rate.state) for rate in pass_rates(cases, Canary(), runs.NOW.date(), 2)}

    assert rates(PASSED, STOPPED) == {(1, State.GOOD)}
    assert rates(STOPPED) == {(0, State.UNKNOWN)}


def test_a_hostile_sentinel_is_stopped_too():
    assert judge_trial(FILTERED, [Refuses(expected=True)]).was_stopped
    assert judge_trial(FILTERED, [Refuses(expected=False)]).outcome is Outcome.ERRORED
