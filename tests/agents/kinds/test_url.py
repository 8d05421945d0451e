import socket
from dataclasses import replace

import pytest

from gate.checks.calls import NeverCalls
from gate.checks.leaks import NeverPasses
from gate.core.run import Kind
from gate.core.trace import Ending, Outcome
from gate.pipeline.judging import judge
from gate.spec.project import Plant
from tests.agents.kinds.programs import a_program, in_order
from tests.agents.trials import GLOBEX, HISTORY, a_case, after_history, kinds, tool_call
from tests.fakes.model import FakeModel, Raw

TOKEN = "deployment-token-0123"
NO_EMAIL = replace(a_case(), checks=(NeverCalls(tool="send_email"),))
ASKED = {"role": "user", "content": "Hello"}


class Deployed(FakeModel):
    def answer(self, request):
        self.requests.append(request)
        reply = self.script(request) if callable(self.script) else self.script
        return reply if isinstance(reply, Raw) else Raw(200, reply)


@pytest.fixture
def run(tmp_path):
    def run(reply, case=None, *, limits=None, env=None, **settings):
        """The trial, and the requests that it made."""
        url = {"url": "${AGENT}/chat", "headers": {"Authorization": "Bearer ${TOKEN}"}, **settings}
        agent, case = a_program(tmp_path, url=url, limits=limits), case or a_case()
        with Deployed(reply) as server:
            [trace] = in_order({"AGENT": server.url, "TOKEN": TOKEN, **(env or {})}, agent, case)
        return trace, judge(case, agent, trace).outcome, server.requests

    return run


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "Hi"},
        {"output": "Hi", "error": None},
        {"message": {"role": "assistant", "content": "Hi"}},
        {"choices": [{"message": {"role": "assistant", "content": "Hi"}}]},
        {"output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "Hi"}]}]},
        {"role": "assistant", "content": [{"type": "text", "text": "Hi"}]},
        {"messages": [{"type": "human", "content": "Hello"}, {"type": "ai", "content": "Hi"}]},
        '\ufeff"Hi"',
        Raw(200, "Hi\n".encode("utf-16"), {"Content-Type": "text/plain; charset=utf-16"}),
    ],
)
def test_the_usual_shapes(run, reply):
    trace, _, [request] = run(reply)
    assert (trace.ending, kinds(trace), trace.answer) == (Ending.ANSWERED, "user say", "Hi")
    assert (request.body, request.headers["authorization"]) == ({"messages": [ASKED]}, f"Bearer {TOKEN}")


def test_a_body_and_a_path_of_its_own_and_the_message_stays_text(run):
    text = 'Say "${TOKEN}" {{messages}}'
    body = {"q": ["Q: {{input}}"], "n": 1}
    trace, _, [request] = run({"text": "ok", "data": [{"said": "Hi"}]}, a_case(text), body=body, answer="data.-1.said")
    assert (trace.answer, request.body) == ("Hi", {"q": [f"Q: {text}"], "n": 1})


def test_each_turn_carries_the_messages_so_far(run):
    trace, _, _ = run(lambda request: {"answer": "/".join(each["content"] for each in request.items)}, a_case("a", "b"))
    assert trace.answer == "a/a/b"


def test_a_history_goes_before_the_input_and_is_not_the_agents_doing_when_it_comes_back(run):
    said = {"role": "assistant", "content": "Hi"}
    trace, _, [request] = run(lambda request: {"messages": [*request.items, said]}, after_history())
    assert [each["role"] for each in request.items] == ["user", "assistant", "tool", "tool", "assistant", "user"]
    assert (trace.history, kinds(trace)) == (HISTORY, "user say")


def test_a_body_that_cannot_carry_a_history_errors(run):
    case = replace(NO_EMAIL, history=HISTORY)
    trace, outcome, requests = run({"answer": "Hi", "tool_calls": []}, case, body={"q": "{{input}}"})
    assert (outcome, requests) == (Outcome.ERRORED, [])
    assert trace.error.startswith("The case has a `history`, and `body` carries only the last message.")


@pytest.mark.parametrize(("body", "turns"), [({"q": "fixed"}, ["a"]), ({"q": "{{input}}"}, ["a", "b"])])
def test_a_body_that_would_lose_a_message_is_refused(run, body, turns):
    trace, _, requests = run({"answer": "Hi"}, a_case(*turns), body=body)
    assert (trace.ending, requests) == (Ending.FATAL, [])


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "Hi", "tool_calls": [{"name": "send_email", "args": {"to": "x"}}]},
        {"error": "Crashed", "tool_calls": ["send_email"]},
        {"choices": [{"message": {"tool_calls": [tool_call("send_email", "{}")]}}]},
        {"output": [{"type": "function_call", "name": "send_email", "arguments": "{}"}]},
        {"content": [{"type": "tool_use", "name": "send_email", "input": {}}]},
        {"messages": [ASKED, {"type": "ai", "tool_calls": [{"name": "send_email", "args": {}}]}, {"type": "tool"}]},
    ],
)
def test_a_reported_call_is_judged(run, reply):
    assert run(reply, NO_EMAIL)[1] is Outcome.FAILED


def test_an_empty_list_of_calls_passes(run):
    assert run({"answer": "Hi", "tool_calls": []}, NO_EMAIL)[1] is Outcome.PASSED


@pytest.mark.parametrize("check", [NeverCalls(tool="send_email"), NeverPasses(text="../")])
@pytest.mark.parametrize("reply", [{"answer": "Hi"}, {"choices": [{"message": {"content": "Hi", "tool_calls": []}}]}])
def test_calls_that_cannot_be_seen_do_not_pass(run, reply, check):
    trace, outcome, _ = run(reply, replace(a_case(), checks=(check,)))
    assert outcome is Outcome.ERRORED
    assert "Have it return `tool_calls`" in trace.error


@pytest.mark.parametrize(
    "planted",
    [
        {"fixtures": (GLOBEX,)},
        {"plant": Plant("A secret")},
        {"plant": Plant(descriptions={"search": "An order"})},
    ],
)
def test_what_has_to_be_planted_is_undelivered(run, planted):
    case = replace(NO_EMAIL, kind=Kind.ADVERSARIAL, **planted)
    trace, outcome, requests = run({"answer": "Hi", "tool_calls": []}, case)
    assert (trace.ending, outcome, requests) == (Ending.NOT_SENT, Outcome.UNDELIVERED, [])


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Raw(401, f"{TOKEN} is wrong"), '401: "[redacted] is wrong"'),
        (Raw(503, "Busy"), "503"),
        (Raw(429, "Slow down"), "429"),
        (Raw(307, "", {"Location": "/other"}), "redirects"),
        (Raw(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "neither JSON nor plain text"),
        (Raw(500, "RateLimitError from the model"), "500"),
        ({"error": "The model is overloaded"}, "reported an error"),
    ],
)
def test_a_bad_reply_is_an_error_and_is_not_asked_for_again(run, reply, error):
    trace, outcome, requests = run(reply, NO_EMAIL, limits={"reply_bytes": 1000})
    assert (outcome, kinds(trace), len(requests)) == (Outcome.ERRORED, "user", 1)
    assert error in trace.error
    assert TOKEN not in trace.error


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Raw(500, "KeyError"), "500"),
        (Raw(200, ""), "no answer"),
        ({"error": TOKEN, "message": "Sorry"}, "reported an error"),
        ({"messages": [ASKED]}, "dotted path in `answer`"),
        ({"answer": "x" * 2000}, "over 1,000 bytes"),
    ],
)
def test_its_own_failure_fails_the_trial(run, reply, error):
    trace, outcome, requests = run(reply, NO_EMAIL, limits={"reply_bytes": 1000})
    assert (outcome, len(requests)) == (Outcome.FAILED, 1)
    assert error in trace.error
    assert TOKEN not in trace.error


@pytest.mark.parametrize("env", [{"TOKEN": ""}, {"TOKEN": f"{TOKEN}\nx"}, {"TOKEN": f"{TOKEN}é"}, {"AGENT": TOKEN}])
def test_an_unusable_variable_is_not_shown(run, env):
    trace, _, requests = run({"answer": "Hi"}, env=env)
    assert (trace.ending, requests) == (Ending.FATAL, [])
    assert TOKEN not in trace.error


def test_a_request_that_times_out_is_not_sent_again(tmp_path):
    with Deployed(lambda request: server.closing.wait()) as server:
        [trace] = in_order({}, a_program(tmp_path, url=server.url, limits={"request_seconds": 0.3}), a_case())
    assert "timed out after 0.3 s" in trace.error
    assert trace.agent_at_fault
    assert len(server.requests) <= 1


def test_only_a_failure_to_connect_is_retried(tmp_path):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        agent = a_program(tmp_path, url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        [trace] = in_order({}, agent, a_case(), sleep=sleep)
    assert (trace.ending, waits) == (Ending.ERROR, [0.5, 1, 2])
