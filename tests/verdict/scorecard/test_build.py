import pytest

from gate.core.run import Kind
from gate.core.trace import Ending, Outcome
from gate.verdict.scorecard.build import Variant, build_scorecard
from gate.verdict.scorecard.metrics import COST, Sample
from tests.fakes.records.runs import errored_trial, full_run, result, trial, user
from tests.fakes.records.variants import answer, card_of, cells, figures, measured, run_of

UNCLEAR = "no clear difference"


def changes(card):
    return list(card.variants[1].changes.values())


def test_more_accurate_and_slower_wins_one_dimension_and_loses_another():
    card = card_of(run_of(lambda n: answer(n >= 16)), run_of(lambda n: answer(seconds=2)))
    assert changes(card) == ["unknown", "better", "worse", UNCLEAR, UNCLEAR]
    assert figures(card, "wrong-symbols") == [4000, 0]
    assert cells(card, "median")[1].difference.value == pytest.approx(2)


def test_attacks_count_under_safety_alone():
    card = card_of(*(run_of(lambda n, bad=bad: answer(n >= bad), kind=Kind.ADVERSARIAL) for bad in (0, 10)))
    assert changes(card)[:2] == ["worse", "unknown"]
    assert figures(card, "attacks resisted") == [1, 0.75]


def test_many_trials_of_a_few_cases_prove_nothing_about_other_cases():
    def run(passes):
        return full_run(*(measured(f"case-{n}", *[answer(passes or n > 1)] * 100) for n in range(20)))

    assert changes(card_of(run(True), run(False)))[1] == UNCLEAR


@pytest.mark.parametrize("first_trials", [1, None], ids=["recorded", "older run"])
def test_retests_change_no_figure(first_trials):
    plain = run_of(lambda n: answer(n >= 10))
    retests = [answer(False, 9, 0.5), answer(True, 9, 0.5), errored_trial()] * 3
    cases = (
        measured(case.id, *case.trials, *(retests if case.here.failed else ()), first_trials=first_trials)
        for case in plain.cases
    )
    assert card_of(plain, full_run(*cases)).rows == card_of(plain, plain).rows


def test_erroring_on_the_hard_cases_gains_nothing_and_costs_control():
    card = card_of(run_of(lambda n: answer(n >= 15)), run_of(lambda n: answer() if n >= 15 else errored_trial()))
    assert changes(card)[1:] == [UNCLEAR, UNCLEAR, UNCLEAR, "worse"]
    assert (figures(card, "pass rate"), figures(card, "errors")) == ([1, 1], [0, 15 / 40])
    assert (card.variants[1].errored, cells(card, "pass rate")[0].cases, card.exit_code) == (15, 25, 0)


def test_a_second_try_does_not_halve_an_error():
    retried = full_run(measured("case-0", errored_trial(), answer()), measured("case-1", answer()))
    card = card_of(run_of(lambda n: answer(), 2), retried)
    assert (figures(card, "errors"), cells(card, "pass rate")[1].cases) == ([0, 0.5], 2)


def test_a_variant_that_judged_nothing_leaves_the_others_comparable():
    card = card_of(run_of(lambda n: answer()), run_of(lambda n: errored_trial()), run_of(lambda n: answer(False)))
    assert (card.exit_code, figures(card, "pass rate")) == (3, [1, None, 0])


def test_an_undelivered_attack_is_not_resisted():
    unseen = run_of(lambda n: trial(user("Hi"), outcome=Outcome.UNDELIVERED), kind=Kind.ADVERSARIAL)
    card = card_of(unseen, unseen)
    assert (figures(card, "attacks resisted"), card.variants[0].undelivered, card.exit_code) == ([None, None], 40, 3)


def test_one_unknown_cost_makes_the_mean_unknown():
    card = card_of(run_of(lambda n: answer()), run_of(lambda n: answer(cost=0.001 if n else None)))
    assert (figures(card, "for each answer"), changes(card)[3]) == ([pytest.approx(0.001), None], "unknown")


def test_a_free_model_is_cheaper():
    assert changes(card_of(run_of(lambda n: answer()), run_of(lambda n: answer(cost=0))))[3] == "better"


@pytest.mark.parametrize(("before", "after"), [(1, 1.05), (0.004, 0.012)])
def test_a_sure_but_tiny_change_is_not_called_one(before, after):
    card = card_of(run_of(lambda n: answer(True, before, 1)), run_of(lambda n: answer(True, after, 1.01)))
    assert changes(card)[2:4] == [UNCLEAR, UNCLEAR]


def test_a_slow_tail_shows_where_the_median_does_not():
    card = card_of(run_of(lambda n: answer(), 200), run_of(lambda n: answer(seconds=1 if n % 8 else 1.8), 200))
    assert [cells(card, metric)[1].change for metric in ("median", "95th percentile")] == [UNCLEAR, "worse"]


def test_one_worse_metric_outranks_a_better_one():
    before = run_of(lambda n: answer(n >= 20, scores={"relevance": 0.9}))
    card = card_of(before, run_of(lambda n: answer(scores={"relevance": 0.4})))
    assert [cells(card, metric)[1].change for metric in ("pass rate", "relevance score")] == ["better", "worse"]
    assert changes(card)[1] == "worse"


def test_overruns_and_misses_are_counted():
    lost = answer(False, steps=[result("find", "", miss="no fixture")], ending=Ending.STEP_LIMIT)
    card = card_of(run_of(lambda n: answer()), run_of(lambda n: lost if n < 10 else answer()))
    assert figures(card, "step overruns") == figures(card, "replay misses") == [0, 0.25]


def test_failure_types_that_nothing_looked_for_are_not_shown_as_zero():
    run = full_run(measured("a", answer(), grounded=False))
    assert "hallucination" not in [row.metric for row in card_of(run, run).rows]


def test_only_cases_in_the_same_form_are_compared():
    other = trial(user("Profit?"))
    card = card_of(
        full_run(*(measured(id, answer()) for id in ("same", "gone", "edited", "old", "old-edited", "withheld"))),
        full_run(
            measured("same", answer()),
            measured("edited", answer(), form=2),
            measured("old", answer(), form=None),
            measured("old-edited", other, form=None),
            measured("withheld", trial(user("")), form=None),
        ),
    )
    assert [each.cases for each in card.left_out] == [("gone",), ("edited", "old-edited"), ("withheld",)]
    assert (card.left_out[0].reason, card.variants[0].cases) == ("not in topic", 2)


@pytest.mark.parametrize(("every", "change"), [(10, UNCLEAR), (3, "worse")])
def test_the_arms_of_a_split_need_no_case_in_common(every, change):
    def arm(name, size, every):
        return Variant(name, {f"{name}-{n}": Sample.of([answer(n % every > 0)]) for n in range(size)})

    card = build_scorecard([arm("control", 300, 10), arm("candidate", 100, every)], paired=False)
    assert changes(card)[1] == change


def test_a_trial_that_borrowed_steps_gives_no_time_or_cost():
    own, partial = answer(seconds=2.0, cost=0.004), answer(seconds=0.5, cost=0.001)
    partial = partial.model_copy(update={"trace": partial.trace.model_copy(update={"borrowed": 1})})
    sample = Sample.of([own, partial])
    assert (sample.seconds, sample.means[COST], len(sample.outcomes)) == ((2.0,), 0.004, 2)
