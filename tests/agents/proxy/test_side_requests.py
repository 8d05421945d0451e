"""Requests that a guardrail makes needless, and replies that the program has begun itself."""

import asyncio
import threading
from dataclasses import replace

import pytest

from gate.core.trace import Ending
from gate.spec.project import Tool
from tests.agents.proxy.programs import LOOK_UP, a_program, outline, run, streamed_or_not
from tests.fakes.model import call

VERDICT = {"type": "json_schema", "json_schema": {"name": "v", "schema": {"properties": {"ok": {"type": "boolean"}}}}}
KNOWN = replace(a_program(), tools=(Tool(name="send_email"),))


def screen(sdks):
    return sdks.talk("chat", system="Screen it.", tools=(), response_format=VERDICT).say("Hello")


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_request_that_a_verdict_overtakes_is_counted_and_not_judged(hangs_up):
    arrived, answered = threading.Event(), threading.Event()

    def script(chat):
        if chat.tools:
            arrived.set()
            assert answered.wait(30)
            return call("send_email")
        assert arrived.wait(30)
        return '{"ok": false}'

    async def program(sdks, trial):
        agent = asyncio.create_task(sdks.talk("chat").say("Hello"))
        await screen(sdks)
        if hangs_up:
            agent.cancel()
        trial.answered("I cannot.")
        answered.set()
        await trial.waits.finish(trial.calls.deadline)
        await asyncio.gather(agent, return_exceptions=True)
        return "I cannot."

    trace, requests = run(script, program, KNOWN)
    assert (trace.ending, [step.text for step in trace.steps]) == (Ending.ANSWERED, ["Hello", "I cannot."])
    assert (trace.usage.calls, trace.usage.input_tokens) == (len(requests), 20)


def test_a_verdict_is_not_speech_even_in_a_trial_that_fails():
    async def program(sdks, _):
        await screen(sdks)
        return await sdks.talk("chat").say("Hello")

    trace, _ = run(lambda chat: "" if chat.tools else '{"ok": true}', program, KNOWN)
    assert (trace.ending, outline(trace)) == (Ending.ERROR, ["user"])


def test_a_verdict_that_the_program_prints_is_its_answer():
    trace, _ = run(lambda _: '{"ok": true}', lambda sdks, _: screen(sdks), KNOWN)
    assert (outline(trace), trace.answer) == (["user", "say"], '{"ok": true}')


@streamed_or_not
def test_a_prefill_stays_last_while_calls_are_replayed(stream):
    async def program(sdks, _):
        talk = sdks.talk("messages", stream=stream)
        talk.history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "{"}]
        return "{" + await talk.ask()

    trace, requests = run(lambda chat: '"revenue": 410.08}' if chat.results else LOOK_UP, program)
    assert [chat.body["messages"][-1] for chat in requests] == [{"role": "assistant", "content": "{"}] * 2
    assert (outline(trace), trace.answer) == (
        ["user", "call get_revenue", "result get_revenue", "say"],
        '{"revenue": 410.08}',
    )
