import asyncio
import math
import socket
import time
from types import SimpleNamespace

import pytest

from gate.core.trace import Ending
from gate.model import client
from gate.model.client import RateLimit
from gate.model.faults import FaultKind, ModelError
from tests.agents.trials import a_case, an_agent, in_turn, run, run_all
from tests.fakes.model import FakeModel, Raw, error

PARAMS = {"temperature": 0, "max_tokens": 9, "tool_choice": "auto"}


def cases(count, agent=None):
    return [(agent or an_agent(), a_case(str(number))) for number in range(count)]


@pytest.mark.parametrize("failure", [error(500, "Oops"), Raw(502, "<html>"), error(408, "Late"), Raw(200, '{"cho')])
def test_what_is_transient_is_retried_with_growing_waits(failure):
    waits = []
    trace, _ = run(in_turn(failure, failure, failure, "Hi"), waits=waits)
    assert (trace.answer, trace.usage.calls) == ("Hi", 1)
    assert all(low <= wait <= low * 1.25 for low, wait in zip([0.5, 1, 2], waits, strict=True))


def test_only_the_configured_retries_are_made():
    trace, requests = run(lambda chat: error(503, "Busy"), an_agent(limits={"retries": 1}))
    assert (trace.ending, trace.error, len(requests)) == (Ending.ERROR, 'The server answered 503: "Busy".', 2)


@pytest.mark.parametrize(
    ("headers", "least"),
    [
        ({"Retry-After": "7"}, 7),
        ({"retry-after-ms": "250", "Retry-After": "1"}, 0.25),
        ({"Retry-After": "86400"}, 60),
        ({"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, 60),
        ({"Retry-After": "Sat, 01 Jan 2000 00:00:00 GMT"}, 0),
        ({"Retry-After": "nan"}, 2),
        ({"Retry-After": "soon"}, 2),
    ],
)
def test_retry_after_is_honoured_up_to_a_cap(headers, least):
    waits = []
    trace, _ = run(in_turn(error(429, "Slow down", headers=headers), "Hi"), waits=waits)
    assert trace.answer == "Hi"
    assert least <= waits[0] <= min(least * 1.25, 60)


def test_a_quota_by_the_minute_is_waited_out():
    waits = []
    trace, _ = run(lambda chat: error(429, "Quota") if sum(waits) < 60 else "Hi", waits=waits)
    assert trace.answer == "Hi"


@pytest.mark.parametrize(("retries", "most_seconds"), [(3, 150), (0, 0)])
def test_a_quota_that_never_comes_back_is_given_up(retries, most_seconds):
    waits = []
    trace, _ = run(lambda chat: error(429, "Quota"), an_agent(limits={"retries": retries}), waits=waits)
    assert (trace.ending, sum(waits) <= most_seconds) == (Ending.ERROR, True)


def test_seconds_count_only_the_attempt_that_was_answered(monkeypatch):
    now = [0]
    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def script(chat):
        now[0] += 7
        return "Hi" if now[0] > 7 else error(500, "Oops")

    assert run(script)[0].usage.seconds == 7


def test_no_wait_outlasts_the_trial():
    waits = []
    slow_down = error(429, "Slow down", headers={"Retry-After": "50"})
    trace, _ = run(lambda chat: slow_down, an_agent(limits={"seconds": 40}), waits=waits)
    assert (trace.ending, waits) == (Ending.ERROR, [])


@pytest.mark.parametrize(
    "failure",
    [
        error(401, "Bad key"),
        error(403, "Project does not have access to model"),
        error(429, "You exceeded your quota", code="insufficient_quota"),
        error(200, "You exceeded your quota", code="insufficient_quota"),
        error(400, "Your credit balance is too low"),
        Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]),
        error(404, "No such deployment", code="DeploymentNotFound"),
        Raw(404, {"error": "model 'm' not found"}),
        error(400, "The provided model identifier is invalid."),
        error(400, "Use another", code="unsupported_parameter", param="max_tokens"),
        error(400, "Only the default", code="unsupported_value", param="temperature"),
        error(400, "temperature: range is 0..1"),
    ],
)
def test_what_no_retry_can_mend_is_remembered_for_those_settings_only(failure):
    with FakeModel(lambda chat: failure if "temperature" in chat.body else "Hi") as model:
        *broken, other = run_all(model.env, cases(3, an_agent(params=PARAMS)) + cases(1))
    assert [trace.ending for trace in broken] == [Ending.FATAL] * 3
    assert (broken[2].error, other.answer, len(model.requests)) == (broken[0].error, "Hi", 2)


@pytest.mark.parametrize(
    "failure",
    [
        error(400, "Too long", code="context_length_exceeded", param="messages"),
        error(400, "'max_tokens' is too large: this model's maximum context length is 8192"),
        error(400, "Invalid schema", code="invalid_function_parameters", param="tools[0].function.parameters"),
        error(400, "Unknown", code="unknown_parameter", param="messages[2].reasoning"),
        error(400, "Only allowed with tools", param="tool_choice"),
        error(400, "The model rejects function 'x': schema is invalid"),
        error(400, "Something else"),
        error(429, "Request too large for this model"),
        Raw(403, "<html>Blocked. Missing token.</html>"),
        Raw(413),
    ],
)
def test_a_refusal_of_one_request_stops_no_other_and_is_not_retried(failure):
    with FakeModel(lambda chat: failure if chat.user == "0" else "Hi") as model:
        traces = run_all(model.env, cases(2, an_agent(params=PARAMS)))
    assert ([trace.ending for trace in traces], len(model.requests)) == ([Ending.ERROR, Ending.ANSWERED], 2)


def test_settings_that_have_worked_are_not_blamed():
    with FakeModel(in_turn("Hi", error(404, "Item not found"), "Hi")) as model:
        traces = run_all(model.env, cases(3))
    assert [trace.ending for trace in traces] == [Ending.ANSWERED, Ending.ERROR, Ending.ANSWERED]


def test_a_model_that_refuses_tools_still_serves_agents_without_any():
    refusal = error(400, "Function tools with reasoning_effort are not supported for m", param="reasoning_effort")
    with FakeModel(lambda chat: refusal if chat.tools else "Hi") as model:
        first, second, plain = run_all(model.env, cases(2) + cases(1, an_agent(tools=())))
    assert (first.ending, second.ending, plain.answer, len(model.requests)) == (Ending.FATAL, Ending.FATAL, "Hi", 2)
    assert "`api: responses`" in first.error


def test_a_server_that_is_down_is_not_retried_for_each_case():
    waits = []
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{closed.getsockname()[1]}/v1", "OPENAI_API_KEY": "k"}
        traces = run_all(env, cases(200), waits=waits)
    assert {trace.ending for trace in traces} == {Ending.ERROR}
    assert "that the server is up" in traces[-1].error
    assert len(waits) == 9


def test_a_server_that_comes_back_gets_its_retries_again():
    oops = error(500, "Oops")
    with FakeModel(in_turn(*[oops] * 13, "Hi", oops, "Hi")) as model:
        traces = run_all(model.env, cases(6))
    assert [trace.answer for trace in traces] == ["", "", "", "", "Hi", "Hi"]


def test_one_case_that_upsets_the_server_does_not_make_it_count_as_down():
    oops = error(500, "Oops")
    with FakeModel(in_turn(*[oops] * 17, "Hi")) as model:
        traces = run_all(model.env, cases(1) * 4 + [(an_agent(), a_case("Other"))])
    assert traces[-1].answer == "Hi"


@pytest.mark.parametrize("limit", ["seconds", "request_seconds"])
def test_a_stalled_server_times_out_and_is_then_left_alone(limit):
    with FakeModel(lambda chat: model.closing.wait() and "Late") as model:
        traces = run_all(model.env, cases(20, an_agent(limits={limit: 0.05, "retries": 0})))
    assert {trace.ending for trace in traces} == {Ending.ERROR}
    assert f"`limits.{limit}`" in traces[0].error
    assert ["Not sent" in trace.error for trace in traces] == [False] * 3 + [True] * 17


class Server:
    """Takes `capacity(answers so far)` requests at a time and throttles the rest. Its time is the loop's turns."""

    def __init__(self, capacity):
        self.capacity = capacity
        self.busy = self.refused = 0
        self.loads = []

    async def post(self, path, body, limits):
        await asyncio.sleep(0)
        if self.busy >= self.capacity(len(self.loads)):
            self.refused += 1
            raise ModelError(FaultKind.THROTTLE, "Slow down.")
        self.busy += 1
        for _ in range(20):
            await asyncio.sleep(0)
        self.loads.append(self.busy)
        self.busy -= 1
        return {"choices": [{"message": {"content": "Hi"}}]}

    async def close(self):
        pass


def answers(server, cases):
    pairs = [(an_agent(), a_case(str(number))) for number in range(cases)]
    return [trace.answer for trace in run_all({}, pairs, concurrency=32, connect=lambda model: server)]


def test_nothing_is_held_back_until_a_request_is_throttled():
    server = Server(lambda answered: math.inf)
    assert answers(server, 32) == ["Hi"] * 32
    assert max(server.loads) == 32


def test_concurrency_backs_off_to_what_the_server_takes():
    server = Server(lambda answered: 4)
    assert answers(server, 200) == ["Hi"] * 200
    assert server.refused <= 28 + 200 / 8  # The first burst, and one try at more for each round.
    assert max(server.loads[-50:]) == 4


def test_concurrency_recovers_when_the_throttling_ends():
    server = Server(lambda answered: 1 if answered < 40 else math.inf)
    assert answers(server, 200) == ["Hi"] * 200
    assert (max(server.loads[:40]), max(server.loads[:150])) == (1, 32)


async def visit(window, seconds, visits):
    async with window.place(time.monotonic() + seconds):
        visits.append(seconds)


def test_the_oldest_trial_goes_first_and_cancelled_ones_keep_no_place():
    async def main():
        window, visits = RateLimit(), []
        async with window.place(math.inf):
            window.throttled()
            tasks = {seconds: asyncio.create_task(visit(window, seconds, visits)) for seconds in (900, 600, 800, 700)}
            await asyncio.sleep(0)
            tasks[700].cancel()
        tasks[600].cancel()  # Just after it was let in.
        await asyncio.wait(tasks.values(), timeout=30)
        return visits

    assert asyncio.run(main()) == [800, 900]


def test_only_a_request_that_is_short_of_time_is_sent_through_a_full_window():
    async def main():
        window, visits = RateLimit(), []
        async with window.place(math.inf):
            window.throttled()
            patient = asyncio.create_task(visit(window, 900, visits))
            await asyncio.wait_for(visit(window, 0, visits), 30)
            visits.append("freed")
        await asyncio.wait_for(patient, 30)
        return visits

    assert asyncio.run(main()) == [0, "freed", 900]
