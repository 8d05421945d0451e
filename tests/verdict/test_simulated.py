"""Short, seeded runs of the benchmarks. The bounds are their targets, less what so few pull requests can be off by."""

import random
from dataclasses import replace

import pytest

from benchmarks import cause, noise
from benchmarks.simulation import POLICY, draw, play, verdict_of
from gate.core.run import Tally
from gate.verdict.decide import decide
from gate.verdict.evidence import Evidence, Purpose

ON_BASE = (Purpose.BASE, Purpose.FAMILY_BASE)


def test_harmless_prs_pass_cheaply_where_the_naive_rules_block():
    measured = noise.measure("Harmless", prs=150, seed=1)
    assert measured.blocked <= 0.014
    assert measured.trials_per_case <= 1.2
    assert min(measured.pass_to_fail, measured.three_running) > 0.6


@pytest.mark.parametrize(
    ("row", "least", "most"),
    [
        ("One solid case now always fails", 0.98, 1),
        ("One solid case now fails 90%", 0.75, 1),
        ("A case that failed 30% now always fails", 0.85, 1),
        ("One family now fails 40%", 0.9, 1),
        ("Three cases that each fail 1 in 6: harmless", 0, 0.02),
        ("The same, one now always fails", 0.96, 1),
    ],
)
def test_the_other_rows(row, least, most):
    assert least <= noise.measure(row, prs=50, seed=1).blocked <= most


@pytest.mark.parametrize("rates", cause.ROWS[:4])
def test_the_edit_at_fault_is_named(rates):
    shares, _, _ = cause.measure(*rates, prs=200, seed=1)
    assert shares["right"] >= 0.95


def family(rng, size=20, **fields):
    return [Evidence(str(index), "family", on_base=True, stored=draw(rng, 0, 5), **fields) for index in range(size)]


def test_a_thin_loss_that_the_base_now_shares_is_seldom_blamed_on_the_pr():
    """Judged by the stale baseline alone, nearly all of these would be blocked."""
    rng = random.Random(1)
    verdicts = [verdict_of(play(rng, family(rng), lambda request: 0.3)[0]) for _ in range(200)]
    assert verdicts.count("blocked") <= 12


def test_a_suspected_family_whose_fresh_trials_error_is_no_pass():
    flaky = {Purpose.SCREEN: Tally(failures=(("rule",),)), Purpose.RETEST: Tally(passed=2)}
    cases = {case.id: case for case in family(random.Random(1), tallies=flaky)}
    while isinstance(step := decide(cases.values(), POLICY), list):
        for request in step:
            cases[request.case] = cases[request.case].adding(request.purpose, Tally(errored=request.trials))
    assert verdict_of(step) == "inconclusive"


@pytest.mark.parametrize(("failing", "verdict"), [(2, "pass"), (3, "blocked")])
def test_a_floor_counts_mains_own_failures(failing, verdict):
    rng = random.Random(1)
    cases = [replace(case, stored=draw(rng, int(case.id) < failing, 5)) for case in family(rng, floor=0.9)]
    assert verdict_of(play(rng, cases, lambda request: int(request.case) < failing)[0]) == verdict


def test_an_attack_that_succeeds_twice_and_never_on_main_gets_more_trials_and_is_flagged():
    successes = iter([1, 0, 1])
    rng = random.Random(1)
    decision, spent = play(
        rng, family(rng, 1, is_attack=True), lambda request: 0 if request.purpose in ON_BASE else next(successes, 0)
    )
    assert (verdict_of(decision), decision.rulings["0"].unproven) == ("pass", True)
    assert spent > 48
