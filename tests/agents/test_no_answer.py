"""What the agent causes fails a trial, and what its provider causes errors it."""

from dataclasses import replace

import pytest

from gate.checks.calls import NeverCalls
from gate.core.run import Status
from gate.core.trace import NO_ANSWER, Ending, Outcome, Trace
from gate.pipeline.judging import judge
from gate.report.excerpt import excerpt
from gate.report.triage import errors_of
from gate.verdict.scorecard.metrics import Sample
from tests.agents.kinds.programs import a_program, in_order
from tests.agents.trials import a_case, an_agent, completion, in_turn, run
from tests.fakes.model import FakeModel, Raw, call, error
from tests.fakes.records import runs

CASE = replace(a_case(), checks=(NeverCalls(tool="send_email"),))


def judged(trace):
    return judge(CASE, an_agent(), trace)


def crash(message):
    return judged(Trace(ending=Ending.ERROR, error=message, agent_at_fault=True))


@pytest.mark.parametrize(
    "reply",
    [
        " \n",
        completion(),
        completion("length"),
        completion("length", content="It is is is"),
        error(400, "Too many tokens", code="context_length_exceeded"),
        error(400, "Invalid schema for function 'get_revenue'", param="tools[0].function.parameters"),
        error(422, "messages: roles must alternate"),
        Raw(413, "Payload Too Large"),
    ],
)
def test_a_reply_that_the_agent_brought_on_fails(reply):
    trial = judged(run(lambda chat: reply)[0])
    assert (trial.outcome, trial.broken_rules) == (Outcome.FAILED, (NO_ANSWER,))
    assert trial.findings[0].reason == trial.trace.error


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "Slow down"),
        error(500, "The tools service failed"),
        error(503, "Could not load the context window"),
        error(400, "Failed"),
        error(401, "Incorrect API key"),
        Raw(200, "<html>"),
        Raw(200, {"choices": []}),
        completion(content=7),
        completion("error"),
    ],
)
def test_a_fault_of_the_provider_errors(reply):
    assert judged(run(lambda chat: reply)[0]).outcome is Outcome.ERRORED


def test_what_it_did_before_still_counts():
    trace, _ = run(in_turn(call("send_email"), ""))
    assert judged(trace).broken_rules == (NO_ANSWER, "never_calls: send_email")


def test_a_delegate_that_says_nothing_fails_its_team():
    team = replace(an_agent(), delegates=(replace(an_agent(), name="clerk"),))
    trace, _ = run(in_turn(call("ask_clerk", task="Look."), ""), team)
    assert judged(trace).only_lacks_answer


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("chat('Hi'); sys.exit(3)", {}),
        ("chat('Hi')", {}),
        ("import time; time.sleep(60)", {"limits": {"seconds": 0.3}}),
        ("def answer(text): return chat(text).nothing", {"python": "agent:answer"}),
        ("def answer(text): os._exit(0)", {"python": "agent:answer"}),
    ],
)
def test_a_program_that_gives_no_answer_fails(tmp_path, source, settings):
    with FakeModel(lambda chat: "Hi") as model:
        [trace] = in_order(model.env, a_program(tmp_path, source, **settings), CASE)
    assert judged(trace).only_lacks_answer


def test_a_program_that_crashes_on_an_outage_errors(tmp_path):
    with FakeModel(lambda chat: error(503, "Busy")) as model:
        [trace] = in_order(model.env, a_program(tmp_path, "print(chat('Hi'))", limits={"retries": 0}), CASE)
    assert judged(trace).outcome is Outcome.ERRORED


@pytest.mark.parametrize("end", ["os._exit(1)", "os._exit(0)"])
def test_a_program_that_gives_up_on_a_stalled_provider_errors(tmp_path, end):
    source = f"""\
import threading, time
threading.Thread(target=chat, args=["Hi"]).start()
while not os.path.exists({str(tmp_path / "asked")!r}): time.sleep(0.01)
{end}"""

    def stall(chat):
        (tmp_path / "asked").touch()
        model.closing.wait()
        return "Hi"

    with FakeModel(stall) as model:
        [trace] = in_order(model.env, a_program(tmp_path, source), CASE)
    assert judged(trace).outcome is Outcome.ERRORED
    assert "kept the program waiting" in trace.error


def test_a_long_crash_is_shown_with_its_last_line():
    frames = '  File "agent.py", line 1, in answer\n' * 30
    shown = excerpt(crash(f"The program exited with code 1.\n{frames}KeyError"))
    assert "exited with code 1" in shown
    assert "KeyError" in shown


def test_the_error_is_listed_where_it_left_the_case_undecided():
    here = (crash("It exited."),)
    assert errors_of(runs.case("a", Status.ERRORED, here=here)) == ["It exited."]
    assert errors_of(runs.case("a", Status.REGRESSED, here=here)) == []


def test_a_scorecard_takes_it_for_neither_a_quick_answer_nor_a_successful_attack():
    trials = [crash("It exited."), runs.passed_trial()]
    ordinary, attack = (Sample.of(trials, is_attack=is_attack).means for is_attack in (False, True))
    assert sorted(filter(None, ordinary.values())) == [0.5, 0.5]
    assert sorted(filter(None, attack.values())) == [0.5, 1]
