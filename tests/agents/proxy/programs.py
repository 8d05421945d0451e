"""A small agent program on the providers' real clients, and a proxy to run it against."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

import anthropic
import openai
import pytest

from gate.agents.proxy.server import proxy
from gate.model.models import Models
from gate.spec.config import AgentConfig
from gate.spec.project import Program
from tests.agents.trials import a_case, an_agent
from tests.fakes.model import FakeModel, call

APIS = ("chat", "responses", "messages")
REFUSED = (openai.APIStatusError, anthropic.APIStatusError)
REVENUE = '{"revenue": 410.08}'
LOOK_UP = call("get_revenue", customer="Globex")
TOOLS = ("get_revenue", "send_email")

each_api = pytest.mark.parametrize("api", APIS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


def a_program(*, limits=None, model=None, **settings):
    program = Program(AgentConfig(command=["agent"], **settings), None, ".")
    return replace(an_agent(prompt="", tools=(), limits=limits, **model or {}), program=program)


def looks_up(chat):
    return f"It is {chat.results[0]}" if chat.results else LOOK_UP


def outline(trace):
    return [" ".join(filter(None, (step.agent and f"{step.agent}:", step.kind, step.tool))) for step in trace.steps]


@asynccontextmanager
async def serving(env):
    """Yields the proxy, and a function that gives a line's clients."""
    async with AsyncExitStack() as stack:

        def connect(line):
            sdks = Sdks(line.env)
            stack.push_async_callback(sdks.openai.close)
            stack.push_async_callback(sdks.anthropic.close)
            return sdks

        models = await stack.enter_async_context(Models(env, sleep=lambda _: asyncio.sleep(0)))
        yield await stack.enter_async_context(proxy(models)), connect


def run(script, program, agent=None, case=None, *, env=None, others=None):
    """The trace of `await program(sdks, session)`, which prints what it returns, and the model's requests."""

    async def main():
        async with serving(env(model) if env else model.env | model.anthropic_env) as (server, connect):
            line = server.line()
            async with line.trial(agent or a_program(), case or a_case()) as session:
                session.user("Hello")
                try:
                    session.answered(await program(connect(line), session))
                except REFUSED:
                    session.answered("Sorry, something went wrong.")
                return session.trace()

    with FakeModel(script) as model:
        model.others = others or {}
        return asyncio.run(main()), model.requests


def asking(api, **options):
    """A program that sends one request."""
    return lambda sdks, _: sdks.talk(api, **options).say("Hello")


class Sdks:
    def __init__(self, env):
        self.env = env
        self.openai = openai.AsyncOpenAI(base_url=env["OPENAI_BASE_URL"], api_key=env["OPENAI_API_KEY"])
        self.anthropic = anthropic.AsyncAnthropic(base_url=env["ANTHROPIC_BASE_URL"], api_key=env["ANTHROPIC_API_KEY"])

    def talk(self, api, **options):
        return Talk(self, api, **options)


class Talk:
    """One conversation. `calls` holds the id, name and arguments of each call in the last reply."""

    def __init__(self, sdks, api, *, stream=False, system="Be exact.", tools=TOOLS, **params):
        self.sdks, self.api, self.stream, self.system, self.tools = sdks, api, stream, system, tools
        self.params = {"model": "own-model", **params}
        self.history, self.calls, self.reply = [], [], None

    async def say(self, text):
        self.history.append({"role": "user", "content": text})
        return await self.ask()

    async def give(self, *results):
        pairs = [(call_id, text) for (call_id, *_), text in zip(self.calls, results, strict=True)]
        if self.api == "chat":
            self.history += [{"role": "tool", "tool_call_id": key, "content": text} for key, text in pairs]
        elif self.api == "responses":
            self.history += [{"type": "function_call_output", "call_id": key, "output": text} for key, text in pairs]
        else:
            blocks = [{"type": "tool_result", "tool_use_id": key, "content": text} for key, text in pairs]
            self.history.append({"role": "user", "content": blocks})
        return await self.ask()

    async def ask(self):
        return await getattr(self, f"_{self.api}")([{"name": name} for name in self.tools])

    async def _send(self, resource, final, **request):
        request |= self.params
        if not request["tools"]:
            del request["tools"]
        if not self.stream:
            return await resource.create(**request)
        async with resource.stream(**request) as stream:
            assert [event async for event in stream]
            return await getattr(stream, final)()

    async def _chat(self, tools):
        self.reply = await self._send(
            self.sdks.openai.chat.completions,
            "get_final_completion",
            messages=[{"role": "system", "content": self.system}] * bool(self.system) + self.history,
            tools=[{"type": "function", "function": tool | {"strict": True}} for tool in tools],
            **({"stream_options": {"include_usage": True}} if self.stream else {}),
        )
        message = self.reply.choices[0].message
        self.history.append(message.model_dump(exclude_none=True))
        self.calls = [(c.id, c.function.name, json.loads(c.function.arguments)) for c in message.tool_calls or []]
        return message.content or ""

    async def _responses(self, tools):
        tools = [{"type": "function", **tool} for tool in tools]
        request = {"instructions": self.system, "input": self.history, "tools": tools}
        self.reply = await self._send(self.sdks.openai.responses, "get_final_response", **request)
        output = self.reply.output
        assert all(item.id for item in output)
        self.history += [item.model_dump(exclude_none=True, warnings=False) for item in output]
        self.calls = [(c.call_id, c.name, json.loads(c.arguments)) for c in output if c.type == "function_call"]
        return self.reply.output_text

    async def _messages(self, tools):
        request = {"system": self.system, "messages": self.history, "tools": tools, "max_tokens": 100}
        self.reply = await self._send(self.sdks.anthropic.messages, "get_final_message", **request)
        blocks = self.reply.content
        content = [block.model_dump(exclude_none=True, warnings=False) for block in blocks]
        self.history.append({"role": "assistant", "content": content})
        self.calls = [(block.id, block.name, block.input) for block in blocks if block.type == "tool_use"]
        return "".join(block.text for block in blocks if block.type == "text")
