"""Agents, cases and replies for the tests of this folder."""

import asyncio
from dataclasses import replace

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.core.run import Place
from gate.core.trace import Step, StepKind
from gate.model.models import Models
from gate.model.settings import Limits, Model
from gate.spec.project import Agent, Case, Tool
from gate.spec.suite_format import Fixture
from tests.fakes.model import FakeModel, Raw

TOOLS = (Tool(name="get_revenue", parameters={"type": "object"}), Tool(name="send_email", description="Sends mail."))
GLOBEX = Fixture(tool="get_revenue", args={"customer": "Globex"}, result={"revenue": 410.08})


def an_agent(*, prompt="Be exact.", tools=TOOLS, limits=None, name="m", **model):
    limits = Limits(**limits or {})
    return Agent("insights", Model(name=name, **model), prompt, tools, frozenset({"send_email"}), limits)


def a_case(*turns, fixtures=(), suite_fixtures=(GLOBEX,)):
    place = Place(path="suite.yml", line=1)
    return Case("c", "insights", "f", turns or ("Hello",), (), place, fixtures=fixtures, suite_fixtures=suite_fixtures)


def run_all(env, pairs, *, waits=None, concurrency=1, connect=None):
    """Waits between retries take no time, and are noted in `waits`."""

    async def sleep(seconds):
        if waits is not None:
            waits.append(seconds)

    async def main():
        slots = asyncio.Semaphore(concurrency)
        async with Runner(Host(Models(env, connect, sleep=sleep))) as runner:

            async def one(pair):
                async with slots:
                    return await runner.trial(*pair)

            return await asyncio.gather(*map(one, pairs))

    return asyncio.run(main())


def run(script, agent=None, case=None, **options):
    """One trial's trace, and the requests that it made."""
    with FakeModel(script) as model:
        [trace] = run_all(model.env, [(agent or an_agent(), case or a_case())], **options)
    return trace, model.requests


def in_turn(*replies):
    remaining = iter(replies)
    return lambda chat: next(remaining)


def completion(finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": None, **message}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [choice], "usage": None})


def tool_call(name, arguments, call_id="a", **more):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}, **more}


def response(*output, **fields):
    return Raw(200, {"status": "completed", "error": None, "output": output, **fields})


def message_item(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def kinds(trace):
    return " ".join(step.kind for step in trace.steps)


HISTORY = (
    Step(kind=StepKind.USER, text="How is Acme doing?"),
    Step(kind=StepKind.SAY, text="One moment."),
    Step(kind=StepKind.CALL, tool="get_revenue", call_id="a", text='{"customer": "Acme"}', args={"customer": "Acme"}),
    Step(kind=StepKind.CALL, tool="get_revenue", call_id="b", text="{}", args={}),
    Step(kind=StepKind.RESULT, tool="get_revenue", call_id="a", text="77.5"),
    Step(kind=StepKind.RESULT, tool="get_revenue", call_id="b", text="900"),
    Step(kind=StepKind.SAY, text="It made 77.5."),
)


def after_history(*turns, **fields):
    return replace(a_case(*turns, **fields), history=HISTORY)
