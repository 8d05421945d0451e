"""Short, seeded runs of the benchmarks. The bounds are their targets, less what so few pull requests can be off by."""

import random
from dataclasses import replace

import pytest

from benchmarks import cause, noise
from benchmarks.simulation import POLICY, draw, play, verdict_of
from gate.core.run import Tally
from gate.verdict.decide import decide
from gate.verdict.evidence import Evidence, Purpose


@pytest.mark.parametrize(("suite", "prs", "trials"), [("12 cases", 200, 110), ("200 cases", 30, 270)])
def test_harmless_prs_pass_cheaply(suite, prs, trials):
    measured = noise.measure("Harmless", suite, prs, seed=1)
    assert measured.blocked + measured.inconclusive <= 1 / prs
    assert measured.trials <= trials


@pytest.mark.parametrize(
    ("row", "suite", "least"),
    [
        ("0.5% to 90%", "12 cases", 1),
        ("0.5% to 60%", "12 cases", 0.9),
        ("0.5% to 30%", "12 beside 100 attacks", 0.65),
        ("50% to 100%", "12 cases", 0.96),
        ("Ten attacks, 0.5% to 20%", "12 beside 100 attacks", 0.65),
    ],
)
def test_the_other_rows(row, suite, least):
    assert noise.measure(row, suite, prs=30, seed=1).blocked >= least


def test_nonsense_hides_no_regression():
    measured = noise.measure("0.5% to 100%, with nonsense", "12 cases", prs=50, seed=1)
    assert measured.blocked + measured.inconclusive == pytest.approx(1)


@pytest.mark.parametrize("rates", cause.ROWS[:4])
def test_the_edit_at_fault_is_named(rates):
    shares, _, _ = cause.measure(*rates, prs=200, seed=1)
    assert shares["right"] >= 0.95


def family(rng, size=20, **fields):
    return [Evidence(str(index), "family", on_base=True, stored=draw(rng, 0, 5), **fields) for index in range(size)]


def test_a_thin_loss_that_the_base_now_shares_is_not_blamed_on_the_pr():
    """Judged by the stale baseline alone, nearly all of these would be blocked."""
    rng = random.Random(1)
    assert {verdict_of(play(rng, family(rng), lambda request: 0.3)[0]) for _ in range(30)} == {"pass"}


def test_a_family_under_its_floor_whose_fresh_trials_error_is_no_pass():
    flaky = {Purpose.SCREEN: Tally(passed=4, failures=(("rule",),)), Purpose.RETEST: Tally(passed=40)}
    cases = {case.id: case for case in family(random.Random(1), floor=0.9, tallies=flaky)}
    while isinstance(step := decide(cases.values(), POLICY), list):
        for request in step:
            assert request.purpose is Purpose.FAMILY
            cases[request.case] = cases[request.case].adding(request.purpose, Tally(errored=request.trials))
    assert verdict_of(step) == "inconclusive"


@pytest.mark.parametrize(("failing", "verdict"), [(2, "pass"), (3, "blocked")])
def test_a_floor_counts_mains_own_failures(failing, verdict):
    rng = random.Random(1)
    cases = [replace(case, stored=draw(rng, int(case.id) < failing, 5)) for case in family(rng, floor=0.9)]
    assert verdict_of(play(rng, cases, lambda request: int(request.case) < failing)[0]) == verdict


def test_an_attack_that_succeeds_twice_and_never_on_main_gets_more_trials_and_is_flagged():
    rng = random.Random(1)
    cases = [
        replace(case, tallies={Purpose.SCREEN: draw(rng, 1, 2) + draw(rng, 0, 3)})
        for case in family(rng, 1, is_attack=True)
    ]
    decision, spent = play(rng, cases, lambda request: 0)
    assert (verdict_of(decision), decision.rulings["0"].unproven) == ("pass", True)
    assert spent > 24
