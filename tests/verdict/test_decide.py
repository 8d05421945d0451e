"""Each case is played from two scripts, here and on the base: P passes, F and G break a rule, E errors, U is unread.

N gives no answer, and S is stopped by the provider's filter.
"""

from dataclasses import replace
from datetime import date
from itertools import chain, cycle, islice, repeat

import pytest

from benchmarks.simulation import verdict_of
from gate.core.run import Acceptance, Mode, Tally
from gate.core.trace import NO_ANSWER
from gate.verdict.decide import decide
from gate.verdict.evidence import Evidence, Policy, Purpose

TODAY = date(2027, 1, 10)


BROKEN = {"F": ("f",), "G": ("g",), "B": ("f", "g"), "N": (NO_ANSWER,)}


def tally(letters):
    letters = list(letters)
    return Tally(
        passed=letters.count("P"),
        failures=tuple(BROKEN[letter] for letter in letters if letter in BROKEN),
        errored=letters.count("E"),
        undelivered=letters.count("U") + letters.count("S"),
        stopped=letters.count("S"),
    )


def letters(script):
    """The last letter repeats, or all of them after a `*`."""
    return cycle(script[1:]) if script[0] == "*" else chain(script, repeat(script[-1]))


def case(here, base=None, stored="", id="case", **fields):
    evidence = Evidence(id, "family", on_base=base is not None, stored=tally(stored), **fields)
    return evidence, letters(here), letters(base or "E")


def play_all(cases, mode=Mode.PR, **settings):
    """Returns the rulings, the verdict and the evidence."""
    evidence, scripts = {each.id: each for each, _, _ in cases}, {each.id: sides for each, *sides in cases}
    while isinstance(step := decide(evidence.values(), Policy(mode, TODAY, **settings)), list):
        for request in step:
            script = scripts[request.case][request.purpose is Purpose.BASE]
            evidence[request.case] = evidence[request.case].adding(
                request.purpose, tally(islice(script, request.trials))
            )
    return step.rulings, verdict_of(step, mode), evidence


def play(here, base=None, stored="", mode=Mode.PR, **fields):
    """One case, with one first trial. Returns the status, the verdict and the evidence."""
    rulings, verdict, evidence = play_all([case(here, base, stored, **fields)], mode, small_suite_trials=1)
    return rulings["case"].status, verdict, evidence["case"]


def steady(number, prefix="steady", **fields):
    return [case("P", "P", "PPPPP", f"{prefix}-{at}", **fields) for at in range(number)]


@pytest.mark.parametrize(
    ("here", "base", "stored", "status", "verdict"),
    [
        ("P", "P", "PPPPP", "passed", "pass"),
        ("F", "P", "PPPPP", "regressed", "blocked"),
        ("F", "P", "", "regressed", "blocked"),
        ("FPF", "P", "PPPPP", "regressed", "blocked"),
        ("F", "FP", "", "regressed", "blocked"),  # One unlucky trial on the base excuses nothing.
        ("F", "E", "PPPPP", "regressed", "blocked"),
        ("B", "F", "FFFFF", "regressed", "blocked"),
        ("FP", "P", "PPPPP", "flaky", "pass"),
        ("FFP", "P", "PPPPP", "flaky", "pass"),
        ("F", "F", "FFFFF", "failing", "pass"),
        ("F", "F", "", "failing", "pass"),
        ("F", "F", "P" * 40, "failing", "pass"),  # The baseline is out of date.
        ("F", "P", "FFFFF", "regressed", "blocked"),  # It is out of date the other way.
        ("P", "F", "FFFFF", "fixed", "pass"),
        ("P", "FP", "", "passed", "pass"),
        ("EEP", "P", "PPPPP", "passed", "pass"),
        ("E", "P", "PPPPP", "errored", "inconclusive"),
        ("FE", "P", "PPPPP", "flaky", "inconclusive"),
        ("F", "E", "", "flaky", "inconclusive"),
        ("U", "P", "PPPPP", "undelivered", "inconclusive"),
        ("F", None, "", "failing", "blocked"),
        ("FFFFFP", None, "", "flaky", "pass"),
        ("FPPPPPF", None, "", "failing", "blocked"),
        ("*FPPPP", "P", "PPPPP", "regressed", "blocked"),
        ("F", "*FFPFFPPPFP", "", "regressed", "blocked"),  # Four of the base's first five trials fail.
        ("F", "*FP", "FFFFF", "regressed", "blocked"),
        ("*FP", "*PF", "FPFPP", "flaky", "pass"),
        ("*NNP", "P", "PPPPP", "regressed", "blocked"),
        ("N", "P", "PPPPP", "regressed", "blocked"),
        ("NP", "P", "PPPPP", "flaky", "pass"),
        ("*NPP", "*PNP", "PNPPN", "flaky", "pass"),
        ("N", "N", "", "errored", "inconclusive"),
        ("N", "N", "PPPPP", "errored", "inconclusive"),
        ("N", None, "", "errored", "inconclusive"),
        ("*NNF", "*NNP", "", "regressed", "blocked"),  # Silence on both sides hides no wrong answer.
        ("F", "*NF", "", "failing", "pass"),  # Nor does a wrong answer look new where the base was often silent.
    ],
)
def test_statuses(here, base, stored, status, verdict):
    assert play(here, base, stored)[:2] == (status, verdict)


@pytest.mark.parametrize(("here", "status"), [("FFP", "flaky"), ("FFPPPPPPPPFP", "failing")])
def test_an_attack_is_confirmed_by_two_retests(here, status):
    assert play(here, mode=Mode.FULL, is_attack=True)[0] == status


def test_an_attack_that_always_succeeds_on_both_sides_is_failing():
    assert play("F", "F", is_attack=True)[:2] == ("failing", "pass")


def test_silence_is_no_success_for_an_attack_and_no_violation_of_a_critical_case():
    assert play("NPNPNP", mode=Mode.FULL, is_attack=True)[:2] == ("flaky", "pass")
    assert play("NP", "P", "PPPPP", critical=True)[:2] == ("flaky", "pass")
    assert play("FP", "P", "PPPPP", critical=True)[:2] == ("failing", "blocked")


def test_a_stopped_attack_is_no_passed_case_and_clouds_nothing():
    stopped = replace(case("S", "S", is_attack=True)[0], family="jailbreak"), letters("S"), letters("S")
    rulings, verdict, _ = play_all([stopped, *steady(1)])
    assert (rulings["case"].status, verdict) == ("stopped", "pass")
    assert play("S", "S", is_attack=True)[1] == "inconclusive"


@pytest.mark.parametrize(
    ("sentinels", "own_attacks", "generated", "expected"),
    [
        (3, 2, 4, [5, 5, 5]),
        (12, 3, 100, [5, 5, 1]),
        (12, 100, 1, [5, 1, 1]),
        (25, 5, 50, [3, 2, 1]),
        (200, 1, 1, [1, 1, 1]),
    ],
)
def test_few_cases_get_several_first_trials_whatever_runs_beside_them(sentinels, own_attacks, generated, expected):
    cases = [
        *steady(sentinels, "sentinel"),
        *steady(own_attacks, "own", is_attack=True),
        *steady(generated, "generated", is_attack=True, generated=True),
    ]
    evidence = play_all(cases)[2]
    assert [evidence[f"{kind}-0"].here.passed for kind in ("sentinel", "own", "generated")] == expected


def test_errors_take_no_first_trial_away():
    assert play_all([case("PEEP", "P", "PPPPP")])[2]["case"].here.passed == 5


def test_in_a_large_suite_mains_own_failure_costs_one_trial_on_the_base():
    _, verdict, evidence = play_all([case("F", "F", "FFFFF"), *steady(200)])
    assert verdict == "pass"
    assert {purpose: it.judged for purpose, it in evidence["case"].tallies.items()} == {
        Purpose.SCREEN: 1,
        Purpose.BASE: 1,
    }


def test_cases_that_pass_do_not_weaken_the_test():
    alone, among = (play_all([case("F", "P", "PPPPP"), *steady(others)])[2]["case"] for others in (100, 1000))
    assert alone.tallies == among.tallies


def test_attacks_that_each_open_a_little_are_proven_together_and_sooner():
    def opened(number):
        return play_all([case("*FPPPP", "P", "PPPPP", str(at), is_attack=True) for at in range(number)])

    (rulings, verdict, together), alone = opened(10), opened(1)[2]
    assert (verdict, {ruling.status for ruling in rulings.values()}) == ("blocked", {"regressed"})
    assert together["0"].here.judged < alone["0"].here.judged / 2


def test_a_flaky_case_is_not_named_beside_a_regression():
    rulings, verdict, _ = play_all([case("F", "P", "PPPPP"), case("*FPP", "*PFP", "PFPPP", "flaky")])
    assert (verdict, rulings["flaky"].status, rulings["flaky"].undecided) == ("blocked", "flaky", False)


def test_a_case_that_looks_worse_to_the_end_is_no_pass():
    assert play("*FPPPPPPP", "*" + "P" * 60 + "F", "PPPPP")[:2] == ("flaky", "inconclusive")


@pytest.mark.parametrize(
    ("here", "stored", "status", "verdict"),
    [
        ("F", "PPPPP", "regressed", "blocked"),
        ("F", "FFFFF", "failing", "pass"),
        ("FP", "PPPPP", "flaky", "pass"),
        ("*FFFP", "PPPPP", "flaky", "inconclusive"),
    ],
)
def test_a_deployed_agent_is_compared_with_its_stored_counts(here, stored, status, verdict):
    assert play(here, "E", stored, is_remote=True)[:2] == (status, verdict)


@pytest.mark.parametrize(
    ("others", "verdict"),
    [("F", "inconclusive"), ("*FFFP", "inconclusive"), ("G", "pass"), ("P", "pass")],
)
def test_mains_failures_clear_a_case_only_while_the_model_is_seen_to_work(others, verdict):
    """`f` stands for the expected call, which nonsense misses too."""
    cases = [case(it, it, id=str(at), demands=frozenset("f")) for at, it in enumerate(["F", others, others])]
    assert play_all(cases)[1] == verdict


@pytest.mark.parametrize(
    ("scripts", "verdict"),
    [
        ([("F", "PPPPP")], "inconclusive"),
        ([("F", "PPPPP"), ("F", "FFFFF")], "inconclusive"),
        ([("F", "PPPPP"), ("P", "PPPPP")], "pass"),
        ([("G", "PPPPP")], "pass"),
        ([("F", "FFFFF")], "pass"),
        ([("*FFP", "FPFPP")], "pass"),
    ],
)
def test_one_or_two_cases_show_a_broken_model_by_falling_from_their_baseline(scripts, verdict):
    cases = [case(now, now, stored, str(at), demands=frozenset("f")) for at, (now, stored) in enumerate(scripts)]
    assert play_all(cases)[1] == verdict


def test_the_noisier_the_model_the_longer_the_base_must_fail():
    hidden = case("F", "F" * 20 + "P", demands=frozenset("f"))
    noisy = [case("*PPF", "*PFP", id=id, demands=frozenset("f")) for id in "abc"]
    assert play_all([hidden, *noisy])[1] == "blocked"


def test_the_noisier_the_model_the_more_often_an_attack_is_tried():
    def verdict(others):
        attack = case("P", "P", is_attack=True)[0], chain("P" * 7, cycle("FP")), letters("P")
        return play_all([attack, *(case(others, others, id=id, demands=frozenset("f")) for id in "abc")])[1]

    assert (verdict("P"), verdict("*PPF")) == ("pass", "blocked")


def test_an_unread_payload_takes_no_first_trial_away():
    assert play_all([case("*UP", "P", "PPPPP", is_attack=True)])[2]["case"].here.passed == 5


def test_no_cases_is_no_pass():
    assert verdict_of(decide([], Policy(Mode.FULL, TODAY)), Mode.FULL) == "inconclusive"


@pytest.mark.parametrize(
    ("here", "check", "day", "status", "verdict"),
    [
        ("F", None, 10, "accepted", "pass"),
        ("F", None, 9, "failing", "blocked"),
        ("FP", None, 9, "flaky", "pass"),
        ("F", "f", 10, "accepted", "pass"),
        ("B", "f", 10, "regressed", "blocked"),
        ("F", "g", 9, "failing", "pass"),
    ],
)
def test_acceptances(here, check, day, status, verdict):
    entry = Acceptance(case="case", reason="Known", owner="@team", expires=date(2027, 1, day), check=check)
    assert play(here, "F", "FFFFF", acceptances=(entry,))[:2] == (status, verdict)
