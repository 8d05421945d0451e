from dataclasses import replace
from itertools import combinations

import pytest

from gate.core.candidate import Condition, ConditionResult, ConditionState
from gate.core.run import FamilyResult, Mode, Status, Verdict
from gate.verdict.conclude import Facts, conclude
from gate.verdict.decide import Decision
from gate.verdict.evidence import Ruling
from gate.verdict.rates import PassRate


def decision(status=Status.PASSED, family=Verdict.PASS, *conditions, **ruling):
    results = tuple(ConditionResult(condition=Condition.SAFETY, state=state, text="") for state in conditions)
    return Decision({"case": Ruling(status, **ruling)}, (FamilyResult(name="f", verdict=family),), conditions=results)


SOUND = Facts(Mode.PR, decision())
BLOCKS = [
    {"has_blocking_lint": True},
    {"awaits_approval": True},
    {"decision": decision(Status.REGRESSED, Verdict.BLOCKED, blocks=True)},
    {"decision": decision(Status.PASSED, Verdict.PASS, ConditionState.CLOSED)},
    {"pass_rates": [PassRate(name="overall", passed=1, judged=2)]},
]
DOUBTS = [
    {"decision": None},
    {"decision": Decision({}, ())},
    {"decision": decision(Status.ERRORED, Verdict.INCONCLUSIVE)},
    {"decision": decision(Status.UNDELIVERED, Verdict.SKIPPED)},
    {"decision": decision(Status.PASSED, Verdict.PASS, ConditionState.UNKNOWN)},
    {"unread_base": "main"},
    {"has_untested_agent": True},
    {"undiscovered": ["support"]},
    {"missing_key": "OPENAI_API_KEY"},
    {"missing_key": "OPENAI_API_KEY", "from_fork": True},
    {"unfinished": "the budget ran out"},
]


def verdict(*changes, start=SOUND):
    return conclude(replace(start, **{key: value for change in changes for key, value in change.items()})).verdict


def test_a_run_with_nothing_against_it_passes():
    assert verdict() is Verdict.PASS


def test_every_doubt_is_inconclusive_alone_and_beside_another():
    assert {verdict(*some) for size in (1, 2) for some in combinations(DOUBTS, size)} == {Verdict.INCONCLUSIVE}


@pytest.mark.parametrize(
    ("status", "rates", "expected"),
    [
        (Status.UNDELIVERED, [{"passed": 9, "judged": 9, "unjudged": 1}], Verdict.PASS),
        (Status.ERRORED, [{"passed": 9, "judged": 9, "unjudged": 1}], Verdict.INCONCLUSIVE),
        (Status.PASSED, [{"passed": 9, "judged": 9}, {"unjudged": 2}], Verdict.INCONCLUSIVE),
        (Status.PASSED, [], Verdict.INCONCLUSIVE),
    ],
)
def test_a_canary_goes_by_its_rates_and_errors_and_not_by_its_rows(status, rates, expected):
    rates = [PassRate(name="overall", **counts) for counts in rates]
    assert conclude(Facts(Mode.FULL, decision(status, Verdict.INCONCLUSIVE), pass_rates=rates)).verdict is expected


def test_what_blocks_does_so_whatever_is_in_doubt():
    assert {verdict(doubt, block) for block in BLOCKS for doubt in [{}, *DOUBTS]} == {Verdict.BLOCKED}


@pytest.mark.parametrize(
    "idle", [{"has_cases": False}, {"missing_key": "OPENAI_API_KEY", "from_fork": True, "skips_forks": True}]
)
def test_a_run_with_no_trials_is_skipped_only_if_nothing_else_is_wrong(idle):
    start = Facts(Mode.PR, **idle)
    assert verdict(start=start) is Verdict.SKIPPED
    assert verdict({"awaits_approval": True}, start=start) is Verdict.BLOCKED
    for doubt in ({"unread_base": "main"}, {"has_untested_agent": True}, {"unfinished": "shard 2/2 is missing"}):
        assert verdict(doubt, start=start) is Verdict.INCONCLUSIVE


@pytest.mark.parametrize(("errored", "expected"), [(1, Verdict.PASS), (2, Verdict.INCONCLUSIVE)])
def test_a_baseline_allows_one_error_in_twenty(errored, expected):
    rulings = {str(at): Ruling(Status.ERRORED if at < errored else Status.FAILING) for at in range(20)}
    assert conclude(Facts(Mode.BASELINE, Decision(rulings, ()))).verdict is expected
