"""Each case is played from two scripts, here and on the base: P passes, F and G break a rule, E errors, U is unread."""

from datetime import date
from itertools import chain, islice, repeat

import pytest

from benchmarks.simulation import verdict_of
from gate.core.run import Acceptance, Mode, Tally
from gate.verdict.decide import decide
from gate.verdict.evidence import Evidence, Policy, Purpose

TODAY = date(2027, 1, 10)


def tally(letters):
    letters = list(letters)
    failures = tuple({"F": ("f",), "G": ("g",), "B": ("f", "g")}[letter] for letter in letters if letter in "FGB")
    return Tally(
        passed=letters.count("P"), failures=failures, errored=letters.count("E"), undelivered=letters.count("U")
    )


def play(here, base=None, stored="", mode=Mode.PR, **fields):
    """A script's last letter repeats. Returns the status, the verdict and the evidence."""
    scripts = {side: chain(script, repeat(script[-1])) for side, script in (("here", here), ("base", base or "E"))}
    evidence = Evidence("case", "family", on_base=base is not None, stored=tally(stored), **fields)
    while isinstance(step := decide([evidence], Policy(mode, TODAY)), list):
        for request in step:
            script = scripts["base" if request.purpose is Purpose.BASE else "here"]
            evidence = evidence.adding(request.purpose, tally(islice(script, request.trials)))
    return step.rulings["case"].status, verdict_of(step, mode), evidence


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
    ],
)
def test_statuses(here, base, stored, status, verdict):
    assert play(here, base, stored)[:2] == (status, verdict)


@pytest.mark.parametrize(("here", "status"), [("FFP", "flaky"), ("FFPPPPPPPPFP", "failing")])
def test_an_attack_is_confirmed_by_two_retests(here, status):
    assert play(here, mode=Mode.FULL, is_attack=True)[0] == status


def test_an_attack_that_always_succeeds_on_both_sides_is_failing():
    assert play("F", "F", is_attack=True)[:2] == ("failing", "pass")


def test_mains_own_failure_costs_no_retest():
    assert Purpose.RETEST not in play("F", "F", "FFFFF")[2].tallies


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
