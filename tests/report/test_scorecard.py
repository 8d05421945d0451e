import cmarkgfm
import pytest

from gate.core.run import Base
from gate.core.usage import Usage
from gate.report.comment import render_comment
from gate.report.scorecard import cost_and_latency, render_scorecard, render_scorecard_terminal, scorecard_files
from gate.report.wording import dollars
from gate.verdict.scorecard.card import Scorecard
from tests.fakes.records.runs import errored_trial, pr_run
from tests.fakes.records.variants import answer, card_of, measured, run_of


def trade_off():
    return card_of(
        run_of(lambda n: answer(n % 3 > 0, 1 + n / 50, 0.001 + n / 50_000), 101),
        run_of(lambda n: answer(n % 25 > 0, 2 + n / 25, None) if n else errored_trial(), 100),
    )


def test_whole_scorecard(snapshot):
    assert render_scorecard(trade_off()) == snapshot
    assert render_scorecard_terminal(trade_off()) == snapshot


def test_the_json_reads_back():
    assert Scorecard.model_validate_json(scorecard_files(trade_off())["scorecard.json"]) == trade_off()


def test_names_stay_text():
    name = "<img src=x>|[a](http://example.com) `` \n::error::\x1b[31m"
    run = run_of(lambda n: answer(scores={name: 1}), 2, models=(name,))
    card = card_of(run, run_of(lambda n: errored_trial(name), 1), names=(name, f"2{name}"))
    page = cmarkgfm.github_flavored_markdown_to_html(render_scorecard(card))
    assert [markup for markup in ("<img", "<a ", "raw HTML") if markup in page] == []
    assert page.count("<td") == 5 * (page.count("<tr>") - 1)
    text = render_scorecard_terminal(card)
    assert "\x1b" not in text
    assert "\n::" not in text


@pytest.mark.parametrize(
    ("amount", "text"),
    [(0, "$0.00"), (0.0000045, "$0.0000045"), (0.012345, "$0.0123"), (0.5, "$0.50"), (1234, "$1,234.00")],
)
def test_a_small_cost_is_never_rounded_to_nothing(amount, text):
    assert dollars(amount) == text


def change(make, cases=20, **fields):
    both = (measured(f"case-{n}", *make(n), base=(answer(),)) for n in range(cases))
    return pr_run(*both, measured("new", answer(True, 50, 9)), **{"base": Base(ref="main")} | fields)


@pytest.mark.parametrize(
    ("make", "cases", "text"),
    [
        (
            lambda n: [answer(True, 2, 0.0005)],
            20,
            "$0.0005 (down 50% from $0.001), median latency 2.00 s (up 100% from 1.00 s)",
        ),
        (
            lambda n: [answer(True, (0.6, 1.3, 1.5)[n % 3], None)],
            20,
            "unknown, median latency 1.30 s (no clear change)",
        ),
        (
            lambda n: [answer(), *[answer(True, 0.2, 0)] * 9],
            20,
            "$0.001 (no clear change), median latency 1.00 s (no clear change)",
        ),
        (lambda n: [answer(True, 3, None)], 3, "unknown, median latency 3.00 s (too few cases to compare)"),
    ],
    ids=["change", "noise", "retests", "few"],
)
def test_the_comments_line(make, cases, text):
    assert cost_and_latency(change(make, cases)) == f"For each answer, against main on {cases} cases: cost {text}."


def test_latency_against_an_earlier_baseline_carries_a_warning():
    run = change(lambda n: [answer(seconds=2)], base=Base(ref="main", source="artifact"))
    assert "the provider may be the cause" in cost_and_latency(run)


def test_the_comment_has_the_line_and_the_runs_cost():
    comment = render_comment(change(lambda n: [answer()], usage=Usage(calls=2, cost=0.25)))
    assert comment.count("For each answer") == 1
    assert "$0.25" in comment.splitlines()[-1]
    assert "$" not in render_comment(pr_run(measured("new", answer())))
