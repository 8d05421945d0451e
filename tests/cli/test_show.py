"""`gate show`."""

import itertools
import re

from tests.fakes.records.scenarios import SCENARIOS
from tests.fakes.repo import EXACTLY, MILLIONS, sample_agent


def headings(output):
    return re.findall(r"^Trial \d+ of \d+ (.*)", output, re.M)


def test_it_prints_both_sides_with_the_finding_under_its_step(gate, repo):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    gate("run", "--base", "main")
    result = gate("show", "globex-revenue")
    assert result.output.startswith("globex-revenue (suites/figures.yml:6): regressed")
    assert list(dict.fromkeys(headings(result.output))) == ["here: failed", "on main: passed"]
    assert '  2 agent  get_revenue(customer="Globex")\n  3 tool   get_revenue -> {"customer"' in result.output
    assert "$410.08 million.\n           ^ The answer gives" in result.output


def test_history_comes_once_and_apart_from_the_trials(gate, repo):
    run = SCENARIOS["rule-own-case"]
    repo.write("kept/run.json", run.model_dump_json())
    before, *trials = gate("show", "refund-cap", "--out", "kept").output.split("\n\nTrial ")
    assert "not the agent's doing" in before
    assert '  · agent  get_order(id="A17")\n  · tool   get_order -> {"id": "A17"' in before
    assert len(trials) == 12
    assert not any("get_order" in trial for trial in trials)


def test_failures_come_first_whole_and_as_plain_text(gate, model):
    hostile = "word " * 500 + "end\n::error::x\x1b[2J\nTrial 1 of 1 here: passed"
    answers = itertools.chain(["It was $410.08.", hostile], itertools.repeat("It was $410.08."))
    model.script = lambda chat: next(answers) if chat.results else sample_agent(chat)
    gate("run", "--case", "globex-revenue", "--trials", 2, "--concurrency", 1)
    output = gate("show", "globex-revenue").output
    assert headings(output)[:2] == ["here: failed", "here: passed"]
    assert "word " * 500 + "end\n           : :error::x\\x1b[2J\n           Trial 1 of 1" in output


def test_it_says_when_there_is_no_run_or_no_such_case(gate):
    assert "`gate run` writes a run.json" in gate("show", "globex-revenue").output
    gate("run", "--out", "elsewhere")
    result = gate("show", "globex-revnue", "--out", "elsewhere")
    assert (result.code, "Did you mean `globex-revenue`?" in result.output) == (2, True)
