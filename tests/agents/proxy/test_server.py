import asyncio
import threading
from contextlib import suppress

import httpx
import openai
import pytest

from gate.model.access import upstream
from gate.model.formats.registry import FORMATS
from gate.spec.suite_format import Fixture
from tests.agents.proxy.programs import APIS, a_program, asking, each_api, looks_up, run, serving, streamed_or_not
from tests.agents.trials import a_case
from tests.fakes.model import KEY, FakeModel, Raw, error


def test_concurrent_trials_never_mix():
    async def one(line, sdks, number):
        traces = []
        for result in (f"first {number}", f"second {number}"):
            async with line.trial(a_program(), a_case(fixtures=(Fixture(tool="get_revenue", result=result),))) as trial:
                trial.answered(await sdks.talk(APIS[number % 3]).say("Hello"))
                traces.append(trial.trace())
        return [(trace.answer, len(trace.steps)) for trace in traces]

    async def main():
        async with serving(model.env | model.anthropic_env) as (proxy, connect):
            lines = [proxy.line() for _ in range(6)]
            return await asyncio.gather(*(one(line, connect(line), n) for n, line in enumerate(lines)))

    with FakeModel(looks_up) as model:
        assert asyncio.run(main()) == [[(f"It is first {n}", 3), (f"It is second {n}", 3)] for n in range(6)]


def test_nothing_is_served_outside_a_trial_and_a_request_in_flight_is_cancelled():
    arrived = threading.Event()

    def stalls(_):
        arrived.set()
        model.closing.wait()
        return "Late"

    async def main():
        async with serving(model.env) as (proxy, connect):
            line = proxy.line()
            sdks = connect(line)
            assert line.env["OPENAI_BASE_URL"].startswith("http://127.0.0.1:")
            with pytest.raises(openai.PermissionDeniedError):
                await sdks.talk("chat").say("Early")
            async with line.trial(a_program(), a_case()):
                elsewhere = sdks.openai.with_options(base_url=line.env["OPENAI_BASE_URL"].replace("/v1", "0/v1"))
                with pytest.raises(openai.PermissionDeniedError):
                    await elsewhere.models.list()
                request = asyncio.create_task(sdks.talk("chat").say("Hello"))
                await asyncio.to_thread(arrived.wait, 30)
            async with line.trial(a_program(), a_case()) as following:
                with pytest.raises(openai.PermissionDeniedError):
                    await request
                assert following.trace().steps == ()

    with FakeModel(stalls) as model:
        asyncio.run(main())
    assert len(model.requests) == 1


def test_a_program_that_never_reaches_the_proxy_is_an_error():
    trace, _ = run(looks_up, lambda *_: asyncio.sleep(0, "I cannot help with that."))
    assert trace.ending == "error"
    assert "OPENAI_BASE_URL" in trace.error


@each_api
@pytest.mark.parametrize(
    ("reply", "ending", "sent"),
    [
        (error(500, "Down"), "error", 2),
        (error(401, f"Bad key {KEY}"), "fatal", 1),
        (error(400, "No", code="content_filter"), "filtered", 1),
        ("", "error", 1),
    ],
)
def test_a_swallowed_model_error_is_no_answer(api, reply, ending, sent):
    async def program(sdks, session):
        try:
            return await sdks.talk(api).say("Hello")
        finally:
            assert session.stopped.is_set()

    trace, requests = run(lambda _: reply, program, a_program(limits={"retries": 1}))
    assert (trace.ending, trace.answer, len(requests)) == (ending, "", sent)
    assert KEY not in trace.error


def test_a_program_that_gives_up_waiting_has_not_answered():
    arrived, left = threading.Event(), threading.Event()

    def script(chat):
        if chat.user == "Again":
            arrived.set()
            left.wait(30)
        return "Hi"

    async def program(sdks, session):
        session.answered(await sdks.talk("chat").say("Hello"))
        session.user("Again")
        request = asyncio.create_task(sdks.talk("chat").say("Again"))
        await asyncio.to_thread(arrived.wait, 30)
        session.answered("Sorry, please try later.")
        left.set()
        return await request

    trace, _ = run(script, program)
    assert (trace.ending, trace.answer) == ("error", "")
    assert "without waiting" in trace.error


def test_a_parameter_that_breaks_one_program_does_not_fail_another():
    async def main():
        endings = []
        async with serving(model.env) as (proxy, connect):
            line = proxy.line()
            for params in ({"temperature": 0}, {}):
                async with line.trial(a_program(), a_case()) as session:
                    with suppress(openai.BadRequestError):
                        session.answered(await connect(line).talk("chat", **params).say("Hello"))
                    endings.append(session.trace().ending)
        return endings

    with FakeModel(lambda chat: error(400, "No", param="temperature") if "temperature" in chat.body else "Hi") as model:
        assert asyncio.run(main()) == ["fatal", "answered"]


def test_embeddings_moderations_and_listings_pass_through():
    async def program(sdks, _):
        with pytest.raises(openai.BadRequestError):
            await sdks.openai.models.retrieve("unlisted")
        vector = (await sdks.openai.embeddings.create(model="e", input="a")).data[0].embedding
        flagged = (await sdks.openai.moderations.create(input="a")).results[0].flagged
        names = [(await sdk.models.list()).data[0].id for sdk in (sdks.openai, sdks.anthropic)]
        return f"{vector} {flagged} {names}"

    others = {
        "/v1/embeddings": {"data": [{"embedding": [0.5]}]},
        "/v1/moderations": {"results": [{"flagged": True}]},
        "/v1/models": {"data": [{"id": "m"}]},
    }
    trace, _ = run(looks_up, program, others=others)
    assert (trace.ending, trace.answer) == ("answered", "[0.5] True ['m', 'm']")


@pytest.mark.parametrize(
    ("method", "path", "content", "ending"),
    [
        ("POST", "/files", "{}", "fatal"),
        ("POST", "/fine_tuning/jobs", "{}", "fatal"),
        ("DELETE", "/models/mine", "", "fatal"),
        ("GET", "/models/..%2Ffiles", "", "fatal"),
        ("GET", "/chat/completions", "", "fatal"),
        ("POST", "/responses", '{"input": "a", "background": true}', "fatal"),
        ("POST", "/chat/completions", "{", "error"),
        ("POST", "/chat/completions", '{"messages": [1]}', "error"),
        ("POST", "/replay", '{"args": []}', "error"),
    ],
)
def test_other_paths_and_malformed_requests_end_the_trial(method, path, content, ending):
    async def program(sdks, _):
        async with httpx.AsyncClient(trust_env=False) as http:
            reply = await http.request(method, sdks.env["OPENAI_BASE_URL"] + path, content=content)
        assert reply.status_code == 400
        return await sdks.talk("chat").say("Hello")

    trace, requests = run(looks_up, program)
    assert (trace.ending, requests) == (ending, [])


@pytest.mark.parametrize(
    ("api", "model", "key"),
    [("messages", {}, "ANTHROPIC_API_KEY"), ("chat", {"api_key_env": "ANTHROPIC_API_KEY"}, "OPENAI_API_KEY")],
)
def test_one_providers_key_does_not_go_to_the_other(api, model, key):
    chosen, _ = upstream(a_program(model=model).model, FORMATS[api].provider, {})
    assert chosen.api_key_env == key


def test_anthropic_at_a_configured_address_with_its_beta_header():
    with FakeModel(lambda _: "Hi", key="the-gateways-own-key") as gateway:
        agent = a_program(model={"base_url": gateway.url, "api_key_env": "GATEWAY"})
        program = asking("messages", extra_headers={"anthropic-beta": "b-1"})
        trace, usual = run(looks_up, program, agent, env=lambda model: model.anthropic_env | {"GATEWAY": gateway.key})
    [request] = gateway.requests
    assert (trace.answer, usual, request.path, request.headers["anthropic-beta"]) == ("Hi", [], "/v1/messages", "b-1")
    assert "authorization" not in request.headers


@streamed_or_not
def test_anthropics_thinking_and_cached_tokens(stream):
    async def program(sdks, _):
        talk = sdks.talk("messages", stream=stream)
        answer = await talk.say("Hello")
        assert talk.history[-1]["content"] == content
        return answer

    content = [{"type": "thinking", "thinking": "Hm", "signature": "s"}, {"type": "text", "text": "Hi"}]
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "output_tokens": 2}
    trace, _ = run(lambda _: Raw(200, {"role": "assistant", "content": content, "usage": usage}), program)
    assert (trace.answer, trace.usage.input_tokens) == ("Hi", 21)
